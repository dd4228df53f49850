// The state of one pass that writes a capture as checkpoint entries.
#ifndef JOUNCE_SERVER_CHECKPOINT_SAVE_SAVER_H
#define JOUNCE_SERVER_CHECKPOINT_SAVE_SAVER_H

#include "server/checkpoint/capture.h"
#include "server/checkpoint/saved_fields.h"

typedef struct Saver {
  CheckpointWriter *writer;
  const Capture *capture;
  CheckpointStaging *staging;
  uint32_t only_world; // a recording's world, whose assets are already in the file; otherwise 0
  HashMap relay_message_indices; // of the messages written so far, by address
  HashMap mesh_indices;          // index in the capture, by the mesh's first word plus 1
  HashMap terrains;              // the terrains written so far, by address

  // The members below are for the world being saved.
  const CapturedWorld *captured;
  const World *world;
  Bytes props;          // the distinct BodyProperties written so far
  HashMap prop_indices; // index in `props`, by digest
} Saver;

static inline bool saver_wants(const Saver *saver, uint32_t world) {
  return saver->only_world == 0 || saver->only_world == world;
}

#define SAVE(saver, KIND, content)                                                                 \
  checkpoint_writer_add((saver)->writer, PB(SAVED__KIND_##KIND), &(content)->base)

// These write only the assets that the file does not have yet.
void save_terrain(Saver *saver, const Asset *asset);
void save_meshes(Saver *saver);

// The mesh that is at this address of the shape pool.
static inline const CapturedMesh *saver_mesh_at(const Saver *saver, uint32_t first_word) {
  return (const CapturedMesh *)saver->capture->meshes.data +
         hash_map_get(&saver->mesh_indices, first_word + 1ULL);
}

#endif
