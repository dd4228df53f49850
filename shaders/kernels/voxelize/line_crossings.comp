#version 460
// Reads triangles. Appends a crossing to each line that passes through a triangle. A workgroup
// handles one triangle and one family of lines, and its invocations share out the lines within the
// triangle's bounds: at most 1,024 each.
#include "shaders/kernels/voxelize/lines.glsl"

int64_t twice_area(ivec2 a, ivec2 b, ivec2 c) {
  return int64_t(b.x - a.x) * (c.y - a.y) - int64_t(b.y - a.y) * (c.x - a.x);
}

// A line exactly on an edge counts as moved a little to one side, the same for every triangle.
bool is_left(int64_t area, ivec2 from, ivec2 to) {
  return area != 0 ? area > 0 : (to.y != from.y ? to.y < from.y : to.x > from.x);
}

void main() {
  uint number = gl_WorkGroupID.y;
  LineFamily family = family_of(number);
  ivec2 at[3];
  vec3 depths;
  [[unroll]] for (int i = 0; i < 3; i++) {
    vec3 corner = axis_last(triangles[gl_WorkGroupID.x].corners[i], family.axis);
    precise vec2 across = (corner.xy - family.low) * (ACROSS_ONE / family.spacing);
    at[i] = ivec2(round(across));
    depths[i] = corner.z;
  }
  int64_t area = twice_area(at[0], at[1], at[2]);
  ivec2 first = max(min(at[0], min(at[1], at[2])) / ACROSS_ONE, 0);
  ivec2 last = min(max(at[0], max(at[1], at[2])) / ACROSS_ONE, family.count - 1);
  ivec2 size = max(last - first + 1, 0);
  int count = area != 0 ? size.x * size.y : 0;

  for (int i = int(gl_LocalInvocationID.x); i < count; i += VOXEL_GROUP) {
    ivec2 line = first + ivec2(i % size.x, i / size.x);
    ivec2 position = line_position(number, line);
    i64vec3 weights =
        i64vec3(twice_area(at[1], at[2], position), twice_area(at[2], at[0], position),
                twice_area(at[0], at[1], position));
    bool facing = area > 0;
    if (is_left(weights.x, at[1], at[2]) == facing && is_left(weights.y, at[2], at[0]) == facing &&
        is_left(weights.z, at[0], at[1]) == facing) {
      float depth = depths.x + dot(vec2(weights.yz), depths.yz - depths.x) / float(area);
      uint start = line_start(family, line);
      uint before = atomicAdd(lines[start], 1);
      uint crossing = uint(depth * DEPTH_ONE) << 1 | uint(facing);
      if (before < LINE_CAPACITY) {
        lines[start + 1 + before] = crossing;
      } else {
        atomicAdd(lines[start + LINE_SPILLED_WINDING], uint(crossing_winding(crossing)));
        if (number != FAMILY_MASS) {
          spill_add(number, line, crossing);
        }
      }
    }
  }
}
