// The reader of the write-ahead log, and recovery from what it reads. What it accepts must run, and
// must come back from a checkpoint.
#include "server/replay/recovery.h"
#include "tests/fuzz/embedded_server.h"

void fuzz_logs(const ProtobufCMessage *message) {
  Bytes file = write_record_file((const Fuzz__RecordFile *)message, LOG_MAGIC);
  EmbeddedServer *embedded = embedded_server_create();
  Replayer *replayer = replayer_create(&embedded->sim_loop.server);
  ReplayedSegment segment;
  Status status = {0};
  if (log_replay_segment(replayer, environment_file(file.data, file.size), &segment, &status)) {
    require(segment.intact_bytes + segment.torn_bytes == file.size);
    embedded_server_resume(embedded, replayer);
    embedded_server_tick(embedded, 2);
    embedded_server_restart(embedded);
  } else {
    printf("refused: %s\n", status.message);
    require(status.code != STATUS_OK && status.message[0] != '\0');
    replayer_destroy(replayer);
  }
  embedded_server_destroy(embedded);
  bytes_free(&file);
}
