// The pools that hold vehicles' state.
#include <criterion/criterion.h>

#include "common/defs/hover_model.h"
#include "server/sim/lifecycle.h"
#include "server/sim/queries/state_hash.h"
#include "tests/support/car_world.h"

enum { FIRST_ENTRIES = GPU_FIRST_POOL_PAGES * PAGE_SLOTS, HOVER_MODEL = 1 };

static Sim *sim;
static TestTerrain terrain;
static CarWorld cars;
static Status status;

static void create_world(void) {
  cars = car_world_create(sim, &terrain, (Point){0, -9.81, 0});
  VehicleModel hover = hover_model_built_in();
  cr_assert(world_add_model(sim, cars.world, "hover", &hover, NULL, &status));
}

static void set_up(void) {
  setenv("JOUNCE_TEST_LAZY_PIPELINES", "1", 1);
  sim = test_sim_create(GATHERER_COMPUTE);
  terrain = test_terrain_create(64, 64, 1, 1, 0.1f, (Point){0});
  create_world();
}

static void tear_down(void) {
  sim_destroy(sim);
  test_terrain_destroy(&terrain);
}

TestSuite(controller_pool, .init = set_up, .fini = tear_down);

static BodyDef crate(void) {
  ShapeDef box = {.shape_type = SHAPE_BOX, .extent = {0.5, 0.5, 0.5}};
  return (BodyDef){.properties = body_properties_of_shape(box, 100)};
}

// The bodies collide with the terrain only. Returns the last one's id.
static uint64_t spawn(BodyDef def, uint32_t count) {
  uint64_t id = 0;
  def.properties.filter_bits = 0;
  Motion motion = {{32, test_terrain_height(&terrain, 32, 32) + 1.5, 32}, .orientation.w = 1};
  for (uint32_t i = 0; i < count; i++) {
    cr_assert(body_spawn(sim, cars.world, &def, &motion, &id, &status), "%s", status.message);
  }
  return id;
}

static BodyDef car(void) { return body_def_of_model(cars.world, 0); }

static BodyDemand demand_for_cars(uint32_t count) {
  return (BodyDemand){count, count, .controlled[CONTROLLER_WHEELED] = count};
}

Test(controller_pool, crates_take_no_room_in_it_and_cars_make_only_their_own_grow) {
  uint64_t bytes = gpu_info(sim->gpu)->device_bytes;
  spawn(crate(), 512);
  spawn(car(), FIRST_ENTRIES);
  cr_assert_eq(gpu_info(sim->gpu)->device_bytes, bytes);
  spawn(car(), 1);
  cr_assert_gt(gpu_info(sim->gpu)->device_bytes, bytes);
  cr_assert_eq(sim->controller_pools[CONTROLLER_HOVER].pages.size, GPU_FIRST_POOL_PAGES);
}

Test(controller_pool, one_that_cannot_grow_refuses_the_spawns_that_do_not_fit) {
  sim->controller_pools[CONTROLLER_WHEELED].max_pages = GPU_FIRST_POOL_PAGES;
  spawn(car(), FIRST_ENTRIES - 3);
  cr_assert_not(body_reserve_room(sim, cars.world, demand_for_cars(4), &status));
  cr_assert_eq(status.code, STATUS_FULL);
  cr_assert(body_reserve_room(sim, cars.world, demand_for_cars(3), &status), "%s", status.message);
  spawn(car(), 3);
  cr_assert(body_reserve_room(sim, cars.world, (BodyDemand){.bodies = 9, .spawns = 9}, &status));
  cr_assert_eq(cars.world->body_count, FIRST_ENTRIES);
}

Test(controller_pool, pages_that_cars_have_left_are_used_again_before_it_grows) {
  spawn(car(), FIRST_ENTRIES);
  world_reset(sim, cars.world, true);
  spawn(crate(), FIRST_ENTRIES);
  spawn(car(), FIRST_ENTRIES);
  cr_assert_eq(sim->controller_pools[CONTROLLER_WHEELED].pages.size, GPU_FIRST_POOL_PAGES);
}

static uint64_t drive_and_hash(void) {
  Controls controls = {.throttle = 1, .steer = 0.3f, .strafe = -0.6f, .buttons = BUTTON_TURBO};
  for (uint32_t i = 0; i < 2 * PAGE_SLOTS + 5; i++) {
    uint64_t id = spawn(body_def_of_model(cars.world, i % 3 == 0 ? HOVER_MODEL : 0), 1);
    controls.steer = -0.9f * controls.steer;
    body_set_controls(sim, cars.world, id, controls);
  }
  car_world_step(&cars, 30);
  uint64_t hash = 0;
  cr_assert(world_hash(sim, cars.world, &hash, &status));
  return hash;
}

Test(controller_pool, a_world_computes_the_same_in_any_entries) {
  uint64_t in_first_entries = drive_and_hash();
  ControllerPool *wheeled = &sim->controller_pools[CONTROLLER_WHEELED];
  uint32_t first_page = controller_pool_page(wheeled, world_slot(cars.world, 1));
  world_reset(sim, cars.world, true);
  spawn(crate(), 3 * PAGE_SLOTS);
  spawn(car(), 2 * FIRST_ENTRIES);
  spawn(body_def_of_model(cars.world, HOVER_MODEL), FIRST_ENTRIES);
  car_world_step(&cars, 2);
  snprintf(cars.world->name, sizeof cars.world->name, "other");
  create_world();
  cr_assert_eq(drive_and_hash(), in_first_entries);
  cr_assert_neq(controller_pool_page(wheeled, world_slot(cars.world, 1)), first_page);
}

Test(controller_pool, a_kind_keeps_the_controls_that_it_takes) {
  const Controls all = {.throttle = -1,
                        .steer = 1,
                        .brake = 1,
                        .handbrake = 1,
                        .strafe = -1,
                        .buttons = NAMED_BUTTONS};
  uint64_t ids[] = {spawn(car(), 1), spawn(body_def_of_model(cars.world, HOVER_MODEL), 1)};
  body_set_many_controls(sim, cars.world, ids, (Controls[]){all, all}, 2);
  Controls expected[] = {all, all};
  expected[0].strafe = expected[1].handbrake = 0;
  for (size_t i = 0; i < COUNT_OF(ids); i++) {
    Controls kept = body_controls(sim, cars.world, ids[i]);
    cr_assert_arr_eq(&kept, &expected[i], sizeof kept);
  }
}
