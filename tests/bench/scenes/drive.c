// Cars or hover cars on a grid over rolling ground, at full throttle and weaving.
#include "common/defs/hover_model.h"
#include "server/sim/field.h"
#include "server/sim/queries/placement.h"
#include "tests/bench/scenes/scene.h"

enum { SPACING = 6, MIN_SIDE = 2048, BORDER = 64, LEVEL_TRIANGLES = 1000000 };
static const float weave_angle = 0.5f;

static uint32_t cars_across(uint32_t count) { return (uint32_t)ceil(sqrt(count)); }

uint32_t bench_grid_side(uint32_t count, uint32_t margin) {
  int32_t side = (int32_t)(cars_across(count) * SPACING + 2 * BORDER);
  int32_t widened = min_int(side + 2 * (int32_t)margin, HEIGHTMAP_MAX_SIDE);
  return (uint32_t)max_int(max_int(side, widened), MIN_SIDE);
}

static uint32_t ground_side(uint32_t count) { return bench_grid_side(count, 0); }

static void size(uint32_t count, SimConfig *config) {
  config->max_bodies = count;
  config->terrain_mib = bench_terrain_mib(ground_side(count));
}

static bool build_grid(BenchSim *bench, VehicleModel car, Status *status) {
  uint32_t side = bench_grid_side(bench->count, bench->margin);
  if (!bench_create_world(bench, side, bench_rolling_height, status) ||
      !world_add_model(bench->sim, bench->world, "car", &car, NULL, status)) {
    return false;
  }
  BodyDef def = body_def_of_model(bench->world, 0);
  uint32_t across = cars_across(bench->count);
  double first = (side - (across - 1) * SPACING) / 2.0;
  for (uint32_t i = 0; i < bench->count; i++) {
    uint32_t row = i / across;
    Motion motion = {.position = {first + i % across * SPACING, 0, first + row * SPACING},
                     .orientation.w = 1};
    bool stands = placement_stand_vehicle(bench->world, &car, &motion, status);
    motion.position.y += bench->lift;
    if (!stands || !body_spawn(bench->sim, bench->world, &def, &motion, &bench->ids[i], status)) {
      return false;
    }
  }
  return true;
}

VehicleModel bench_weaving_car(void) {
  VehicleModel car = wheeled_model_car();
  car.steer_angle = car.steer_fast_angle = weave_angle;
  car.countersteer = 0;
  return car;
}

uint32_t bench_middle_car(uint32_t count) {
  uint32_t across = cars_across(count);
  return count / across / 2 * across + across / 2;
}

static bool build(BenchSim *bench, Status *status) {
  return build_grid(bench, bench_weaving_car(), status);
}

static uint32_t level_cells(uint32_t count) {
  return (uint32_t)fmax(ceil(sqrt(LEVEL_TRIANGLES / 2.0)), cars_across(count) * SPACING + BORDER);
}

static void size_level(uint32_t count, SimConfig *config) {
  size(count, config);
  config->max_bodies++;
  config->shape_mib = (uint32_t)(pow(level_cells(count), 2) * 200 / 0x1p20) + 1;
}

// The same ground as a mesh, with the terrain far under it.
static bool build_level(BenchSim *bench, Status *status) {
  bench->lift = 50;
  uint32_t cells = level_cells(bench->count);
  uint32_t first = (ground_side(bench->count) - cells) / 2;
  return build(bench, status) && bench_add_level(bench, first, cells, status);
}

// With a level of detail, one viewer stands in the middle.
static bool build_hover(BenchSim *bench, Status *status) {
  VehicleModel car = hover_model_built_in();
  car.parameters[HOVER_THRUST] = 5;
  car.parameters[HOVER_DRAG] = 0.3f;
  car.parameters[HOVER_TURN_RATE] = weave_angle;
  double middle = ground_side(bench->count) / 2.0;
  return build_grid(bench, car, status) &&
         field_set_viewers(bench->sim, bench->world, &(Point){middle, 0, middle}, 1, status);
}

// Steps sin(seconds + i) from car to car by the angle sum rule. A million calls of sin would leave
// the GPU idle for long enough that it slows its clock.
void bench_weave(BenchSim *bench, double seconds) {
  double sine = sin(seconds);
  double cosine = cos(seconds);
  for (uint32_t i = 0; i < bench->count; i++) {
    bench->controls[i] = (Controls){.throttle = 1, .steer = clamp_float((float)sine, -1, 1)};
    double next = sine * cos(1) + cosine * sin(1);
    cosine = cosine * cos(1) - sine * sin(1);
    sine = next;
  }
}

const BenchScene scene_drive = {"drive", 60, size, build, .compute_controls = bench_weave};
const BenchScene scene_level = {"level", 60, size_level, build_level,
                                .compute_controls = bench_weave};
const BenchScene scene_hover = {"hover", 60, size, build_hover, .compute_controls = bench_weave};
