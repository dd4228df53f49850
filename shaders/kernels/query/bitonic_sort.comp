#version 460
// Sorts records in place, from `parameters.first`, with Batcher's bitonic network. Their count is a
// power of two. Stage s compares records whose indices differ in bit s - 1, then in each lower bit.
//
// A workgroup handles the records whose indices differ only in a window of SORT_SHIFT bits. It goes
// through the bits of stage `parameters.stage` that are in the window and under `parameters.count`.
// With a count of 0 it goes through all stages up to `parameters.stage`.
#include "shaders/kernels/query/query.glsl"

#define SORT_GROUP 256u

layout(local_size_x = SORT_GROUP) in;

shared uvec4 group_records[1u << SORT_SHIFT];

bool comes_before(uvec4 a, uvec4 b) {
  return a.x != b.x ? a.x < b.x : (a.y != b.y ? a.y < b.y : a.z < b.z);
}

void main() {
  bool starts = parameters.count == 0;
  uint size = 1u << min(parameters.stage, SORT_SHIFT);
  uint window = max(parameters.count, SORT_SHIFT) - SORT_SHIFT;
  uint under = group_number() & ((1u << window) - 1);
  uint first = (group_number() - under) << SORT_SHIFT | under;
  KEEP_LOOP for (uint i = gl_LocalInvocationID.x; i < size; i += SORT_GROUP) {
    group_records[i] = records[parameters.first + first + (i << window)];
  }
  uint stage = starts ? 1 : parameters.stage;
  uint top = starts ? 1 : parameters.count - window;
  KEEP_LOOP while (stage <= parameters.stage) {
    uint apart = 1u << --top;
    barrier();
    KEEP_LOOP for (uint i = gl_LocalInvocationID.x; i < size / 2; i += SORT_GROUP) {
      uint at = 2 * i - (i & (apart - 1));
      bool rises = ((first + (at << window)) >> stage & 1u) == 0;
      uvec4 one = group_records[at];
      uvec4 other = group_records[at + apart];
      if (comes_before(other, one) == rises) {
        group_records[at] = other;
        group_records[at + apart] = one;
      }
    }
    if (top == 0) {
      top = ++stage;
    }
  }
  barrier();
  KEEP_LOOP for (uint i = gl_LocalInvocationID.x; i < size; i += SORT_GROUP) {
    records[parameters.first + first + (i << window)] = group_records[i];
  }
}
