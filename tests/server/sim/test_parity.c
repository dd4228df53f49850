// The C build of the vehicle model against the kernels.
#include <criterion/criterion.h>

#include "clients/c/core/predict/own_state_reader.h"
#include "server/replication/own_state.h"
#include "server/sim/lifecycle.h"
#include "server/sim/queries/placement.h"
#include "server/sim/tick/tick.h"
#include "tests/support/car_world.h"
#include "tests/support/random.h"

enum { CARS = 48, TICKS = 30 };

static void tick_on_cpu(VehicleState *state, const CarWorld *fixture, const TestTerrain *terrain,
                        Controls controls) {
  Surroundings around = {
      vector_of_point(fixture->world->gravity), 1.0f / 60, fixture->sim->substeps,
      .fields = {.terrain_pool = terrain->pool,
                 .terrain = test_terrain_ground(terrain, (Position){0}).terrain}};
  vehicle_step(state, &fixture->car, controls, &around);
}

// Most drive; every fourth slides on its roof.
static uint64_t spawn_car(CarWorld *fixture, Random *random, int number) {
  Vec3 place = random_vector(random, 30);
  Point origin = fixture->world->terrain_origin;
  Motion motion = {.position = {origin.x + 100 + place.x, 0, origin.z + 100 + place.z},
                   .orientation =
                       number % 4 == 0 ? quat_of(v3(0, 0, 1), 0) : quat_of(v3_all(0), 1)};
  motion.orientation = quat_turn(motion.orientation, v3(0, random_between(random, -2, 2), 0));
  Status status;
  cr_assert(placement_stand_vehicle(fixture->world, &fixture->car, &motion, &status));
  motion.velocity = quat_rotate(motion.orientation, v3(0, 0, random_between(random, 0, 25)));
  return car_world_spawn(fixture, motion);
}

static Controls random_controls(Random *random) {
  Vec3 axes = random_vector(random, 1);
  Vec3 buttons = random_vector(random, 1);
  return (Controls){.throttle = axes.x,
                    .steer = axes.y,
                    .brake = fmaxf(axes.z, 0),
                    .handbrake = buttons.x > 0.7f ? 1 : 0,
                    .buttons =
                        (buttons.y > 0 ? BUTTON_TURBO : 0) | (buttons.z > 0.95f ? BUTTON_JUMP : 0)};
}

// What a driver's snapshot says of a car.
static VehicleState state_as_sent(CarWorld *fixture, uint64_t id) {
  Frame *frame = NULL;
  Status status;
  fixture->world->wanted = true;
  body_request_driven_state(fixture->sim, fixture->world, id, NULL, 0);
  cr_assert(sim_tick(fixture->sim, &frame, &status));
  OwnStateStorage report;
  DecodedOwnState own;
  cr_assert(own_state_read(
      own_state_write((const DrivenBodyState *)frame->driven_bodies.data, &report), &own, &status));
  frame_release(frame);
  return own_state_for_model(&own, &fixture->car);
}

static void check_parity(Sim *sim, Point origin, bool from_snapshot) {
  TestTerrain terrain = test_terrain_create(200, 200, 1, 1, 0.02f, origin);
  CarWorld fixture = car_world_create(sim, &terrain, (Point){0, -9.81, 0});
  Random random = random_seeded(6);
  uint64_t ids[CARS];
  VehicleState *predicted = memory_zeroed(CARS, sizeof *predicted);
  for (int i = 0; i < CARS; i++) {
    ids[i] = spawn_car(&fixture, &random, i);
  }
  // Prediction starts from a state that the server has reached.
  car_world_step(&fixture, 20);
  for (int i = 0; i < CARS; i++) {
    predicted[i] = from_snapshot ? state_as_sent(&fixture, ids[i])
                                 : car_world_read_back(&fixture, ids[i]).state;
  }
  uint32_t contacts = 0;
  for (int tick = 0; tick < TICKS; tick++) {
    for (int i = 0; i < CARS; i++) {
      Controls controls = random_controls(&random);
      body_set_controls(sim, fixture.world, ids[i], controls);
      tick_on_cpu(&predicted[i], &fixture, &terrain, controls);
      contacts += predicted[i].wheeled.contact_count;
    }
    car_world_step(&fixture, 1);
  }
  for (int i = 0; i < CARS; i++) {
    BodyState cpu = predicted[i].body;
    BodyState gpu = car_world_read_back(&fixture, ids[i]).state.body;
    Vec3 nose = v3(0.9f, 0.5f, 2);
    Vec3 apart =
        v3_add(position_difference(cpu.position, gpu.position),
               v3_sub(quat_rotate(cpu.orientation, nose), quat_rotate(gpu.orientation, nose)));
    cr_assert_lt(v3_length(apart), 0.01, "car %d is %g m off", i, (double)v3_length(apart));
  }
  cr_assert_gt(contacts, 100, "the hull's code must have run too");
  free(predicted);
  car_world_destroy(&fixture);
  test_terrain_destroy(&terrain);
}

Test(parity, the_c_build_tracks_the_device_within_a_centimetre_over_30_ticks) {
  Sim *sim = test_sim_create(GATHERER_COMPUTE);
  check_parity(sim, (Point){0}, false);
  check_parity(sim, (Point){-8000.2, 0, 8000.7}, false);
  sim_destroy(sim);
}

Test(parity, so_does_a_prediction_from_a_drivers_snapshot) {
  Sim *sim = test_sim_create(GATHERER_COMPUTE);
  check_parity(sim, (Point){-8000.2, 0, 8000.7}, true);
  sim_destroy(sim);
}
