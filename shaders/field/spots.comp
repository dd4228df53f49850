#version 460
// Reads field samples. Writes the manifold points of each solver body's pair with the fields: a
// hover car's skids, or where any other body touches solid fields. An invocation handles one body.
#include "shaders/store.glsl"

#include "shaders/collide/narrow.glsl"
#include "shaders/field/world.glsl"
#include "shaders/list.glsl"

layout(local_size_x = LIST_GROUP) in;

// m. A skid that is no nearer than this, beyond the car's own motion, is left out.
#define SKID_MARGIN 0.5f

void main() {
  FOR_LISTED(at, LIST_MOVERS) {
    uint slot = list_item(LIST_MOVERS, at);
    uint pair = standings[slot].field_pair;
    if (pair == FIELD_NONE) {
      continue;
    }
    bool hovers = solids[slot].role == ROLE_HOVER;
    bool far = hovers && senses[slot].hover.detail == DETAIL_FAR;
    uint model = tags[slot].model;
    Axes axes = quat_axes(bodies[slot].orientation);
    uint count = 0;
    KEEP_LOOP for (uint i = 0; i < PAIR_MAX_SPOTS; i++) {
      uint engine = i / CUSHIONS_EACH;
      Cushion cushion = senses[slot].engines[far ? 0 : engine].nearest[i % CUSHIONS_EACH];
      vec3 point = senses[slot].points[i];
      float limit = CUSHION_NONE;
      if (hovers) {
        float skid = models[model].hover.skid;
        point = axes_to_world(axes, hover_point(model, engine));
        vec3 sampled_at = far ? axes_to_world(axes, models[model].hover.middle) : point;
        cushion.clearance += dot(cushion.normal, point - sampled_at) - skid;
        point -= cushion.normal * skid;
        limit = SKID_MARGIN + uintBitsToFloat(standings[slot].shove) +
                2 * parameters.tick_seconds *
                    max(cushion.approach - dot(cushion.normal, bodies[slot].velocity), 0);
      }
      if (cushion.clearance < limit) {
        pair_put(pair, count++, point, cushion.normal, cushion.clearance);
      }
    }
    pairs[pair].count = count;
  }
}
