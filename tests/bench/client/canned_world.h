// Three worlds as a server would describe them, and a car's state in each, for the predictor's
// benchmark and tests.
#ifndef JOUNCE_TESTS_BENCH_CLIENT_CANNED_WORLD_H
#define JOUNCE_TESTS_BENCH_CLIENT_CANNED_WORLD_H

#include <string.h>

#include "clients/c/core/predict/predictor.h"
#include "common/base/memory.h"
#include "common/defs/space_values.h"
#include "common/wire/own_state_steps.h"

typedef enum CannedKind { CANNED_TERRAIN, CANNED_LEVEL, CANNED_TRACK, CANNED_KINDS } CannedKind;

enum { CANNED_TRACK_POINTS = 24, CANNED_RATE = 60, CANNED_SUBSTEPS = 4, CANNED_TICK = 1000 };

// Its messages point into the struct, so it must not be moved or copied.
typedef struct CannedWorld {
  char id[PREDICTOR_ID_DIGITS + 1]; // of its one asset
  Bytes asset;
  Pb(WorldInfo) world;
  Pb(Vec3) gravity, origin;
  Pb(TerrainInfo) terrain;
  Pb(Scene) scene;
  Pb(SceneLevel) level, *levels;
  Pb(SceneField) field, *fields;
  Pb(Field) definition;
  Pb(Look) look;
  Pb(WheeledModel) wheeled;
  Pb(HoverModel) hover;
  Pb(Snapshot) snapshot;
  Pb(OwnState) own;
  int64_t center[3];
  int32_t orientation[4], velocities[6], driver[5], wheels[4 * OWN_WHEEL_NUMBERS], wheel_sums[6];
} CannedWorld;

// Hills of samples a metre apart, about the origin, where they are level.
static inline float canned_world_height(uint32_t column, uint32_t row, uint32_t side,
                                        float amplitude) {
  float middle = (float)(side - 1) / 2;
  return amplitude * (1 - cosf(((float)column - middle) / 9) * cosf(((float)row - middle) / 11));
}

static inline void canned_world_write_terrain(CannedWorld *canned, uint32_t side, float amplitude) {
  bytes_append(&canned->asset, (uint32_t[]){side, side, 0}, 3 * sizeof(uint32_t));
  bytes_append(&canned->asset, &(double){1}, sizeof(double));
  bytes_append(&canned->asset, (float[MATERIAL_COUNT]){1}, MATERIAL_COUNT * sizeof(float));
  for (uint32_t i = 0; i < side * side; i++) {
    bytes_append(&canned->asset, &(float){canned_world_height(i % side, i / side, side, amplitude)},
                 sizeof(float));
  }
  canned->terrain.id = canned->id;
  canned->terrain.columns = canned->terrain.rows = side;
  canned->world.terrain = &canned->terrain;
  canned->world.terrain_origin = &canned->origin;
}

static inline void canned_world_write_level(CannedWorld *canned, uint32_t side, float amplitude) {
  bytes_append(&canned->asset, (uint32_t[]){side * side, 2 * (side - 1) * (side - 1), 0, 0},
               4 * sizeof(uint32_t));
  bytes_append(&canned->asset, &(Point){0}, sizeof(Point));
  for (uint32_t i = 0; i < side * side; i++) {
    uint32_t row = i / side;
    Vec3 vertex =
        v3((float)(i % side), canned_world_height(i % side, row, side, amplitude), (float)row);
    bytes_append(&canned->asset, &vertex, sizeof vertex);
  }
  for (uint32_t i = 0; i < side * (side - 1); i++) {
    const uint32_t corners[] = {i, i + side, i + side + 1, i, i + side + 1, i + 1};
    bytes_append(&canned->asset, corners, i % side < side - 1 ? sizeof corners : 0);
  }
  canned->level.mesh = canned->id;
  canned->level.scale = canned->level.friction = 1;
  canned->level.position = &canned->origin;
  canned->levels = &canned->level;
  canned->scene.levels = &canned->levels;
  canned->scene.n_levels = 1;
}

// A closed tube of 2.5 km, whose floor passes through the origin along Z.
static inline void canned_world_write_track(CannedWorld *canned) {
  Pb(Vec3) points[CANNED_TRACK_POINTS];
  Pb(Vec3) * list[CANNED_TRACK_POINTS];
  for (int i = 0; i < CANNED_TRACK_POINTS; i++) {
    double angle = 2 * M_PI * i / CANNED_TRACK_POINTS;
    points[i] =
        write_point((Point){400 - 400 * cos(angle), 20 - 10 * cos(3 * angle), 400 * sin(angle)});
    list[i] = &points[i];
  }
  Pb(Tube) tube = PB(TUBE__INIT);
  tube.points = list;
  tube.n_points = CANNED_TRACK_POINTS;
  tube.has_radius = tube.has_closed = tube.closed = true;
  tube.radius = 10;
  Pb(Field) kind = PB(FIELD__INIT);
  kind.kind_case = PB(FIELD__KIND_TUBE);
  kind.tube = &tube;
  jounce__v1__field__pack(&kind,
                          bytes_extend(&canned->asset, jounce__v1__field__get_packed_size(&kind)));
  canned->field.asset = canned->id;
  canned->field.definition = &canned->definition;
  canned->fields = &canned->field;
  canned->scene.fields = &canned->fields;
  canned->scene.n_fields = 1;
}

// A built-in car at the origin, at its ride height, that goes along Z.
static inline void canned_world_write_car(CannedWorld *canned, bool hovers, int32_t speed) {
  canned->look.look = 1;
  if (hovers) {
    canned->look.definition_case = PB(LOOK__DEFINITION_HOVER);
    canned->look.hover = &canned->hover;
  } else {
    canned->look.definition_case = PB(LOOK__DEFINITION_WHEELED);
    canned->look.wheeled = &canned->wheeled;
  }
  canned->center[1] = (int64_t)((hovers ? 1.5 : 0.468) * OWN_FINE_STEPS);
  canned->orientation[3] = OWN_ORIENTATION_STEPS;
  canned->velocities[2] = speed * OWN_VELOCITY_STEPS;
  Pb(OwnState) *own = &canned->own;
  own->body = own->look = 1;
#define LIST(member, is_given)                                                                     \
  (own->member = canned->member, own->n_##member = (is_given) ? COUNT_OF(canned->member) : 0)
  LIST(center, true);
  LIST(orientation, true);
  LIST(velocities, true);
  LIST(driver, true);
  LIST(wheels, !hovers);
  LIST(wheel_sums, !hovers);
#undef LIST
  canned->snapshot.own = own;
  canned->snapshot.tick = CANNED_TICK;
}

// The hills have `side` samples each way, and rise to twice their `amplitude`. The caller frees the
// asset.
static inline void canned_world_init(CannedWorld *canned, CannedKind kind, uint32_t side,
                                     float amplitude, int32_t speed) {
  *canned = (CannedWorld){.world = PB(WORLD_INFO__INIT),
                          .gravity = write_point((Point){0, -9.81, 0}),
                          .origin = write_point(point_scaled((Point){-0.5, 0, -0.5}, side - 1)),
                          .terrain = PB(TERRAIN_INFO__INIT),
                          .scene = PB(SCENE__INIT),
                          .level = PB(SCENE_LEVEL__INIT),
                          .field = PB(SCENE_FIELD__INIT),
                          .definition = PB(FIELD__INIT),
                          .look = PB(LOOK__INIT),
                          .wheeled = PB(WHEELED_MODEL__INIT),
                          .hover = PB(HOVER_MODEL__INIT),
                          .snapshot = PB(SNAPSHOT__INIT),
                          .own = PB(OWN_STATE__INIT)};
  memset(canned->id, 'a', PREDICTOR_ID_DIGITS);
  canned->world.gravity = &canned->gravity;
  canned->scene.all_tiles = canned->scene.all_levels = true;
  if (kind == CANNED_TERRAIN) {
    canned_world_write_terrain(canned, side, amplitude);
  } else if (kind == CANNED_LEVEL) {
    canned_world_write_level(canned, side, amplitude);
  } else {
    canned_world_write_track(canned);
  }
  canned_world_write_car(canned, kind == CANNED_TRACK, speed);
}

// Gives a predictor the snapshot, and then everything that the predictor asks for.
static inline bool canned_world_serve_needs(const CannedWorld *canned, Predictor *predictor,
                                            Status *status) {
  Correction correction;
  bool ok = predictor_take_snapshot(predictor, &canned->snapshot, &correction, status);
  for (PredictorNeed need; ok && predictor_next_need(predictor, &need);) {
    if (need.kind == NEED_LOOK) {
      ok = predictor_take_look(predictor, &canned->look, status);
    } else if (need.kind == NEED_SCENE) {
      ok = predictor_take_scene(predictor, &canned->scene, status);
    } else if (need.kind == NEED_ASSET) {
      ok = predictor_take_asset(predictor, need.asset, canned->asset.data, canned->asset.size,
                                status);
    }
  }
  return ok;
}

#endif
