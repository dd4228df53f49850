#include "clients/c/core/predict/wheel_supports.h"

#include "shaders/physics/fields/field_wheel_contact.h"
#include "shaders/physics/levels/hover_walls.h"
#include "shaders/physics/terrain/terrain_wheel_cast.h"

// As shaders/kernels/fields/solid_field_wheels.comp.
static WheelContactKeys cast_wheel_on_fields(Fields fields, WheelModel wheel, Tread tread,
                                             BodyState body, float tick_seconds) {
  FieldCandidates candidates = tread_candidates(fields, tread, body);
  WheelContactKeys keys = wheel_contact_keys_none();
  for (uint32_t at = 0; at < candidates.count; at++) {
    uint32_t number = candidate_field(fields, candidates, at);
    if (!tread_may_meet_field(fields, number, tread, body, tick_seconds)) {
      continue;
    }
    for (int cast = 0; cast < 2; cast++) {
      keys =
          wheel_contact_keys_highest(keys, wheel_cast_at_field(fields, candidates, at, wheel, tread,
                                                               body, cast == 1, tick_seconds));
    }
  }
  keys.last = wheel_key_resolve_field(fields, candidates, keys.last);
  return keys;
}

bool supports_find(const VehicleModel *model, const VehicleState *state, const Surroundings *around,
                   WheelContactKeys *keys) {
  BodyState body = state->body;
  Axes axes = quat_axes(body.orientation);
  Ground ground = surroundings_ground(around, body.position);
  bool may_be_rough = terrain_may_be_rough(ground, model, body, around->tick_seconds);
  bool is_supported = false;
  for (uint32_t i = 0; i < model->wheel_count; i++) {
    WheelModel wheel = model->wheels[i];
    Tread tread =
        wheel_tread(wheel, state->wheels[i].compression, state->wheeled.steer_angle, axes);
    keys[i] = around->fields.set.has_solid != 0
                  ? cast_wheel_on_fields(around->fields, wheel, tread, body, around->tick_seconds)
                  : wheel_contact_keys_none();
    Vec3 lead = wheel_hub_travel(wheel, body, v3_all(0), around->tick_seconds);
    for (uint32_t index = 0; index < around->level_count; index++) {
      Level level = static_level_around(&around->levels[index], body.position);
      keys[i] =
          wheel_contact_keys_highest(keys[i], wheel_cast_level(level, index, tread, axes, lead));
    }
    is_supported = is_supported || keys[i].last != WHEEL_CONTACT_NONE;
    if (may_be_rough) {
      keys[i] = wheel_contact_keys_highest(
          keys[i], wheel_cast_terrain(ground, wheel, tread, body, around->tick_seconds));
    }
  }
  return is_supported;
}

WheelSupport support_of(WheelModel wheel, WheelContactKeys keys, BodyState body,
                        const Surroundings *around, float elapsed) {
  WheelSupport support = {.body = rigid_static()};
  uint32_t index = wheel_contact_index(keys.last);
  if (wheel_contact_is_field(keys.last)) {
    support.body =
        field_support(around->fields, index - WHEEL_CONTACT_FIELDS, body.position, elapsed);
    support.road =
        field_road(around->fields, wheel, keys, body, support.body, around->tick_seconds);
    support.friction = around->fields.table[index - WHEEL_CONTACT_FIELDS].friction;
  } else if (index < around->level_count) {
    support.road =
        wheel_contact_road(wheel, keys, quat_axes(body.orientation),
                           wheel_hub_travel(wheel, body, v3_all(0), around->tick_seconds));
    Level level = static_level_around(&around->levels[index], body.position);
    support.friction =
        static_level_material(&around->levels[index], level,
                              axes_to_local(level.axes, support.road.point), wheel.radius)
            .friction;
  }
  return support;
}

static uint64_t min_key(uint64_t one, uint64_t other) { return one < other ? one : other; }

// As shaders/kernels/levels/level_wheel_cast.glsl, shaders/kernels/fields/sample_fields.comp and
// shaders/kernels/controllers/hover_floors.comp, for levels that stand still.
void supports_sample_levels(const VehicleModel *model, BodyState body, const Surroundings *around,
                            HoverSamples *samples) {
  Axes axes = quat_axes(body.orientation);
  Vec3 lead = v3_scale(body.velocity, 0.5f * around->tick_seconds);
  for (uint32_t point = 0; point < HOVER_SAMPLE_POINTS; point++) {
    SuspensionRay ray = engine_ray(model, point);
    uint64_t key = WHEEL_CONTACT_NONE;
    WallKeys walls = {{WHEEL_CONTACT_NONE, WHEEL_CONTACT_NONE}};
    for (uint32_t index = 0; index < around->level_count; index++) {
      Level level = static_level_around(&around->levels[index], body.position);
      uint64_t own = engine_cast_level(level, index, ray, axes, lead);
      key = min_key(key, own);
      if (point < ENGINES) {
        WallKeys found = engine_find_walls(level, ray, own, axes, v3_all(0));
        walls = (WallKeys){
            {min_key(walls.keys[0], found.keys[0]), min_key(walls.keys[1], found.keys[1])}};
      }
    }
    if (point < ENGINES) {
      engine_sample_walls(&samples->engines[point], walls, ray, key, axes);
    }
    if (key == WHEEL_CONTACT_NONE) {
      continue;
    }
    Vec3 normal = axes_to_world(axes, wheel_contact_normal(key));
    float clearance = -v3_dot(normal, engine_hit_offset(ray, key, axes, lead));
    if (point < ENGINES) {
      engine_sample_offer(&samples->engines[point], (Cushion){normal, clearance, 0, ray.span, 1});
    } else {
      float kept = 1 - fade_out(clearance, ray.span);
      samples->center.velocity = v3_scale(samples->center.velocity, kept);
      samples->center.angular_velocity = v3_scale(samples->center.angular_velocity, kept);
    }
  }
}
