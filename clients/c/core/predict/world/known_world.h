// The predictor's copy of a world's static geometry and fields, and what it has yet to request.
#ifndef JOUNCE_CLIENTS_C_CORE_PREDICT_WORLD_KNOWN_WORLD_H
#define JOUNCE_CLIENTS_C_CORE_PREDICT_WORLD_KNOWN_WORLD_H

#include "clients/c/core/predict/world/known_fields.h"
#include "clients/c/core/predict/world/known_levels.h"
#include "clients/c/core/predict/world/known_terrain.h"

typedef struct KnownWorld {
  Vec3 gravity;
  uint32_t tick_rate;
  uint32_t substeps;
  KnownTerrain terrain;
  KnownLevels levels;
  KnownFields fields;

  bool has_scene;
  bool is_scene_requested;
  uint32_t version; // of the scene that has been taken
  uint32_t newest_version;
  uint64_t newest_tick; // of the snapshot that gave `newest_version`
  bool was_complete;    // at some time, everything that a scene names had arrived

  // The sphere in which the nearby levels and fields were gathered. A radius of 0 forces a new
  // gather.
  Point center;
  double radius;
  uint32_t filter_bits;
} KnownWorld;

bool known_world_init(KnownWorld *world, uint32_t tick_rate, uint32_t substeps,
                      const Pb(WorldInfo) * info, Status *status);
void known_world_deinit(KnownWorld *world);

void known_world_note_snapshot(KnownWorld *world, const Pb(Snapshot) * snapshot);
// These are as in predictor.h.
bool known_world_next_need(KnownWorld *world, PredictorNeed *need);
void known_world_fail_need(KnownWorld *world, const PredictorNeed *need);
bool known_world_take_scene(KnownWorld *world, const Pb(Scene) * scene, Status *status);
bool known_world_take_asset(KnownWorld *world, const char *id, ContentReader content,
                            Status *status);
bool known_world_take_tile(KnownWorld *world, uint32_t column, uint32_t row, ContentReader content,
                           Status *status);

// The surroundings for the step that starts at `tick`, of a body within `reach` of `center`. They
// are valid until the next call.
Surroundings known_world_around(KnownWorld *world, uint64_t tick, Position center, float reach,
                                uint32_t filter_bits);

#endif
