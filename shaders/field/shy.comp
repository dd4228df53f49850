#version 460
// Reads pairs of hover cars. Adds to the wheel accumulators of both the push with which they ease
// away from each other before their hulls touch. An invocation handles one pair.
#include "shaders/store.glsl"

#include "shaders/collide/swept.glsl"
#include "shaders/list.glsl"
#include "shaders/solve/owed.glsl"

layout(local_size_x = LIST_GROUP) in;

// At zero distance: the push in units of the cars' pull, and the rate in 1/s at which their closing
// speed is damped.
#define AVOIDANCE_PUSH 2.0f
#define AVOIDANCE_DAMPING 6.0f

vec3 nearest_in_box(Swept box, vec3 point) {
  return box.center + box.axes * clamp((point - box.center) * box.axes, -box.extent, box.extent);
}

void main() {
  FOR_LISTED(at, LIST_PAIRS) {
    uint pair = list_item(LIST_PAIRS, at);
    uint a = pairs[pair].a;
    uint b = pairs[pair].b;
    if (b >= SLOT_FIELDS || solids[a].role != ROLE_HOVER || solids[b].role != ROLE_HOVER) {
      continue;
    }
    Swept one = swept_of(bodies[a], FORM_BOX, solids[a].hull, bodies[a].position);
    Swept other = swept_of(bodies[b], FORM_BOX, solids[b].hull, bodies[a].position);
    // Projecting back and forth closes in on the nearest points.
    vec3 on_a = one.center;
    vec3 on_b = 0.5 * (one.center + other.center);
    KEEP_LOOP for (int i = 0; i < 4; i++) {
      on_a = nearest_in_box(one, on_b);
      on_b = nearest_in_box(other, on_a);
    }
    HoverModel first = models[tags[a].model].hover;
    HoverModel second = models[tags[b].model].hover;
    float nearness = max(1 - distance(on_a, on_b) / max(first.berth + second.berth, 1e-6), 0);
    vec3 normal = v3_unit(on_a - on_b + 0.001 * (one.center - other.center));
    float closing = max(dot(normal, bodies[b].velocity - bodies[a].velocity), 0);
    float separating_speed = nearness *
                    (AVOIDANCE_PUSH * nearness * (first.pull + second.pull) + AVOIDANCE_DAMPING * closing) *
                    parameters.tick_seconds;
    vec3 impulse = normal * separating_speed / (1 / solids[a].mass + 1 / solids[b].mass);
    if (nearness > 0 && first.berth + second.berth > 0) {
      OWED_ADD(dealings[a].by_wheels, impulse / solids[a].mass, vec3(0))
      OWED_ADD(dealings[b].by_wheels, -impulse / solids[b].mass, vec3(0))
    }
  }
}
