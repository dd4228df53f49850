// The reader of checkpoints, past their checksum. What it accepts must run, and must come back
// from a checkpoint of its own.
#include <zlib.h>

#include "server/checkpoint/checkpoint_file.h"
#include "tests/fuzz/embedded_server.h"

void fuzz_checkpoints(const ProtobufCMessage *message) {
  Fuzz__CheckpointFile content = *(const Fuzz__CheckpointFile *)message;
  const Fuzz__Damage *damage = content.damage;
  const Fuzz__Script *after_restore = content.after_restore;
  content.damage = NULL;
  content.after_restore = NULL;
  Bytes file = {0};
  bytes_append(&file, &(CheckpointPreamble){CHECKPOINT_MAGIC, CHECKPOINT_FORMAT},
               sizeof(CheckpointPreamble));
  fuzz__checkpoint_file__pack(
      &content, bytes_extend(&file, fuzz__checkpoint_file__get_packed_size(&content)));
  damage_file(damage, &file);
  uint32_t check = (uint32_t)crc32_z(0, file.data, file.size);
  bytes_append(&file, &check, sizeof check);
  file.data = memory_resize(file.data, file.size, 1); // so that reading past it is seen

  EmbeddedServer *embedded = embedded_server_create();
  const ServerState *server = &embedded->sim_loop.server;
  Status status = {0};
  if (embedded_server_restore(embedded, &file, &status)) {
    embedded_server_play(embedded, after_restore != NULL ? after_restore : &(Fuzz__Script){0});
    embedded_server_tick(embedded, 2);
    embedded_server_restart(embedded);
  } else {
    printf("refused: %s: %s\n", status.field, status.message);
    require(status.code != STATUS_OK && server->sim->world_count == 0 &&
            server->seats.first == NULL);
  }
  embedded_server_destroy(embedded);
  bytes_free(&file);
}
