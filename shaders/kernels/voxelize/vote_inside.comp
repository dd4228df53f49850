#version 460
// Reads the sorted lines. Decides whether each voxel is inside by a vote of the three lines through
// it, after Nooruddin and Turk. Writes 0 for a voxel outside, or else 1 plus its depth in steps of
// padding. An invocation handles one voxel, in under 800 loop iterations.
#include "shaders/kernels/voxelize/lines.glsl"

// Which crossings spilled depends on the order of the appends, so this counts stored and spilled
// crossings alike.
bool is_within_spilled(uint axis, ivec3 position, uint start, uint rule) {
  int winding = 0;
  KEEP_LOOP for (uint i = 1; i <= LINE_CAPACITY; i++) {
    winding +=
        crossing_voxel(lines[start + i]) <= position.z ? crossing_winding(lines[start + i]) : 0;
  }
  KEEP_LOOP for (int depth = 0; depth <= position.z; depth++) {
    winding += spill_read(axis, position.xy, depth);
  }
  return (rule == RULE_PARITY ? winding & 1 : winding) != 0;
}

void main() {
  uint index = gl_GlobalInvocationID.x;
  if (index >= voxel_count()) {
    return;
  }
  int yes = 0;
  int no = 0;
  float thinness = 0; // of a slab, the inverse square of its thickness
  KEEP_LOOP for (uint axis = 0; axis < 3; axis++) {
    vec3 position = axis_last(vec3(voxel_at(index)), axis);
    uint start = line_start(family_of(axis), ivec2(position.xy));
    uint header = lines[start];
    int winding = 0;
    vec2 chord = vec2(-1); // the last stretch inside that starts before the voxel
    for (uint i = 1; i <= line_count(header); i++) {
      float depth = crossing_depth(lines[start + i]);
      if (winding == 0 && depth >= position.z) {
        break;
      }
      chord = vec2(winding == 0 ? depth : chord.x, depth);
      winding = winding_after(winding, lines[start + i], line_rule(header));
    }
    bool within = chord.y >= position.z || winding != 0;
    if (line_has_spilled(header)) {
      within = is_within_spilled(axis, ivec3(position), start, line_rule(header));
      chord = vec2(0);
    }
    if (line_rule(header) != RULE_UNKNOWN) {
      yes += int(within);
      no += int(!within);
      thinness += 1 / max((chord.y - chord.x) * (chord.y - chord.x), 1e-6);
    }
  }
  float depth = nearest[index] != NEAREST_NONE ? length(nearest_offset(nearest[index])) : BAND;
  // A plate of just over a voxel may have no centre deep inside it.
  float thickness = yes == 3 ? inversesqrt(thinness) : 0;
  depth = thickness >= 1.25 && thickness < 2 ? BAND : depth;
  inside[index] = yes > 0 && yes >= no ? 1 + uint(depth / PADDING_STEP) : 0;
}
