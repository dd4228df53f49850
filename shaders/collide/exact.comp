#version 460
// Reads pairs of two boxes, or of a sphere and a box, sphere or capsule. Writes their manifold
// points. An invocation handles one pair.
#define EXACT_ONLY
#include "shaders/store.glsl"

#include "shaders/collide/narrow.glsl"
#include "shaders/list.glsl"

#include "shaders/collide/boxes.glsl"
#include "shaders/collide/pairing.glsl"
#include "shaders/collide/probe.glsl"

layout(local_size_x = LIST_GROUP) in;

uint collide_sphere(uint pair, Figure a, Figure b, float margin) {
  bool is_a = a.form == FORM_SPHERE;
  Figure sphere = is_a ? a : b;
  Figure other = is_a ? b : a;
  vec3 center = sphere.swept.center;
  Finding contact =
      probe_figure(point_probe(center, sphere.radius, vec3(0, 1, 0), ANY_DIRECTION), other,
                   relative_travel(sphere.swept, other.swept, center), margin, ANY_DEPTH, is_a);
  pair_put(pair, 0, contact.point, contact.normal, contact.separation);
  return uint(contact.valid);
}

void main() {
  FOR_LISTED(at, LIST_PAIRS) {
    uint pair = list_item(LIST_PAIRS, at);
    uint slot_a = pairs[pair].a;
    uint slot_b = pairs[pair].b;
    if (slot_b >= SLOT_FIELDS || !forms_are_exact(solids[slot_a].form, solids[slot_b].form)) {
      continue;
    }
    Position origin = bodies[slot_a].position;
    Figure a = figure_of(slot_a, origin);
    Figure b = figure_of(slot_b, origin);
    float margin = world_margin(standings[slot_a].world) + a.swept.swing + b.swept.swing +
                   max(pair_shove(slot_a, slot_b), common_move(a.swept, b.swept));
    pair_close(pair, a.form == FORM_BOX && b.form == FORM_BOX
                         ? collide_boxes(pair, a.swept, b.swept, margin)
                         : collide_sphere(pair, a, b, margin));
  }
}
