#include "api/save.h"

#include "api/function_entry.h"
#include "api/record.h"
#include "api/saved.h"

static void save_header(Saver *saver) {
  const Host *host = saver->capture->host;
  Pb(FunctionEntry) functions[MAX_FUNCTIONS];
  Pb(FunctionEntry) * list[MAX_FUNCTIONS];
  Pb(CheckpointHeader) header = PB(CHECKPOINT_HEADER__INIT);
  header.server_version = JOUNCE_VERSION;
  header.build = (char *)host->build;
  header.taken = saver->capture->unix_seconds;
  header.tick_rate = host->sim->config.tick_rate;
  header.substeps = host->sim->substeps;
  header.last_world = saver->capture->last_world_id;
  header.has_log = header.has_sequence = header.has_last_seat = true;
  header.log = saver->capture->log_id;
  header.sequence = saver->capture->sequence;
  header.last_seat = saver->capture->last_seat;
  header.functions = list;
  header.n_functions = function_entries_write(host, functions, list);
  SAVE(saver, HEADER, &header);
}

static bool save_piece(void *writer, Pb(AssetPiece) * piece) {
  sink_add(writer, PB(SAVED__KIND_ASSET), &piece->base);
  return ((const Sink *)writer)->error == 0;
}

void save_terrain(Saver *saver, const Asset *asset) {
  if (saver->only_world == 0 && table_get(&saver->terrains, (uintptr_t)asset) == TABLE_NONE) {
    table_put(&saver->terrains, (uintptr_t)asset, 0);
    record_cut_asset(asset, true, save_piece, saver->sink);
  }
}

static void save_meshes(Saver *saver) {
  const Bytes *meshes = &saver->capture->meshes;
  for (uint32_t i = 0; i < meshes->size / sizeof(CapturedMesh); i++) {
    const CapturedMesh *mesh = (const CapturedMesh *)meshes->data + i;
    table_put(&saver->mesh_places, mesh->first_word + 1ULL, i);
    if (saver->only_world == 0) {
      record_cut_asset(mesh->asset, false, save_piece, saver->sink);
    }
  }
}

static void save_each_world(Saver *saver, void (*save)(Saver *)) {
  for (uint32_t i = 0; saver->sink->error == 0 && i < saver->capture->world_count; i++) {
    saver->taken = &saver->capture->worlds[i];
    saver->world = &saver->taken->world;
    if (saver_wants(saver, saver->world->id)) {
      save(saver);
    }
    bytes_free(&saver->props);
    table_free(&saver->prop_places);
  }
}

void checkpoint_save(Sink *writer, const Capture *capture, uint32_t only_world) {
  Saver saver = {writer, capture, .vault = capture->host->sim->vault, .only_world = only_world};
  save_header(&saver);
  save_meshes(&saver);
  save_each_world(&saver, save_world);
  save_seats(&saver);
  save_each_world(&saver, save_caches);
  table_free(&saver.mesh_places);
  table_free(&saver.terrains);
  table_free(&saver.letter_places);
}
