#include "predict/supports.h"

#include "shaders/collide/terrain_footing.h"
#include "shaders/field/footing.h"
#include "shaders/level/walls.h"

// As field/solid_wheels.comp.
static FootingKeys cast_wheel_on_fields(Fields fields, WheelModel wheel, Tread tread, Body body,
                                     float tick_seconds) {
  Candidates candidates = tread_candidates(fields, tread, body);
  FootingKeys keys = footing_keys_none();
  for (uint32_t at = 0; at < candidates.count; at++) {
    uint32_t number = candidate_field(fields, candidates, at);
    if (!tread_may_meet_field(fields, number, tread, body, tick_seconds)) {
      continue;
    }
    for (int cast = 0; cast < 2; cast++) {
      keys = footing_keys_highest(keys, footing_on_field(fields, candidates, at, wheel, tread, body,
                                                         cast == 1, tick_seconds));
    }
  }
  keys.last = footing_name_field(fields, candidates, keys.last);
  return keys;
}

bool supports_find(const VehicleModel *model, const VehicleState *state, const Surroundings *around,
                   FootingKeys *keys) {
  Body body = state->body;
  Axes axes = quat_axes(body.orientation);
  Ground ground = surroundings_ground(around, body.position);
  bool may_be_rough = terrain_may_be_rough(ground, model, body, around->tick_seconds);
  bool is_supported = false;
  for (uint32_t i = 0; i < model->wheel_count; i++) {
    WheelModel wheel = model->wheels[i];
    Tread tread =
        wheel_tread(wheel, state->wheels[i].compression, state->vehicle.steer_angle, axes);
    keys[i] = around->fields.set.has_solid != 0
                  ? cast_wheel_on_fields(around->fields, wheel, tread, body, around->tick_seconds)
                  : footing_keys_none();
    Vec3 lead = wheel_lead(wheel, body, v3_all(0), around->tick_seconds);
    for (uint32_t index = 0; index < around->level_count; index++) {
      Level level = placed_level_around(&around->levels[index], body.position);
      keys[i] = footing_keys_highest(keys[i], wheel_on_level(level, index, tread, axes, lead));
    }
    is_supported = is_supported || keys[i].last != FOOTING_NONE;
    if (may_be_rough) {
      keys[i] = footing_keys_highest(
          keys[i], footing_on_terrain(ground, wheel, tread, body, around->tick_seconds));
    }
  }
  return is_supported;
}

Support support_of(WheelModel wheel, FootingKeys keys, Body body, const Surroundings *around,
                   float elapsed) {
  Support support = {.body = rigid_static()};
  uint32_t index = footing_index(keys.last);
  if (footing_is_field(keys.last)) {
    support.body = field_support(around->fields, index - FOOTING_FIELDS, body.position, elapsed);
    support.road =
        field_road(around->fields, wheel, keys, body, support.body, around->tick_seconds);
    support.friction = around->fields.table[index - FOOTING_FIELDS].friction;
  } else if (index < around->level_count) {
    support.road = footing_road(wheel, keys, quat_axes(body.orientation),
                                wheel_lead(wheel, body, v3_all(0), around->tick_seconds));
    support.friction = around->levels[index].friction;
  }
  return support;
}

static uint64_t min_key(uint64_t one, uint64_t other) { return one < other ? one : other; }

// As level/footing.glsl, field/sense.comp and field/floors.comp, for levels that stand still.
void supports_feel_levels(const VehicleModel *model, Body body, const Surroundings *around,
                          Felt *samples) {
  Axes axes = quat_axes(body.orientation);
  Vec3 lead = v3_scale(body.velocity, 0.5f * around->tick_seconds);
  for (uint32_t point = 0; point < SENSE_POINTS; point++) {
    FootingRay ray = engine_ray(model, point);
    uint64_t key = FOOTING_NONE;
    WallKeys walls = {{FOOTING_NONE, FOOTING_NONE}};
    for (uint32_t index = 0; index < around->level_count; index++) {
      Level level = placed_level_around(&around->levels[index], body.position);
      uint64_t own = engine_on_level(level, index, ray, axes, lead);
      key = min_key(key, own);
      if (point < ENGINES) {
        WallKeys found = engine_find_walls(level, ray, own, axes, v3_all(0));
        walls = (WallKeys){
            {min_key(walls.keys[0], found.keys[0]), min_key(walls.keys[1], found.keys[1])}};
      }
    }
    if (point < ENGINES) {
      engine_feel_walls(&samples->engines[point], walls, ray, key, axes);
    }
    if (key == FOOTING_NONE) {
      continue;
    }
    Vec3 normal = axes_to_world(axes, footing_normal(key));
    float clearance = -v3_dot(normal, footing_way(ray, key, axes, lead));
    if (point < ENGINES) {
      sense_offer(&samples->engines[point], (Cushion){normal, clearance, 0, ray.span, 1});
    } else {
      float kept = 1 - fade_out(clearance, ray.span);
      samples->center.velocity = v3_scale(samples->center.velocity, kept);
      samples->center.angular_velocity = v3_scale(samples->center.angular_velocity, kept);
    }
  }
}
