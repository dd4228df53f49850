#version 460
// Reads the bins of the pairs that were split into parts. Reduces them and writes the pairs'
// manifold points. The workgroup of a pair's first part handles the pair.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/narrowphase/narrow_phase.glsl"
#include "shaders/kernels/common/list.glsl"

#include "shaders/kernels/narrowphase/probe.glsl"
#include "shaders/kernels/narrowphase/manifold_reduction.glsl"

#include "shaders/kernels/narrowphase/pair_splitting.glsl"

void main() {
  if (group_part() >= part_count()) {
    return;
  }
  JobPart part = part_read(group_part());
  if ((part.kind != PART_OF_TERRAIN && part.kind != PART_OF_LEVEL) || part.number != 0) {
    return;
  }
  uint slot = pairs[part.subject].a;
  reduction_begin(slot, pairs[part.subject].b);
  barrier();
  KEEP_LOOP for (uint bin = lane(); bin < BIN_COUNT; bin += ITEM_GROUP) {
    reduction_add(bin_candidate(part, bin));
  }
  reduction_finish(part, true, pair_instance(part.subject, 0).swept);
}
