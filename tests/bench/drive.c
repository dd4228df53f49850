// Cars or hover cars on a grid over rolling ground, at full throttle and weaving.
#include "api/hover_model.h"
#include "sim/field.h"
#include "sim/placement.h"
#include "tests/bench/scene.h"

enum { SPACING = 6, LEAST_SIDE = 2048, BORDER = 64 };
static const float weave_angle = 0.5f;

static uint32_t cars_across(uint32_t count) { return (uint32_t)ceil(sqrt(count)); }

static uint32_t ground_side(uint32_t count) {
  uint32_t side = cars_across(count) * SPACING + 2 * BORDER;
  return side > LEAST_SIDE ? side : LEAST_SIDE;
}

static void size(uint32_t count, SimConfig *config) {
  config->max_bodies = count;
  config->manifolds = (uint64_t)count * body_manifolds(config, &(Solid){.role = ROLE_WHEELED});
  config->terrain_mib = stage_terrain_mib(ground_side(count));
}

static double rolling(double x, double z) {
  return 6 * sin(x / 37) * cos(z / 43) + 1.5 * sin(x / 7.3) * sin(z / 9.1);
}

static bool build_grid(Stage *stage, VehicleModel car, Status *status) {
  uint32_t side = ground_side(stage->count);
  if (!stage_create_world(stage, side, rolling, status) ||
      !world_add_model(stage->sim, stage->world, "car", &car, NULL, status)) {
    return false;
  }
  BodyDef def = body_def_of_model(stage->world, 0);
  uint32_t across = cars_across(stage->count);
  double first = (side - (across - 1) * SPACING) / 2.0;
  for (uint32_t i = 0; i < stage->count; i++) {
    uint32_t row = i / across;
    Motion motion = {.position = {first + i % across * SPACING, 0, first + row * SPACING},
                     .orientation.w = 1};
    if (!placement_stand(stage->world, &car, &motion, status) ||
        !body_spawn(stage->sim, stage->world, &def, &motion, &stage->ids[i], status)) {
      return false;
    }
  }
  return true;
}

static bool build(Stage *stage, Status *status) {
  // The built-in car, except that it steers by the scene's angle whatever happens.
  VehicleModel car = wheeled_model_car();
  car.steer_angle = car.steer_fast_angle = weave_angle;
  car.countersteer = 0;
  return build_grid(stage, car, status);
}

static void size_hover(uint32_t count, SimConfig *config) {
  config->max_bodies = count;
  config->terrain_mib = stage_terrain_mib(ground_side(count));
}

// With a level of detail, one viewer stands in the middle.
static bool build_hover(Stage *stage, Status *status) {
  VehicleModel car = hover_model_built_in();
  car.hover.thrust = 5;
  car.hover.drag = 0.3f;
  car.hover.turn_rate = weave_angle;
  double middle = ground_side(stage->count) / 2.0;
  return build_grid(stage, car, status) &&
         field_set_viewers(stage->sim, stage->world, &(Point){middle, 0, middle}, 1, status);
}

// Steps sin(seconds + i) on by the angle sum rule. A million calls of sin would leave the GPU idle
// for long enough that it slows its clock.
static void think(Stage *stage, double seconds) {
  double sine = sin(seconds);
  double cosine = cos(seconds);
  for (uint32_t i = 0; i < stage->count; i++) {
    stage->controls[i] = (Controls){.throttle = 1, .steer = clamp_float((float)sine, -1, 1)};
    double next = sine * cos(1) + cosine * sin(1);
    cosine = cosine * cos(1) - sine * sin(1);
    sine = next;
  }
}

const Scene scene_drive = {"drive", 60, size, build, think};
const Scene scene_hover = {"hover", 60, size_hover, build_hover, think};
