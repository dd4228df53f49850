// Lines through the mesh, and what their crossings say is inside it.
//
// A crossing is its depth in fixed point, above a bit for the way that its triangle faces. Until
// the lines are sorted a header is the count of crossings; afterwards it also has the line's rule.
//
// Crossings past a line's capacity spill. Only their sum of windings is kept: for the whole line in
// its last word, and for each voxel on it in the seeds, which have no other use yet.
#include "shaders/kernels/voxelize/voxel_grid.glsl"

#define DEPTH_BITS 22
#define DEPTH_ONE float(1 << DEPTH_BITS)
#define LINE_CAPACITY (LINE_WORDS - 2)
#define LINE_SPILLED_WINDING (LINE_WORDS - 1)
#define LINE_HAS_SPILLED 0x8000u
// Positions across a family are in fixed point, so that neighbouring triangles never both miss a
// line.
#define ACROSS_ONE 4096

// The line enters the mesh as often as it leaves. Inside is where the winding number is not 0,
// which unites overlapping parts.
#define RULE_WINDING 0u
// The windings do not cancel, but the count of crossings is even. Inside is between the two
// crossings of a pair.
#define RULE_PARITY 1u
// The line goes through a hole.
#define RULE_UNKNOWN 2u

struct LineFamily {
  uint axis;
  ivec2 count;
  vec2 low; // across, in voxels
  vec2 spacing;
  uint first;
};

LineFamily family_of(uint number) {
  const uint mass_lines = MASS_LINES_ACROSS * MASS_LINES_ACROSS;
  if (number == FAMILY_MASS) {
    uint axis = parameters.grid.mass_axis;
    return LineFamily(axis, ivec2(MASS_LINES_ACROSS), axis_last(parameters.grid.low, axis).xy,
                      axis_last(parameters.grid.span, axis).xy / MASS_LINES_ACROSS, 0);
  }
  ivec3 size = grid_size();
  uint before = (number > 0 ? size.y * size.z : 0) + (number > 1 ? size.z * size.x : 0);
  return LineFamily(number, ivec2(axis_last(size, number).xy), vec2(-0.5), vec2(1),
                    mass_lines + before);
}

// The lines of FAMILY_MASS are staggered by the golden ratio. A thin wall that runs along a row of
// lines is then hit in proportion to its thickness, and not by all of the lines or by none.
ivec2 line_position(uint number, ivec2 line) {
  return line * ACROSS_ONE +
         (number == FAMILY_MASS ? (line.yx * 2531 + 1267) % ACROSS_ONE : ivec2(ACROSS_ONE / 2));
}

uint line_start(LineFamily family, ivec2 line) {
  return (family.first + line.y * family.count.x + line.x) * LINE_WORDS;
}

uint line_rule(uint header) { return header >> 16; }
uint line_count(uint header) { return header & LINE_HAS_SPILLED - 1; }
bool line_has_spilled(uint header) { return (header & LINE_HAS_SPILLED) != 0; }
float crossing_depth(uint crossing) { return float(crossing >> 1) / DEPTH_ONE; }

int crossing_winding(uint crossing) { return int(crossing & 1u) * 2 - 1; }

// The first voxel of the line that is past the crossing.
int crossing_voxel(uint crossing) { return int(crossing >> 1 + DEPTH_BITS) + 1; }

// A voxel's first word has the spilled windings along x and y, 16 bits each, and its second has z.
uint spill_word(uint axis, ivec2 line, int depth) {
  return axis / 2 * voxel_count() + voxel_index(ivec3(axis_restored(vec3(line, depth), axis)));
}

void spill_add(uint axis, ivec2 line, uint crossing) {
  atomicAdd(seeds[spill_word(axis, line, crossing_voxel(crossing))],
            uint(crossing_winding(crossing)) << axis % 2 * 16);
}

int spill_read(uint axis, ivec2 line, int depth) {
  int both = int(seeds[spill_word(axis, line, depth)]);
  int low = bitfieldExtract(both, 0, 16);
  return axis == 1 ? both - low >> 16 : low;
}

// Passes one crossing. The line is inside the mesh while the result is not 0.
int winding_after(int winding, uint crossing, uint rule) {
  return rule == RULE_PARITY ? winding ^ 1 : winding + crossing_winding(crossing);
}
