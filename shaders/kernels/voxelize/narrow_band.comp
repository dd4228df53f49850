#version 460
// Reads triangles. For each voxel within BAND of a triangle, keeps the nearest point of the mesh by
// atomicMin. A workgroup handles one triangle, and its invocations share out the columns of voxels
// along the axis nearest to the triangle's normal: at most 273 columns each, with 7 voxels in a
// column.
#include "shaders/kernels/voxelize/voxel_grid.glsl"

// A nearest point is sharp when the direction to it is over 30 degrees from the triangle's normal.
#define SHARP_COSINE 0.866

// Keeps the nearest point of an edge if it is nearer. `best.w` is 1 at either end of the edge.
void try_edge(vec3 from, vec3 to, inout vec4 best) {
  vec3 span = to - from;
  float t = -dot(from, span) / max(dot(span, span), 1e-20);
  vec3 point = from + span * clamp(t, 0, 1);
  if (dot(point, point) < dot(best.xyz, best.xyz)) {
    best = vec4(point, t <= 0 || t >= 1 ? 1 : 0);
  }
}

// The corners are measured from the voxel.
uint64_t nearest_of(vec3 a, vec3 b, vec3 c, vec3 normal) {
  vec4 best = vec4(1e3);
  try_edge(a, b, best);
  try_edge(b, c, best);
  try_edge(c, a, best);
  if (dot(cross(a, b - a), normal) > 0 && dot(cross(b, c - b), normal) > 0 &&
      dot(cross(c, a - c), normal) > 0) {
    best = vec4(normal * dot(a, normal), 0);
  }
  float size = length(best.xyz);
  bool sharp = size > 0.1 && abs(dot(best.xyz, normal)) < SHARP_COSINE * size;
  uint rank = sharp ? (best.w > 0 ? RANK_CORNER : RANK_EDGE) : RANK_FACE;
  return size <= BAND ? nearest_pack(best.xyz, rank) : NEAREST_NONE;
}

void main() {
  vec3 a = triangles[gl_WorkGroupID.x].corners[0];
  vec3 b = triangles[gl_WorkGroupID.x].corners[1];
  vec3 c = triangles[gl_WorkGroupID.x].corners[2];
  vec3 normal = v3_unit(cross(b - a, c - a));
  vec3 lean = abs(normal);
  uint axis = lean.x >= max(lean.y, lean.z) ? 0 : (lean.y >= lean.z ? 1 : 2);
  vec3 low = ceil(axis_last(min(a, min(b, c)), axis) - BAND);
  vec3 high = floor(axis_last(max(a, max(b, c)), axis) + BAND);
  ivec2 size = ivec2(high.xy - low.xy) + 1;
  int count = v3_max_component(lean) > 0.5 ? size.x * size.y : 0;

  vec3 tilt = axis_last(normal, axis);
  float reach = BAND / abs(tilt.z);
  for (int i = int(gl_LocalInvocationID.x); i < count; i += VOXEL_GROUP) {
    vec2 column = low.xy + vec2(i % size.x, i / size.x);
    float middle = (dot(normal, a) - dot(tilt.xy, column)) / tilt.z;
    float last = min(middle + reach, high.z);
    for (float depth = max(ceil(middle - reach), low.z); depth <= last; depth++) {
      vec3 voxel = axis_restored(vec3(column, depth), axis);
      uint64_t key = nearest_of(a - voxel, b - voxel, c - voxel, normal);
      uint index = voxel_index(ivec3(voxel));
      if (key != NEAREST_NONE) {
        atomicMin(nearest[index], key);
      }
    }
  }
}
