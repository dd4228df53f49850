#version 460
// Reads lines. Sorts their crossings, which undoes the order of the appends, chooses each line's
// rule, and counts the lines that show a fault in the mesh. An invocation handles one line, in at
// most 2,000 loop iterations.
#include "shaders/kernels/voxelize/lines.glsl"

void main() {
  if (gl_GlobalInvocationID.x >= parameters.count) {
    return;
  }
  uint start = gl_GlobalInvocationID.x * LINE_WORDS;
  uint found = lines[start];
  uint count = min(found, LINE_CAPACITY);
  int winding = int(lines[start + LINE_SPILLED_WINDING]);
  for (uint i = 1; i <= count; i++) {
    uint crossing = lines[start + i];
    winding = winding_after(winding, crossing, RULE_WINDING);
    uint at = i;
    for (; at > 1 && lines[start + at - 1] > crossing; at--) {
      lines[start + at] = lines[start + at - 1];
    }
    lines[start + at] = crossing;
  }
  bool odd = (found & 1u) != 0;
  uint rule = odd ? RULE_UNKNOWN : (winding == 0 ? RULE_WINDING : RULE_PARITY);
  lines[start] = rule << 16 | (count < found ? LINE_HAS_SPILLED : 0) | count;
  if (winding != 0) {
    atomicAdd(totals.unbalanced_lines, 1);
  }
  if (odd) {
    atomicAdd(totals.holes, 1);
  }
}
