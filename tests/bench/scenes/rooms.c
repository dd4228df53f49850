// Many small matches on one shared terrain: in each, cars that weave through stacks of boxes.
#include "server/sim/queries/placement.h"
#include "tests/bench/scenes/scene.h"

enum {
  CARS = 16,
  STACKS = 25,
  STACK_HEIGHT = 4,
  BODIES = CARS + STACKS * STACK_HEIGHT,
  SIDE = 2048
};

static void size(uint32_t count, SimConfig *config) {
  config->max_worlds = count;
  config->max_bodies = count * BODIES;
  config->terrain_mib = bench_terrain_mib(SIDE);
}

static bool populate(BenchSim *bench, World *world, Point corner, uint64_t *ids, Status *status) {
  VehicleModel car = bench_weaving_car();
  if (!world_add_model(bench->sim, world, "car", &car, NULL, status)) {
    return false;
  }
  BodyDef vehicle = body_def_of_model(world, 0);
  BodyDef box = {.properties = body_properties_of_shape(
                     (ShapeDef){.shape_type = SHAPE_BOX, .extent = {0.5, 0.5, 0.5}}, 100)};
  box.properties.friction = 0.5f;
  bool ok = true;
  for (uint32_t i = 0; ok && i < CARS; i++) {
    uint32_t row = i / 4;
    Motion motion = {.position = {corner.x + 6 * (i % 4), 0, corner.z + 6 * row},
                     .orientation.w = 1};
    ok = placement_stand_vehicle(world, &car, &motion, status) &&
         body_spawn(bench->sim, world, &vehicle, &motion, ids++, status);
  }
  for (uint32_t i = 0; ok && i < STACKS * STACK_HEIGHT; i++) {
    uint32_t stack = i / STACK_HEIGHT;
    uint32_t row = stack / 5;
    Motion motion = {.position = {corner.x + 4.5 * (stack % 5), 0, corner.z + 24 + 3 * row},
                     .orientation.w = 1};
    ok = placement_rest_prop(world, &box.properties, &motion, status);
    motion.position.y += i % STACK_HEIGHT;
    ok = ok && body_spawn(bench->sim, world, &box, &motion, ids++, status);
  }
  return ok;
}

// Each room is in another part of the terrain.
static bool build(BenchSim *bench, Status *status) {
  bool ok = bench_create_world(bench, SIDE, bench_rolling_height, status);
  for (uint32_t room = 0; ok && room < bench->world_count; room++) {
    char name[32];
    snprintf(name, sizeof name, "room %u", room);
    WorldDef def = world_def_defaults(name, bench->world->terrain, (Point){0});
    def.sleeps = false;
    World *world = room == 0 ? bench->world : world_create(bench->sim, &def, status);
    Point corner = {64 + 56 * (room % 32), 0, 64 + 56 * (room / 32 % 32)};
    ok =
        world != NULL && populate(bench, world, corner, bench->ids + (size_t)room * BODIES, status);
  }
  return ok;
}

const BenchScene scene_rooms = {"rooms",     60,     size, build,
                                bench_weave, BODIES, CARS, .error = ERROR_NONE};
