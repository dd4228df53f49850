#include <criterion/criterion.h>

#include "server/sim/command.h"
#include "server/sim/joint.h"
#include "server/sim/lifecycle.h"
#include "server/sim/tick/tick.h"
#include "tests/support/car_world.h"
#include "tests/support/random.h"

static TestTerrain terrain;
static CarWorld fixture;

static void set_up(void) {
  terrain = test_terrain_create(8, 8, 1, 0, 0, (Point){0});
  fixture = car_world_create(test_sim_create(GATHERER_COMPUTE), &terrain, (Point){0, -9.81, 0});
}

static void tear_down(void) {
  sim_destroy(fixture.sim);
  test_terrain_destroy(&terrain);
}

TestSuite(store, .init = set_up, .fini = tear_down);

static uint64_t spawn_at(double x) {
  return car_world_spawn(&fixture, (Motion){.position = {x, 10000, 0}, .orientation.w = 1});
}

static Frame *tick_and_read(void) {
  Frame *frame = NULL;
  Status status;
  fixture.world->due = fixture.world->wanted = true;
  cr_assert(sim_tick(fixture.sim, &frame, &status));
  return frame;
}

Test(store, frames_hold_exactly_the_living_through_seeded_spawns_and_removals) {
  enum { PLACES = 200 };
  uint64_t ids[PLACES] = {0};
  Random random = random_seeded(7);
  for (int round = 0; round < 30; round++) {
    // Long runs empty whole pages, and slots are reused before the device has seen them go.
    for (int run = 0; run < 4; run++) {
      int first = (int)random_between(&random, 0, PLACES);
      for (int place = first; place < min_int(first + 70, PLACES); place++) {
        if (ids[place] != 0) {
          body_remove(fixture.sim, fixture.world, ids[place]);
        }
        ids[place] = (round + run) % 3 == 0 ? spawn_at(place) : 0;
      }
    }
    Frame *frame = tick_and_read();
    const FrameWorld *section = &frame->worlds[fixture.world->index];
    uint32_t living = 0;
    for (uint32_t i = 0; i < section->packed_count; i++) {
      const PackedBody *pose = &section->packed_bodies[i];
      cr_assert(i == 0 || id_index(packed_body_id(pose)) > id_index(packed_body_id(pose - 1)));
      if (!packed_body_is_empty(pose)) {
        cr_assert_eq(packed_body_id(pose), ids[pose->state.position.x / QUANTIZED_STEPS_PER_METRE]);
        living++;
      }
    }
    for (int place = 0; place < PLACES; place++) {
      living -= ids[place] != 0;
    }
    cr_assert_eq(living, 0);
    frame_release(frame);
  }
}

Test(store, a_held_frame_keeps_its_tick_and_a_full_ring_does_not_stop_the_world) {
  spawn_at(0);
  Frame *held[GPU_RING_SLOTS];
  for (int i = 0; i < GPU_RING_SLOTS; i++) {
    held[i] = tick_and_read();
  }
  for (int i = 0; i < 30; i++) {
    cr_assert_null(tick_and_read());
  }
  for (uint32_t i = 0; i < GPU_RING_SLOTS; i++) {
    const FrameWorld *section = &held[i]->worlds[fixture.world->index];
    double fallen = 9.81 * (i + 1) / 60 * ((i + 1) / 60.0 + 1 / 240.0) / 2;
    cr_assert_eq(section->tick, i + 1);
    cr_assert_float_eq(10000 - section->packed_bodies[0].state.position.y / 2048.0, fallen, 0.0005);
  }
  frame_release(held[1]);
  cr_assert_eq(tick_and_read()->worlds[fixture.world->index].tick, GPU_RING_SLOTS + 31);
}

static uint64_t spawn_crate(double x, float spin) {
  BodyDef crate = {.properties = body_properties_of_shape(
                       (ShapeDef){.shape_type = SHAPE_BOX, .extent = {0.5, 0.5, 0.5}}, 10)};
  Motion motion = {.position = {x, 100, 0}, .orientation.w = 1, .angular_velocity.x = spin};
  uint64_t id = 0;
  Status status;
  cr_assert(body_spawn(fixture.sim, fixture.world, &crate, &motion, &id, &status));
  return id;
}

// A force makes it so in the middle of a tick, while it touches one neighbour and is jointed to
// another.
Test(store, a_body_that_is_not_finite_is_removed_and_harms_no_other) {
  for (int by_force = 0; by_force < 2; by_force++) {
    const uint64_t sound[] = {spawn_crate(10 * by_force - 1, 0), spawn_crate(10 * by_force + 2, 0)};
    uint64_t broken = spawn_crate(10 * by_force, by_force ? 0 : NAN);
    JointDef weld = joint_def_of_kind(JOINT_FIXED);
    weld.bodies[0] = sound[1];
    weld.bodies[1] = broken;
    joint_add(fixture.sim, fixture.world, &weld);
    body_set_force(fixture.sim, fixture.world, broken, (Force){.linear.x = by_force ? NAN : 0});
    car_world_step(&fixture, 6);
    Status status;
    cr_assert_not(body_check(fixture.world, broken, &status));
    cr_assert_not_null(strstr(status.message, "non-finite"), "%s", status.message);
    cr_assert_eq(fixture.world->joints.indices.count, 0);
    for (size_t i = 0; i < COUNT_OF(sound); i++) {
      cr_assert(body_check(fixture.world, sound[i], &status), "%s", status.message);
      Vec3 velocity = car_world_read_back(&fixture, sound[i]).state.body.velocity;
      cr_assert_lt(v3_length(v3_sub(velocity, v3(0, -0.981f, 0))), 1e-3);
    }
  }
}
