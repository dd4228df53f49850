#version 460
// Reads the crossings. Writes which triggers each body is in. If some crossings did not fit, it
// writes nothing, so that the host can sweep again. An invocation handles one crossing.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/common/list.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  uint count = counters.crossings.count;
  FOR_GRID_STRIDE(at, count <= MAX_CROSSINGS ? count : 0) {
    // A body enters and leaves a trigger alternately, so each crossing flips a bit, in any order.
    uint number = report_header.crossings[at].trigger_number;
    atomicXor(extras[report_header.crossings[at].slot].inside[number / 32], 1u << number % 32);
  }
}
