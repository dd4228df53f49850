#include "server/checkpoint/save.h"

#include "server/checkpoint/save/entries.h"
#include "server/log/record.h"
#include "server/protocol/field_functions.h"

static void save_header(Saver *saver) {
  const ServerState *server = saver->capture->server;
  Pb(FunctionEntry) functions[MAX_FUNCTIONS];
  Pb(FunctionEntry) * list[MAX_FUNCTIONS];
  Pb(CheckpointHeader) header = PB(CHECKPOINT_HEADER__INIT);
  header.server_version = JOUNCE_VERSION;
  header.build = (char *)server->build_id;
  header.taken = saver->capture->unix_seconds;
  header.tick_rate = server->sim->config.tick_rate;
  header.substeps = server->sim->substeps;
  header.last_world = saver->capture->last_world_id;
  header.has_log = header.has_sequence = header.has_last_seat = true;
  header.log = saver->capture->log_id;
  header.sequence = saver->capture->sequence;
  header.last_seat = saver->capture->last_seat;
  header.functions = list;
  header.n_functions = field_functions_write(&server->functions, functions, list);
  SAVE(saver, HEADER, &header);
}

static void save_each_world(Saver *saver, void (*save)(Saver *)) {
  for (uint32_t i = 0; saver->writer->error == 0 && i < saver->capture->world_count; i++) {
    saver->captured = &saver->capture->worlds[i];
    saver->world = &saver->captured->world;
    if (saver_wants(saver, saver->world->id)) {
      save(saver);
    }
    bytes_free(&saver->props);
    hash_map_free(&saver->prop_indices);
  }
}

void checkpoint_save(CheckpointWriter *writer, const Capture *capture, uint32_t only_world) {
  Saver saver = {writer, capture, .staging = capture->server->sim->checkpoint_staging,
                 .only_world = only_world};
  save_header(&saver);
  save_meshes(&saver);
  save_each_world(&saver, save_world);
  save_seats(&saver);
  save_each_world(&saver, save_caches);
  hash_map_free(&saver.mesh_indices);
  hash_map_free(&saver.terrains);
  hash_map_free(&saver.relay_message_indices);
}
