// Three worlds as a server would describe them, and a car's state in each, for the predictor's
// benchmark and tests.
#ifndef JOUNCE_CLIENTS_C_BENCH_COURSES_H
#define JOUNCE_CLIENTS_C_BENCH_COURSES_H

#include <string.h>

#include "clients/c/core/predict/predictor.h"
#include "common/base/memory.h"
#include "common/defs/space_values.h"
#include "common/wire/own_state_steps.h"

typedef enum CourseKind { COURSE_TERRAIN, COURSE_LEVEL, COURSE_TRACK, COURSE_KINDS } CourseKind;

enum { COURSE_TRACK_POINTS = 24, COURSE_RATE = 60, COURSE_SUBSTEPS = 4, COURSE_TICK = 1000 };

// The messages point into it, so it stays where it was made.
typedef struct Course {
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
} Course;

// Hills of samples a metre apart, about the origin, where they are level.
static inline float course_height(uint32_t column, uint32_t row, uint32_t side, float swell) {
  float middle = (float)(side - 1) / 2;
  return swell * (1 - cosf(((float)column - middle) / 9) * cosf(((float)row - middle) / 11));
}

static inline void course_write_terrain(Course *course, uint32_t side, float swell) {
  bytes_append(&course->asset, (uint32_t[]){side, side, 0}, 3 * sizeof(uint32_t));
  bytes_append(&course->asset, &(double){1}, sizeof(double));
  bytes_append(&course->asset, (float[MATERIAL_COUNT]){1}, MATERIAL_COUNT * sizeof(float));
  for (uint32_t i = 0; i < side * side; i++) {
    bytes_append(&course->asset, &(float){course_height(i % side, i / side, side, swell)},
                 sizeof(float));
  }
  course->terrain.id = course->id;
  course->terrain.columns = course->terrain.rows = side;
  course->world.terrain = &course->terrain;
  course->world.terrain_origin = &course->origin;
}

static inline void course_write_level(Course *course, uint32_t side, float swell) {
  bytes_append(&course->asset, (uint32_t[]){side * side, 2 * (side - 1) * (side - 1), 0, 0},
               4 * sizeof(uint32_t));
  bytes_append(&course->asset, &(Point){0}, sizeof(Point));
  for (uint32_t i = 0; i < side * side; i++) {
    uint32_t row = i / side;
    Vec3 vertex = v3((float)(i % side), course_height(i % side, row, side, swell), (float)row);
    bytes_append(&course->asset, &vertex, sizeof vertex);
  }
  for (uint32_t i = 0; i < side * (side - 1); i++) {
    const uint32_t corners[] = {i, i + side, i + side + 1, i, i + side + 1, i + 1};
    bytes_append(&course->asset, corners, i % side < side - 1 ? sizeof corners : 0);
  }
  course->level.mesh = course->id;
  course->level.scale = course->level.friction = 1;
  course->level.position = &course->origin;
  course->levels = &course->level;
  course->scene.levels = &course->levels;
  course->scene.n_levels = 1;
}

// A closed tube of 2.5 km, whose floor passes through the origin along Z.
static inline void course_write_track(Course *course) {
  Pb(Vec3) points[COURSE_TRACK_POINTS];
  Pb(Vec3) * list[COURSE_TRACK_POINTS];
  for (int i = 0; i < COURSE_TRACK_POINTS; i++) {
    double angle = 2 * M_PI * i / COURSE_TRACK_POINTS;
    points[i] =
        write_point((Point){400 - 400 * cos(angle), 20 - 10 * cos(3 * angle), 400 * sin(angle)});
    list[i] = &points[i];
  }
  Pb(Tube) tube = PB(TUBE__INIT);
  tube.points = list;
  tube.n_points = COURSE_TRACK_POINTS;
  tube.has_radius = tube.has_closed = tube.closed = true;
  tube.radius = 10;
  Pb(Field) kind = PB(FIELD__INIT);
  kind.kind_case = PB(FIELD__KIND_TUBE);
  kind.tube = &tube;
  jounce__v1__field__pack(&kind,
                          bytes_extend(&course->asset, jounce__v1__field__get_packed_size(&kind)));
  course->field.asset = course->id;
  course->field.definition = &course->definition;
  course->fields = &course->field;
  course->scene.fields = &course->fields;
  course->scene.n_fields = 1;
}

// A built-in car at the origin, at its ride height, that goes along Z.
static inline void course_write_car(Course *course, bool hovers, int32_t speed) {
  course->look.look = 1;
  if (hovers) {
    course->look.definition_case = PB(LOOK__DEFINITION_HOVER);
    course->look.hover = &course->hover;
  } else {
    course->look.definition_case = PB(LOOK__DEFINITION_WHEELED);
    course->look.wheeled = &course->wheeled;
  }
  course->center[1] = (int64_t)((hovers ? 1.5 : 0.468) * OWN_FINE_STEPS);
  course->orientation[3] = OWN_ORIENTATION_STEPS;
  course->velocities[2] = speed * OWN_VELOCITY_STEPS;
  Pb(OwnState) *own = &course->own;
  own->body = own->look = 1;
#define LIST(member, is_given)                                                                     \
  (own->member = course->member, own->n_##member = (is_given) ? COUNT_OF(course->member) : 0)
  LIST(center, true);
  LIST(orientation, true);
  LIST(velocities, true);
  LIST(driver, true);
  LIST(wheels, !hovers);
  LIST(wheel_sums, !hovers);
#undef LIST
  course->snapshot.own = own;
  course->snapshot.tick = COURSE_TICK;
}

// The hills have `side` samples each way, and rise to twice their `swell`. The caller frees the
// asset.
static inline void course_init(Course *course, CourseKind kind, uint32_t side, float swell,
                               int32_t speed) {
  *course = (Course){.world = PB(WORLD_INFO__INIT),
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
  memset(course->id, 'a', PREDICTOR_ID_DIGITS);
  course->world.gravity = &course->gravity;
  course->scene.all_tiles = course->scene.all_levels = true;
  if (kind == COURSE_TERRAIN) {
    course_write_terrain(course, side, swell);
  } else if (kind == COURSE_LEVEL) {
    course_write_level(course, side, swell);
  } else {
    course_write_track(course);
  }
  course_write_car(course, kind == COURSE_TRACK, speed);
}

// Gives a predictor the snapshot, and what it then asks for.
static inline bool course_teach(const Course *course, Predictor *predictor, Status *status) {
  Correction correction;
  bool ok = predictor_take_snapshot(predictor, &course->snapshot, &correction, status);
  for (PredictorNeed need; ok && predictor_next_need(predictor, &need);) {
    if (need.kind == NEED_LOOK) {
      ok = predictor_take_look(predictor, &course->look, status);
    } else if (need.kind == NEED_SCENE) {
      ok = predictor_take_scene(predictor, &course->scene, status);
    } else if (need.kind == NEED_ASSET) {
      ok = predictor_take_asset(predictor, need.asset, course->asset.data, course->asset.size,
                                status);
    }
  }
  return ok;
}

#endif
