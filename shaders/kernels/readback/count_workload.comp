#version 460
// Reads a tick's bodies and pairs. Adds up each world's workload. `first` and `count` are the
// stepped pages. There are few invocations, each with many slots and pairs. An invocation keeps its
// sums for as long as its items are of one world, so a large world takes few atomics.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/common/list.glsl"
#include "shaders/physics/shapes/shape.h"

layout(local_size_x = LIST_GROUP) in;

uint summed_world = 0;
uvec4 sums = uvec4(0);

void flush_sums() {
  if (sums != uvec4(0)) {
    atomicAdd(workloads[summed_world].pairs, sums.x);
    atomicAdd(workloads[summed_world].tests, sums.y);
    atomicAdd(workloads[summed_world].points, sums.z);
    atomicAdd(workloads[summed_world].awake, sums.w);
  }
  sums = uvec4(0);
}

void add_workload(uint world, uvec4 amounts) {
  if (world != summed_world) {
    flush_sums();
    summed_world = world;
  }
  sums += amounts;
}

uint narrow_phase_cost(uint slot) {
  return slot < SLOT_FIELDS
             ? shape_cost(body_properties[slot].shape_type, body_properties[slot].sdf)
             : 0;
}

void main() {
  if (counters.overflowed != 0) {
    return;
  }
  FOR_GRID_STRIDE(at, parameters.count * PAGE_SLOTS) {
    Page page = pages[parameters.first + at / PAGE_SLOTS];
    uint slot = page.first_slot + at % PAGE_SLOTS;
    uint flags = tick_states[slot].flags;
    if (body_headers[slot].generation != 0 && slot_is_dynamic(slot) && (flags & TICK_ASLEEP) == 0) {
      add_workload(page.world, uvec4(0, (flags & TICK_NEAR_GROUND) != 0, 0, 1));
    }
  }
  FOR_LISTED(at, LIST_PAIRS) {
    ContactPair pair = pairs[list_item(LIST_PAIRS, at)];
    add_workload(
        tick_states[pair.a].world,
        uvec4(1, 1 + narrow_phase_cost(pair.a) + narrow_phase_cost(pair.b), pair.point_count, 0));
  }
  flush_sums();
}
