#version 460
// Reads the hits of hover cars' rays on levels and kinematic bodies. Adds those floors to the cars'
// field samples. An invocation handles one pair, and takes the rays whose nearest hit is on its
// second body.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/common/swept_box.glsl"
#include "shaders/kernels/fields/world_fields.glsl"
#include "shaders/kernels/common/list.glsl"

#include "shaders/kernels/common/wheel_contact_store.glsl"

layout(local_size_x = LIST_GROUP) in;

void sample_floor(uint slot, uint other, uint point, uint64_t key) {
  uint entry = slot_entry(slot);
  BodyState body = bodies[slot];
  BodyState floor = bodies[other];
  mat3 axes = matrix_of(body.orientation);
  SuspensionRay ray = engine_ray(slot_model(slot), point);
  vec3 normal = axes * wheel_contact_normal(key);
  vec3 to_hit = engine_hit_offset(ray, key, axes, engine_travel_past_body(slot, other));
  vec3 arm = position_difference(body.position, floor.position) + axes * ray.start + to_hit;
  vec3 velocity = floor.velocity + cross(floor.angular_velocity, arm);
  float clearance = -dot(normal, to_hit);
  if (point < ENGINES) {
    EngineSample engine = hover_samples[entry].engines[point];
    engine_sample_offer(engine, Cushion(normal, clearance, dot(normal, velocity), ray.span, 1));
    hover_samples[entry].engines[point] = engine;
  } else {
    float carry_weight = fade_out(clearance, ray.span);
    hover_samples[entry].center.velocity =
        mix(hover_samples[entry].center.velocity, velocity, carry_weight);
    hover_samples[entry].center.angular_velocity =
        mix(hover_samples[entry].center.angular_velocity, floor.angular_velocity, carry_weight);
  }
}

void main() {
  FOR_LISTED(at, LIST_PAIRS) {
    uint pair = list_item(LIST_PAIRS, at);
    uint slot = pairs[pair].a;
    uint other = pairs[pair].b;
    uint count = other < SLOT_FIELDS && slot_has_trait(slot, CONTROLLER_HAS_ENGINES)
                     ? wheel_contact_count(slot, other)
                     : 0;
    KEEP_LOOP for (uint point = 0; point < count; point++) {
      uint64_t key = engine_keys[slot_entry(slot)].floors[point];
      if (key != WHEEL_CONTACT_NONE && wheel_contact_index(key) == tick_states[other].index) {
        sample_floor(slot, other, point, key);
      }
    }
  }
}
