// The C build of the fields and the hover car: against brute force, and against the kernels.
#include <criterion/criterion.h>

#include "clients/c/core/predict/vehicle_step.h"
#include "common/defs/hover_model.h"
#include "server/sim/field.h"
#include "server/sim/lifecycle.h"
#include "shaders/physics/controllers/hover.h"
#include "tests/support/car_world.h"
#include "tests/support/random.h"

static const atomic_bool never;

enum { POINTS = 16, CARS = 12, TICKS = 30 };

// A figure of eight that passes over itself.
static Spline knot(Random *random, bool is_tube) {
  Spline spline = {.count = POINTS, .closed = true, .is_tube = is_tube, .size = 6, .up.y = 1};
  spline.points = memory_zeroed(POINTS, sizeof *spline.points);
  for (int i = 0; i < POINTS; i++) {
    double angle = 2 * M_PI * i / POINTS;
    Point place = {150 * sin(angle), 9 * cos(angle), 90 * sin(2 * angle)};
    spline.points[i] = point_add_scaled(place, point_of_vector(random_vector(random, 3)), 1);
  }
  return spline;
}

static Fields fields_of_track(const BakedTrack *track, Field *field, bool is_tube) {
  static const uint32_t only_field[] = {1};
  *field = (Field){.kind = is_tube ? FIELD_TUBES : FIELD_RIBBONS,
                   .position = position_of_point(track->center),
                   .orientation.w = 1,
                   .range = 10,
                   .strength = 1,
                   .gravity = 1,
                   .grid = track->grid};
  return (Fields){.table = field,
                  .index = only_field,
                  .terrain.cell_high = 1,
                  .shapes = (const uint32_t *)track->words.data,
                  .set = {.terrain = FIELD_NONE, .wide_count = 1}};
}

Test(fields, the_baked_grid_finds_what_asking_every_piece_does) {
  for (unsigned short seed = 0; seed < 6; seed++) {
    Random random = random_seeded(seed);
    bool is_tube = seed % 2 == 0;
    Spline spline = knot(&random, is_tube);
    BakedTrack track;
    Status status;
    cr_assert(track_bake(&spline, 1, 10, &never, &track, &status), "%s", status.message);
    Field field;
    Fields fields = fields_of_track(&track, &field, is_tube);
    int felt = 0;
    for (int i = 0; i < 1000; i++) {
      const TrackPiece *near =
          (const TrackPiece *)track.words.data + (uint32_t)i % track.piece_count;
      Vec3 point = v3_add(near->start, random_vector(&random, is_tube ? 7 : 14));
      float best = is_tube ? -CUSHION_NONE : CUSHION_NONE;
      for (uint32_t piece = 0; piece < track.piece_count; piece++) {
        SplineProjection foot = track_project(fields, 0, piece, point);
        float clearance = track_gap(fields, foot, is_tube).clearance;
        if (fabsf(v3_dot(foot.away, foot.tangent)) < 0.01f) {
          best = is_tube ? max_float(best, clearance) : min_float(best, clearance);
        }
      }
      if (field_is_in_reach(fields, 0, best)) {
        cr_assert_float_eq(fields_query(fields, position_move(field.position, point)).clearance,
                           best, 2e-3, "seed %d, point %d", seed, i);
        felt++;
      }
    }
    cr_assert_gt(felt, 300);
    bytes_free(&track.words);
    free(spline.points);
  }
}

Test(fields, the_c_build_of_the_hover_car_tracks_the_device_within_a_centimetre_over_30_ticks) {
  Status status;
  Sim *sim = test_sim_create(GATHERER_COMPUTE);
  WorldDef world_def = world_def_defaults("rig", NULL, (Point){0});
  CarWorld fixture = {sim, world_create(sim, &world_def, &status), hover_model_built_in()};
  cr_assert(world_add_model(sim, fixture.world, "hover", &fixture.car, NULL, &status));

  Random random = random_seeded(7);
  TrackJob *bake = track_job_create();
  Spline spline = bake->branches[bake->branch_count++] = knot(&random, true);
  BakedTrack track;
  cr_assert(track_bake(&spline, 1, 10, &never, &track, &status));
  FieldDef def = {.motion.orientation.w = 1};
  Fields fields = fields_of_track(&track, &def.field, true);
  Field own_field = def.field;
  fields.table = &own_field;

  uint64_t ids[CARS];
  VehicleState states[CARS] = {0};
  for (int i = 0; i < CARS; i++) {
    Motion motion = {spline.points[i], random_rotation(&random), random_vector(&random, 12),
                     v3_all(0)};
    ids[i] = car_world_spawn(&fixture, motion);
    states[i].body = car_world_read_back(&fixture, ids[i]).state.body;
  }
  while (track_job_advance(sim, bake, &status) == PROGRESS_AGAIN) {
  }
  field_def_set_track(&def, bake);
  uint32_t id = 0;
  cr_assert(field_add(sim, fixture.world, &def, &id, &status));

  const Surroundings around = {v3(0, -9.81f, 0), 1.0f / 60, sim->substeps, .fields = fields};
  for (int tick = 0; tick < TICKS; tick++) {
    for (int i = 0; i < CARS; i++) {
      Vec3 axes = random_vector(&random, 1);
      Controls controls = {.throttle = axes.x,
                           .steer = axes.y,
                           .strafe = axes.z,
                           .buttons = i % 2 == 0 ? BUTTON_TURBO : 0};
      body_set_controls(sim, fixture.world, ids[i], controls);
      vehicle_step(&states[i], &fixture.car, controls, &around);
    }
    car_world_step(&fixture, 1);
  }
  for (int i = 0; i < CARS; i++) {
    Vec3 apart = position_difference(states[i].body.position,
                                     car_world_read_back(&fixture, ids[i]).state.body.position);
    cr_assert_lt(v3_length(apart), 0.01, "car %d is %g m off", i, (double)v3_length(apart));
  }
  bytes_free(&track.words);
  sim_destroy(sim);
}
