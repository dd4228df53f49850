#version 460
// Reads field samples. Writes the manifold points of each solver body's pair with the fields: a
// hover car's skids, or where any other body touches solid fields. An invocation handles one body.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/narrowphase/narrow_phase.glsl"
#include "shaders/kernels/controllers/controller_store.glsl"
#include "shaders/kernels/common/list.glsl"

layout(local_size_x = LIST_GROUP) in;

// m. A skid that is no nearer than this, beyond the car's own motion, is left out.
#define SKID_MARGIN 0.5f

uint write_skid_points(uint slot, uint pair) {
  bool far = slot_has_flag(slot, TICK_DISTANT);
  uint model = slot_model(slot);
  uint entry = slot_entry(slot);
  Axes axes = quat_axes(bodies[slot].orientation);
  float skid = models[model].hover.skid_radius;
  uint count = 0;
  KEEP_LOOP for (uint i = 0; i < ENGINES * CUSHIONS_PER_ENGINE; i++) {
    uint engine = i / CUSHIONS_PER_ENGINE;
    Cushion cushion =
        hover_samples[entry].engines[far ? 0 : engine].nearest[i % CUSHIONS_PER_ENGINE];
    vec3 point = axes_to_world(axes, hover_point(model, engine));
    vec3 sampled_at = far ? axes_to_world(axes, models[model].hover.middle) : point;
    cushion.clearance += dot(cushion.normal, point - sampled_at) - skid;
    float limit = SKID_MARGIN + uintBitsToFloat(tick_states[slot].push_distance) +
                  2 * parameters.tick_seconds *
                      max(cushion.approach - dot(cushion.normal, bodies[slot].velocity), 0);
    if (cushion.clearance < limit) {
      pair_set_point(pair, count++, point - cushion.normal * skid, cushion.normal,
                     cushion.clearance);
    }
  }
  return count;
}

uint write_hull_points(uint slot, uint pair) {
  uint count = 0;
  KEEP_LOOP for (uint i = 0; i < FIELD_CONTACT_POINTS; i++) {
    FieldContact contact = FIELD_CONTACTS_OF(slot).points[i];
    if (contact.clearance < CUSHION_NONE) {
      pair_set_point(pair, count++, contact.point, contact.normal, contact.clearance);
    }
  }
  return count;
}

void main() {
  FOR_LISTED(at, LIST_SOLVER_BODIES) {
    uint slot = list_item(LIST_SOLVER_BODIES, at);
    uint pair = tick_states[slot].field_pair;
    if (pair == FIELD_NONE) {
      continue;
    }
    if (slot_has_trait(slot, CONTROLLER_HAS_ENGINES)) {
      pairs[pair].point_count = write_skid_points(slot, pair);
    } else {
      pairs[pair].point_count = write_hull_points(slot, pair);
    }
  }
}
