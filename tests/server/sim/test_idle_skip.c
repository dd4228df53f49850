// A sleeping world whose ticks are left out, against one that is kept from that.
#include <criterion/criterion.h>

#include "server/sim/assets/shape_def.h"
#include "server/sim/command.h"
#include "server/sim/lifecycle.h"
#include "server/sim/queries/state_hash.h"
#include "tests/support/car_world.h"

enum { BOXES = 3, ACTS = 7, ACT_TICKS = 150 };

typedef struct Play {
  uint64_t hashes[ACTS][ACT_TICKS];
  uint32_t still_ticks[ACTS];
} Play;

static uint64_t spawn_box(CarWorld *fixture, Point position, BodyType type) {
  BodyDef box = {.properties = body_properties_of_shape(
                     (ShapeDef){.shape_type = SHAPE_BOX, .extent = {0.5, 0.5, 0.5}}, 100)};
  box.properties.body_type = type;
  uint64_t id = 0;
  Status status;
  cr_assert(body_spawn(fixture->sim, fixture->world, &box, &(Motion){position, .orientation.w = 1},
                       &id, &status));
  return id;
}

static void act(CarWorld *fixture, uint32_t number, const uint64_t *boxes, uint64_t platform,
                uint64_t car) {
  switch (number) {
  case 1:
    body_add_impulse(fixture->sim, fixture->world, boxes[2], (Force){.linear = {0, 100, 0}},
                     (Point){0});
    break;
  case 2: // the force runs out while nothing moves
    body_set_frozen(fixture->sim, fixture->world, boxes[2], true);
    body_set_force(fixture->sim, fixture->world, boxes[2],
                   (Force){.linear = {0, 5000, 0}, .ticks = 100});
    break;
  case 3:
    body_set_frozen(fixture->sim, fixture->world, boxes[2], false);
    break;
  case 4:
    body_set_controls(fixture->sim, fixture->world, car, (Controls){.steer = 1, .handbrake = 1});
    break;
  case 5:
    body_remove(fixture->sim, fixture->world, boxes[0]);
    break;
  case 6:
    body_set_velocity(fixture->sim, fixture->world, platform, v3(0.1f, 0, 0), false);
    break;
  default:
    break;
  }
}

static void perform(Sim *sim, const TestTerrain *terrain, bool is_prodded, Play *play) {
  CarWorld fixture = car_world_create(sim, terrain, (Point){0, -9.81, 0});
  fixture.world->sleeps = true;
  sim->tables->worlds[fixture.world->index].sleeps = 1;
  uint64_t boxes[BOXES];
  for (uint32_t i = 0; i < BOXES; i++) {
    boxes[i] = spawn_box(&fixture, (Point){10, 0.5 + i, 10}, BODY_DYNAMIC);
  }
  uint64_t platform = spawn_box(&fixture, (Point){20, 5, 10}, BODY_KINEMATIC);
  uint64_t car = car_world_spawn(&fixture, (Motion){{20, 1, 20}, .orientation.w = 1});
  for (uint32_t number = 0; number < ACTS; number++) {
    act(&fixture, number, boxes, platform, car);
    for (uint32_t tick = 0; tick < ACT_TICKS; tick++) {
      if (is_prodded) {
        gpu_mark_dirty(sim->gpu, GPU_TABLE_WORLDS, fixture.world->index);
      }
      car_world_step(&fixture, 1);
      play->still_ticks[number] += sim->last_tick.was_skipped;
      Status status;
      cr_assert(world_hash(sim, fixture.world, &play->hashes[number][tick], &status));
    }
  }
  car_world_destroy(&fixture);
}

Test(stillness, ticks_are_left_out_only_where_they_would_change_nothing) {
  static Play plain;
  static Play prodded;
  TestTerrain terrain = test_terrain_create(32, 32, 1, 0, 0, (Point){0});
  Sim *sim = test_sim_create(GATHERER_COMPUTE);
  perform(sim, &terrain, false, &plain);
  perform(sim, &terrain, true, &prodded);
  for (uint32_t number = 0; number < ACTS; number++) {
    cr_assert_arr_eq(plain.hashes[number], prodded.hashes[number], sizeof plain.hashes[number],
                     "act %u", number);
    cr_assert_eq(prodded.still_ticks[number], 0);
    cr_assert_eq(plain.still_ticks[number] > 0, number < ACTS - 1, "act %u", number);
  }
  sim_destroy(sim);
  test_terrain_destroy(&terrain);
}
