#include "server/checkpoint/save/saver.h"

#include "server/log/record.h"

static bool save_piece(void *writer, Pb(AssetPiece) * piece) {
  checkpoint_writer_add(writer, PB(SAVED__KIND_ASSET), &piece->base);
  return ((const CheckpointWriter *)writer)->error == 0;
}

void save_terrain(Saver *saver, const Asset *asset) {
  if (saver->only_world == 0 && hash_map_get(&saver->terrains, (uintptr_t)asset) == HASH_MAP_NONE) {
    hash_map_put(&saver->terrains, (uintptr_t)asset, 0);
    record_split_asset(asset, true, save_piece, saver->writer);
  }
}

void save_meshes(Saver *saver) {
  const Bytes *meshes = &saver->capture->meshes;
  for (uint32_t i = 0; i < meshes->size / sizeof(CapturedMesh); i++) {
    const CapturedMesh *mesh = (const CapturedMesh *)meshes->data + i;
    hash_map_put(&saver->mesh_indices, mesh->first_word + 1ULL, i);
    if (saver->only_world == 0) {
      record_split_asset(mesh->asset, false, save_piece, saver->writer);
    }
  }
}
