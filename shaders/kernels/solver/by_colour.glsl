// The main function of the kernels that solve pairs colour by colour. Each first defines
// solve_pair. `first` and `count` are the colours of a dispatch.
//
// Many workgroups share one colour, or one workgroup takes several colours in turn. Both run this
// same code, so the choice, which depends on the other worlds too, cannot change a bit of the
// result.

layout(local_size_x_id = SIZE_CONTACTS) in;

void main() {
  uint wanted = ~0u >> (COLOUR_COUNT - parameters.count) << parameters.first;
  KEEP_LOOP for (uint left = counters.colours & wanted; left != 0; left &= left - 1) {
    uint colour = findLSB(left);
    uint start = counters.colour_starts[colour];
    FOR_GRID_STRIDE(at, counters.coloured[colour].count) {
      solve_pair(lists[start + at], colour == COLOUR_OVERFLOW);
    }
    if (bitCount(left) > 1) {
      groupMemoryBarrier();
      barrier();
    }
  }
}
