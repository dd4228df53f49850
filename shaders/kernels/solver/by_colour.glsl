// The main function of the kernels that solve pairs colour by colour. Each first includes
// pair_order.glsl and defines solve_pair. The colours are shared out in one of three ways:
//
// - Many workgroups share one colour. `first` is that colour, and `count` is 1.
// - One workgroup takes several colours in turn, which `first` and `count` give.
// - On a device that may wait, one dispatch takes all colours. A workgroup takes a batch of one
//   colour, and solve_pair calls wait_for_earlier_pairs before it reads a velocity.
//
// The first two run the same code, so the choice, which depends on the other worlds too, cannot
// change a bit of the result.

layout(local_size_x_id = SIZE_CONTACTS) in;

// Sets pair_colour, and returns the place within that colour of a batch's first pair.
uint find_batch(uint batch) {
  uint first = batch * gl_WorkGroupSize.x;
  KEEP_LOOP for (uint left = counters.colours; left != 0;) {
    pair_colour = findLSB(left);
    uint count = counters.coloured[pair_colour].count;
    uint room = (count + gl_WorkGroupSize.x - 1) / gl_WorkGroupSize.x * gl_WorkGroupSize.x;
    left = first < room ? 0 : left & left - 1;
    first -= first < room ? 0 : room;
  }
  return first;
}

void solve_batches() {
  uint batches = counters.colour_batches.count;
  KEEP_LOOP for (uint turn = gl_WorkGroupID.x; turn < batches; turn += gl_NumWorkGroups.x) {
    uint batch;
    DRAW_BATCH(batch, DRAWN_BATCHES)
    uint at = find_batch(batch - parameters.first * batches) + gl_LocalInvocationID.x;
    if (at < counters.coloured[pair_colour].count) {
      uint pair_index = lists[counters.colour_starts[pair_colour] + at];
      ContactPair pair = pairs[pair_index];
      solve_pair(pair_index, pair, pair_colour == COLOUR_OVERFLOW);
      release_later_pairs(pair);
    }
  }
}

void solve_colours() {
  uint wanted = ~0u >> (COLOUR_COUNT - parameters.count) << parameters.first;
  KEEP_LOOP for (uint left = counters.colours & wanted; left != 0; left &= left - 1) {
    uint colour = findLSB(left);
    uint start = counters.colour_starts[colour];
    FOR_GRID_STRIDE(at, counters.coloured[colour].count) {
      uint pair_index = lists[start + at];
      solve_pair(pair_index, pairs[pair_index], colour == COLOUR_OVERFLOW);
    }
    if (bitCount(left) > 1) {
      groupMemoryBarrier();
      barrier();
    }
  }
}

void main() {
  if (device_may_wait != 0) {
    solve_batches();
  } else {
    solve_colours();
  }
}
