#version 460
// Reads field samples. Writes the manifold points of each solver body's pair with the fields: a
// hover car's skids, or where any other body touches solid fields. An invocation handles one body.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/narrowphase/narrow_phase.glsl"
#include "shaders/kernels/fields/world_fields.glsl"
#include "shaders/kernels/common/list.glsl"

layout(local_size_x = LIST_GROUP) in;

// m. A skid that is no nearer than this, beyond the car's own motion, is left out.
#define SKID_MARGIN 0.5f

void main() {
  FOR_LISTED(at, LIST_SOLVER_BODIES) {
    uint slot = list_item(LIST_SOLVER_BODIES, at);
    uint pair = tick_states[slot].field_pair;
    if (pair == FIELD_NONE) {
      continue;
    }
    bool hovers = body_properties[slot].role == ROLE_HOVER;
    bool far = hovers && field_samples[slot].hover.detail == DETAIL_FAR;
    uint model = body_headers[slot].model;
    Axes axes = quat_axes(bodies[slot].orientation);
    uint count = 0;
    KEEP_LOOP for (uint i = 0; i < PAIR_MAX_POINTS; i++) {
      uint engine = i / CUSHIONS_PER_ENGINE;
      Cushion cushion =
          field_samples[slot].engines[far ? 0 : engine].nearest[i % CUSHIONS_PER_ENGINE];
      vec3 point = field_samples[slot].points[i];
      float limit = CUSHION_NONE;
      if (hovers) {
        float skid = models[model].hover.skid_radius;
        point = axes_to_world(axes, hover_point(model, engine));
        vec3 sampled_at = far ? axes_to_world(axes, models[model].hover.middle) : point;
        cushion.clearance += dot(cushion.normal, point - sampled_at) - skid;
        point -= cushion.normal * skid;
        limit = SKID_MARGIN + uintBitsToFloat(tick_states[slot].push_distance) +
                2 * parameters.tick_seconds *
                    max(cushion.approach - dot(cushion.normal, bodies[slot].velocity), 0);
      }
      if (cushion.clearance < limit) {
        pair_set_point(pair, count++, point, cushion.normal, cushion.clearance);
      }
    }
    pairs[pair].point_count = count;
  }
}
