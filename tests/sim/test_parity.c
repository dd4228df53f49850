// The C build of the vehicle model against the kernels.
#include <criterion/criterion.h>

#include "shaders/vehicle.h"
#include "sim/placement.h"
#include "stream/own_state.h"
#include "tests/support/random.h"
#include "tests/support/rig.h"

enum { CARS = 48, TICKS = 30 };

static void gather_on_cpu(Work *work, Hull hull, Ground ground) {
  for (uint32_t index = 0; index < HULL_QUADS; index++) {
    Quad quad = hull_quad(hull, index);
    Footprint area = quad_footprint(hull, quad, ground);
    QuadKeys keys = quad_keys_none();
    for (int32_t row = area.first_row; row <= area.last_row; row++) {
      for (int32_t column = area.first_column; column <= area.last_column; column++) {
        quad_gather(&keys, hull, quad, ground, column, row);
      }
    }
    for (uint32_t quarter = 0; quarter < 4; quarter++) {
      manifold_offer(work, 4 * index + quarter, keys.quarters[quarter]);
    }
  }
}

static void tick_on_cpu(Work *work, const Rig *rig, const Land *land, Controls controls) {
  Vec3 gravity = vector_of_point(rig->world->gravity);
  Ground ground = land_ground(land, work->state.body.position);
  Hull hull = hull_sweep(model_hull(&rig->car), work->state.body, gravity, 1.0f / 60);
  bool near_ground = hull_nears_ground(hull, ground);
  work->count = 0;
  if (near_ground) {
    gather_on_cpu(work, hull, ground);
  }
  vehicle_tick(work, near_ground, &rig->car, controls_unpack(controls_pack(controls)), ground,
               gravity, 1.0f / 60, rig->sim->substeps);
}

// Most drive; every fourth slides on its roof.
static uint64_t spawn_car(Rig *rig, Random *random, int number) {
  Vec3 place = random_vector(random, 30);
  Point origin = rig->world->terrain_origin;
  Motion motion = {.position = {origin.x + 100 + place.x, 0, origin.z + 100 + place.z},
                   .orientation =
                       number % 4 == 0 ? quat_of(v3(0, 0, 1), 0) : quat_of(v3_all(0), 1)};
  motion.orientation = quat_turn(motion.orientation, v3(0, random_between(random, -2, 2), 0));
  Status status;
  cr_assert(placement_stand(rig->world, &rig->car, &motion, &status));
  motion.velocity = quat_rotate(motion.orientation, v3(0, 0, random_between(random, 0, 25)));
  return rig_spawn(rig, motion);
}

static Controls random_controls(Random *random) {
  Vec3 axes = random_vector(random, 1);
  Vec3 buttons = random_vector(random, 1);
  return (Controls){.throttle = axes.x,
                    .steer = axes.y,
                    .brake = fmaxf(axes.z, 0),
                    .handbrake = buttons.x > 0.7f ? 1 : 0,
                    .turbo = buttons.y > 0,
                    .jump = buttons.z > 0.95f};
}

static Vec3 vector_at(const int32_t *steps, float unit) {
  return v3_scale(v3((float)steps[0], (float)steps[1], (float)steps[2]), unit);
}

// By the units of the schema's comments.
static VehicleState state_of_message(const Pb(OwnState) * own, float mass) {
  const float fine = 1.0f / 8192;
  Point center = {(double)own->center[0], (double)own->center[1], (double)own->center[2]};
  VehicleState state = {
      .body = {position_of_point(point_scaled(center, fine)),
               quat_unit(quat_of(vector_at(own->orientation, 0x1p-16f),
                                 (float)own->orientation[3] * 0x1p-16f)),
               vector_at(own->velocities, 0x1p-10f), vector_at(own->velocities + 3, 0x1p-10f)},
      .vehicle = {vector_at(own->wheel_sums, fine * mass),
                  vector_at(own->wheel_sums + 3, fine * mass), (float)own->driver[0] * fine,
                  (float)own->driver[1] * fine, (float)own->driver[2] * fine,
                  (float)own->driver[3] * fine, (float)own->driver[4] * fine, 0, 0}};
  for (size_t i = 0; i < own->n_wheels / 5; i++) {
    const int32_t *wheel = own->wheels + 5 * i;
    Vec3 impulse = vector_at(wheel + 2, fine * mass);
    state.wheels[i] =
        (Wheel){(float)wheel[0] * fine, (float)wheel[1] / 64, impulse.x, impulse.y, impulse.z};
  }
  return state;
}

// What a driver's snapshot says of a car.
static VehicleState state_as_sent(Rig *rig, uint64_t id) {
  Frame *frame = NULL;
  Status status;
  rig->world->wanted = true;
  body_order_cockpit(rig->sim, rig->world, id, NULL, 0);
  cr_assert(sim_tick(rig->sim, &frame, &status));
  OwnReport report;
  const Pb(OwnState) *own = own_state_write((const Cockpit *)frame->cockpits.data, &report);
  frame_release(frame);
  return state_of_message(own, rig->car.mass);
}

static void check_parity(Sim *sim, Point origin, bool from_snapshot) {
  Land land = land_create(200, 200, 1, 1, 0.02f, origin);
  Rig rig = rig_create(sim, &land, (Point){0, -9.81, 0});
  Random random = random_seeded(6);
  uint64_t ids[CARS];
  Work *predicted = memory_zeroed(CARS, sizeof *predicted);
  for (int i = 0; i < CARS; i++) {
    ids[i] = spawn_car(&rig, &random, i);
  }
  // Prediction starts from a state that the server has reached.
  rig_step(&rig, 20);
  for (int i = 0; i < CARS; i++) {
    predicted[i].state =
        from_snapshot ? state_as_sent(&rig, ids[i]) : rig_inspect(&rig, ids[i]).state;
  }
  uint32_t contacts = 0;
  for (int tick = 0; tick < TICKS; tick++) {
    for (int i = 0; i < CARS; i++) {
      Controls controls = random_controls(&random);
      body_set_controls(sim, rig.world, ids[i], controls);
      tick_on_cpu(&predicted[i], &rig, &land, controls);
      contacts += predicted[i].state.vehicle.contact_count;
    }
    rig_step(&rig, 1);
  }
  for (int i = 0; i < CARS; i++) {
    Body cpu = predicted[i].state.body;
    Body gpu = rig_inspect(&rig, ids[i]).state.body;
    Vec3 nose = v3(0.9f, 0.5f, 2);
    Vec3 apart =
        v3_add(position_difference(cpu.position, gpu.position),
               v3_sub(quat_rotate(cpu.orientation, nose), quat_rotate(gpu.orientation, nose)));
    cr_assert_lt(v3_length(apart), 0.01, "car %d is %g m off", i, (double)v3_length(apart));
  }
  cr_assert_gt(contacts, 100, "the hull's code must have run too");
  free(predicted);
  rig_destroy(&rig);
  land_destroy(&land);
}

Test(parity, the_c_build_tracks_the_device_within_a_centimetre_over_30_ticks) {
  Sim *sim = rig_create_sim(GATHERER_COMPUTE);
  check_parity(sim, (Point){0}, false);
  check_parity(sim, (Point){-8000.2, 0, 8000.7}, false);
  sim_destroy(sim);
}

Test(parity, so_does_a_prediction_from_a_drivers_snapshot) {
  Sim *sim = rig_create_sim(GATHERER_COMPUTE);
  check_parity(sim, (Point){-8000.2, 0, 8000.7}, true);
  sim_destroy(sim);
}
