#version 460
// Reads pairs of hover cars. Adds to the wheel accumulators of both the push with which they ease
// away from each other before their hulls touch. An invocation handles one pair.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/common/swept_box.glsl"
#include "shaders/kernels/common/list.glsl"
#include "shaders/kernels/solver/impulse_accumulator.glsl"
#include "shaders/physics/controllers/hover.h"

layout(local_size_x = LIST_GROUP) in;

// At zero distance: the push in units of the cars' pull, and the rate in 1/s at which their closing
// speed is damped.
#define AVOIDANCE_PUSH 2.0f
#define AVOIDANCE_DAMPING 6.0f

vec3 nearest_in_box(SweptBox box, vec3 point) {
  return box.center + box.axes * clamp((point - box.center) * box.axes, -box.extent, box.extent);
}

void main() {
  FOR_LISTED(at, LIST_PAIRS) {
    uint pair = list_item(LIST_PAIRS, at);
    uint a = pairs[pair].a;
    uint b = pairs[pair].b;
    if (b >= SLOT_FIELDS || !slot_has_trait(a, CONTROLLER_HAS_ENGINES) ||
        !slot_has_trait(b, CONTROLLER_HAS_ENGINES)) {
      continue;
    }
    SweptBox one = swept_box_of(bodies[a], SHAPE_BOX, body_properties[a].hull, bodies[a].position);
    SweptBox other =
        swept_box_of(bodies[b], SHAPE_BOX, body_properties[b].hull, bodies[a].position);
    // Projecting back and forth closes in on the nearest points.
    vec3 on_a = one.center;
    vec3 on_b = 0.5 * (one.center + other.center);
    KEEP_LOOP for (int i = 0; i < 4; i++) {
      on_a = nearest_in_box(one, on_b);
      on_b = nearest_in_box(other, on_a);
    }
    HoverModel first = models[slot_model(a)].hover;
    HoverModel second = models[slot_model(b)].hover;
    float pulls = PARAMETER_OF(slot_model(a), HOVER_PULL) + PARAMETER_OF(slot_model(b), HOVER_PULL);
    float nearness = max(
        1 - distance(on_a, on_b) / max(first.avoidance_radius + second.avoidance_radius, 1e-6), 0);
    vec3 normal = v3_unit(on_a - on_b + 0.001 * (one.center - other.center));
    float closing = max(dot(normal, bodies[b].velocity - bodies[a].velocity), 0);
    float separating_speed = nearness *
                             (AVOIDANCE_PUSH * nearness * pulls + AVOIDANCE_DAMPING * closing) *
                             parameters.tick_seconds;
    vec3 impulse =
        normal * separating_speed / (1 / body_properties[a].mass + 1 / body_properties[b].mass);
    if (nearness > 0 && first.avoidance_radius + second.avoidance_radius > 0) {
      ACCUMULATOR_ADD(solver_bodies_cold[a].wheel_accumulator, impulse / body_properties[a].mass,
                      vec3(0))
      ACCUMULATOR_ADD(solver_bodies_cold[b].wheel_accumulator, -impulse / body_properties[b].mass,
                      vec3(0))
    }
  }
}
