// The reader of checkpoints, past their checksum. What it accepts must run, and must come back
// from a checkpoint of its own.
#include <zlib.h>

#include "server/checkpoint/checkpoint_file.h"
#include "tests/fuzz/theatre.h"

void fuzz_checkpoints(const ProtobufCMessage *message) {
  Fuzz__Keepsake content = *(const Fuzz__Keepsake *)message;
  const Fuzz__Damage *damage = content.damage;
  const Fuzz__Script *sequel = content.sequel;
  content.damage = NULL;
  content.sequel = NULL;
  Bytes file = {0};
  bytes_append(&file, &(CheckpointPreamble){CHECKPOINT_MAGIC, CHECKPOINT_FORMAT},
               sizeof(CheckpointPreamble));
  fuzz__keepsake__pack(&content, bytes_extend(&file, fuzz__keepsake__get_packed_size(&content)));
  damage_file(damage, &file);
  uint32_t check = (uint32_t)crc32_z(0, file.data, file.size);
  bytes_append(&file, &check, sizeof check);
  file.data = memory_resize(file.data, file.size, 1); // so that reading past it is seen

  Theatre *theatre = theatre_create();
  const ServerState *server = &theatre->sim_loop.server;
  Status status = {0};
  if (theatre_restore(theatre, &file, &status)) {
    theatre_play(theatre, sequel != NULL ? sequel : &(Fuzz__Script){0});
    theatre_tick(theatre, 2);
    theatre_restart(theatre);
  } else {
    printf("refused: %s: %s\n", status.field, status.message);
    require(status.code != STATUS_OK && server->sim->world_count == 0 &&
            server->seats.first == NULL);
  }
  theatre_destroy(theatre);
  bytes_free(&file);
}
