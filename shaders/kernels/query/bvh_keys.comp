#version 460
// Reads a world's bodies. Writes the key by which each is sorted into the BVH. An invocation
// handles one leaf.
#include "shaders/kernels/query/query.glsl"

#include "shaders/kernels/query/bvh.glsl"

layout(local_size_x = QUERY_GROUP) in;

// The index of a cell along the Hilbert curve, by John Skilling's method.
uint64_t hilbert_index(uvec3 cell) {
  uint64_t digits = 0;
  KEEP_LOOP for (int bit = HILBERT_BITS - 1; bit >= 0; bit--) {
    uvec3 set = cell >> bit & 1u;
    uint lower = (1u << bit) - 1;
    digits = digits << 3 | set.x << 2 | set.y << 1 | set.z;
    UNROLL for (int axis = 0; axis < 3; axis++) {
      uint swapped = set[axis] != 0 ? 0 : (cell.x ^ cell[axis]) & lower;
      cell[axis] ^= swapped;
      cell.x ^= set[axis] != 0 ? lower : swapped;
    }
  }
  // Those digits are a Gray code.
  UNROLL for (int shift = 1; shift < 64; shift *= 2) { digits ^= digits >> shift; }
  return digits;
}

void main() {
  uint at = item_number();
  if (at >= leaf_count()) {
    return;
  }
  uvec4 key = uvec4(~0u);
  if (at / PAGE_SLOTS < query.page_count) {
    uvec4 page = records[FIRST_KEY + RECORDS_PER_LEAF * leaf_count() + at / PAGE_SLOTS];
    uint slot = page.x + at % PAGE_SLOTS;
    if (body_headers[slot].generation != 0) {
      Position position = bodies[slot].position;
      vec3 inside = position_difference(position, Position(query.low, vec3(0))) * query.scale;
      uint64_t curve_index = hilbert_index(uvec3(clamp(inside, 0, (1 << HILBERT_BITS) - 1)));
      key = uvec4(curve_index >> 32, curve_index, page.y + at % PAGE_SLOTS, slot);
    }
  }
  records[FIRST_KEY + at] = key;
}
