// The reader of the write-ahead log, and recovery from what it reads. What it accepts must run, and
// must come back from a checkpoint.
#include "server/replay/recovery.h"
#include "tests/fuzz/theatre.h"

void fuzz_logs(const ProtobufCMessage *message) {
  Bytes file = write_tape((const Fuzz__Tape *)message, LOG_MAGIC);
  Theatre *theatre = theatre_create();
  Replayer *replayer = replayer_create(&theatre->sim_loop.server);
  ReplayedSegment segment;
  Status status = {0};
  if (log_replay_segment(replayer, surroundings_file(file.data, file.size), &segment, &status)) {
    require(segment.intact_bytes + segment.torn_bytes == file.size);
    theatre_resume(theatre, replayer);
    theatre_tick(theatre, 2);
    theatre_restart(theatre);
  } else {
    printf("refused: %s\n", status.message);
    require(status.code != STATUS_OK && status.message[0] != '\0');
    replayer_destroy(replayer);
  }
  theatre_destroy(theatre);
  bytes_free(&file);
}
