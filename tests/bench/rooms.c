// Many small matches on one shared terrain: in each, cars that weave through stacks of boxes.
#include "server/sim/queries/placement.h"
#include "tests/bench/scene.h"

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
  config->terrain_mib = stage_terrain_mib(SIDE);
}

static bool furnish(Stage *stage, World *world, Point corner, uint64_t *ids, Status *status) {
  VehicleModel car = stage_weaving_car();
  if (!world_add_model(stage->sim, world, "car", &car, NULL, status)) {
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
         body_spawn(stage->sim, world, &vehicle, &motion, ids++, status);
  }
  for (uint32_t i = 0; ok && i < STACKS * STACK_HEIGHT; i++) {
    uint32_t stack = i / STACK_HEIGHT;
    uint32_t row = stack / 5;
    Motion motion = {.position = {corner.x + 4.5 * (stack % 5), 0, corner.z + 24 + 3 * row},
                     .orientation.w = 1};
    ok = placement_rest_prop(world, &box.properties, &motion, status);
    motion.position.y += i % STACK_HEIGHT;
    ok = ok && body_spawn(stage->sim, world, &box, &motion, ids++, status);
  }
  return ok;
}

// Each room is in another part of the terrain.
static bool build(Stage *stage, Status *status) {
  bool ok = stage_create_world(stage, SIDE, stage_rolling, status);
  for (uint32_t room = 0; ok && room < stage->world_count; room++) {
    char name[32];
    snprintf(name, sizeof name, "room %u", room);
    WorldDef def = world_def_defaults(name, stage->world->terrain, (Point){0});
    def.sleeps = false;
    World *world = room == 0 ? stage->world : world_create(stage->sim, &def, status);
    Point corner = {64 + 56 * (room % 32), 0, 64 + 56 * (room / 32 % 32)};
    ok = world != NULL && furnish(stage, world, corner, stage->ids + (size_t)room * BODIES, status);
  }
  return ok;
}

const Scene scene_rooms = {"rooms", 60, size, build, stage_weave, BODIES, CARS};
