// The level of detail of a hover car, by its distance to the nearest of its world's viewers.
#include "shaders/kernels/controllers/controller_store.glsl"

// Each page's cars choose their level of detail again once in this many ticks.
#define DETAIL_TICKS 8u
// A near car becomes distant only this much further out, so that it does not flicker.
#define DETAIL_HYSTERESIS 1.1f

bool hover_should_be_distant(uint slot, uint world) {
  float limit = worlds[world].detail_distance;
  if (limit == 0) {
    return false;
  }
  uint entry = slot_entry(slot);
  bool has_moved = hover_states[entry].has_moved != 0;
  bool was_distant = hover_states[entry].is_distant != 0;
  if (has_moved &&
      (worlds[world].tick + tick_states[slot].index / PAGE_SLOTS) % DETAIL_TICKS != 0) {
    return was_distant;
  }
  limit *= has_moved && !was_distant ? DETAIL_HYSTERESIS : 1;
  Int3 cell = bodies[slot].position.cell;
  bool seen = false;
  KEEP_LOOP for (uint i = 0; i < worlds[world].viewer_count && !seen; i++) {
    uint word = worlds[world].viewer_word + 3 * i;
    ivec3 viewer = ivec3(field_index[word], field_index[word + 1], field_index[word + 2]);
    seen = length(vec3(viewer - ivec3(cell.x, cell.y, cell.z))) < limit;
  }
  return !seen;
}
