#version 460
// Reads the hits of hover cars' rays on levels and kinematic bodies. Adds those floors to the cars'
// field samples. An invocation handles one pair, and takes the rays whose nearest hit is on its
// second body.
#include "shaders/store.glsl"

#include "shaders/collide/swept.glsl"
#include "shaders/field/world.glsl"
#include "shaders/list.glsl"

#include "shaders/collide/footing.glsl"

layout(local_size_x = LIST_GROUP) in;

void sample_floor(uint slot, uint other, uint point, uint64_t key) {
  Body body = bodies[slot];
  Body floor = bodies[other];
  mat3 axes = matrix_of(body.orientation);
  FootingRay ray = engine_ray(tags[slot].model, point);
  vec3 normal = axes * footing_normal(key);
  vec3 to_hit = footing_way(ray, key, axes, engine_lead(slot, other));
  vec3 arm = position_difference(body.position, floor.position) + axes * ray.start + to_hit;
  vec3 velocity = floor.velocity + cross(floor.angular_velocity, arm);
  float clearance = -dot(normal, to_hit);
  if (point < ENGINES) {
    EngineSense engine = senses[slot].engines[point];
    sense_offer(engine, Cushion(normal, clearance, dot(normal, velocity), ray.span, 1));
    senses[slot].engines[point] = engine;
  } else {
    float carry_weight = fade_out(clearance, ray.span);
    senses[slot].center.velocity = mix(senses[slot].center.velocity, velocity, carry_weight);
    senses[slot].center.angular_velocity =
        mix(senses[slot].center.angular_velocity, floor.angular_velocity, carry_weight);
  }
}

void main() {
  FOR_LISTED(at, LIST_PAIRS) {
    uint pair = list_item(LIST_PAIRS, at);
    uint slot = pairs[pair].a;
    uint other = pairs[pair].b;
    uint count =
        other < SLOT_FIELDS && solids[slot].role == ROLE_HOVER ? footing_count(slot, other) : 0;
    KEEP_LOOP for (uint point = 0; point < count; point++) {
      uint64_t key = dealings[slot].footings[point];
      if (key != FOOTING_NONE && footing_index(key) == standings[other].index) {
        sample_floor(slot, other, point, key);
      }
    }
  }
}
