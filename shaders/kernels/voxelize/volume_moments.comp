#version 460
// Reads the sorted lines of FAMILY_MASS. Adds the moments of their inside stretches to the totals,
// so a part thinner than a voxel weighs what it should. An invocation handles
// MASS_LINES_PER_INVOCATION lines, of at most VOXEL_MAX_SIDE steps each.
#include "shaders/kernels/voxelize/lines.glsl"

#include "shaders/kernels/voxelize/moments.glsl"

// Two-point Gauss quadrature gives a stretch's moments exactly.
void add_stretch(vec2 across, float from, float to, uint axis) {
  float length_share = (to - from) / axis_last(parameters.grid.span, axis).z;
  float weight = 0.5 * length_share / (MASS_LINES_ACROSS * MASS_LINES_ACROSS);
  KEEP_LOOP for (float side = -1; side <= 1; side += 2) {
    float depth = mix(from, to, 0.5 + side * 0.28867513);
    moments_add_point(in_unit_cube(axis_restored(vec3(across, depth), axis)), weight);
  }
}

void main() {
  LineFamily family = family_of(FAMILY_MASS);
  float low = axis_last(parameters.grid.low, family.axis).z;
  int voxels_deep = int(axis_last(grid_size(), family.axis).z);
  KEEP_LOOP for (uint each = 0; each < MASS_LINES_PER_INVOCATION; each++) {
    uint number = gl_GlobalInvocationID.x * MASS_LINES_PER_INVOCATION + each;
    ivec2 line = ivec2(number % MASS_LINES_ACROSS, number / MASS_LINES_ACROSS);
    vec2 across = family.low + vec2(line_position(FAMILY_MASS, line)) / ACROSS_ONE * family.spacing;
    uint start = line_start(family, line);
    uint header = lines[start];
    // Where the line cannot tell, the voxels that it passes stand in for its crossings.
    bool by_voxels = line_rule(header) == RULE_UNKNOWN || line_has_spilled(header);
    uint steps = by_voxels ? voxels_deep : line_count(header);
    int winding = 0;
    float entered = 0;
    for (uint i = 0; i < steps; i++) {
      uint crossing = lines[start + 1 + min(i, LINE_CAPACITY - 1)];
      float depth = by_voxels
                        ? clamp(i - 0.5, low, low + axis_last(parameters.grid.span, family.axis).z)
                        : crossing_depth(crossing);
      int next =
          by_voxels
              ? int(inside[voxel_index(ivec3(round(axis_restored(vec3(across, i), family.axis))))])
              : winding_after(winding, crossing, line_rule(header));
      if (winding != 0 && next == 0) {
        add_stretch(across, entered, depth, family.axis);
      }
      entered = winding == 0 ? depth : entered;
      winding = next;
    }
  }
  moments_submit();
}
