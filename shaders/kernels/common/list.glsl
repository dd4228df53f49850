// Lists of work, which one kernel appends to and a later one is dispatched over. Their order varies
// from run to run, and nothing depends on it.

// Reserves `items` entries of a list and sets `at` to the index of the first. Grows the list's
// indirect dispatch to match, for workgroups that take `per_group` items each.
#define LIST_RESERVE(header, per_group, at, items)                                                 \
  at = atomicAdd(header.count, items);                                                             \
  if ((at + (per_group) - 1) % (per_group) + (items) >= (per_group)) {                             \
    atomicMax(header.groups[0], min((at + (items) - 1) / (per_group) + 1, MAX_GROUPS));            \
  }

// A grid-stride loop: shares out `count` items among the invocations of a dispatch.
#define FOR_GRID_STRIDE(at, count)                                                                 \
  KEEP_LOOP for (uint at = gl_GlobalInvocationID.x, end_of_##at = (count); at < end_of_##at;       \
                 at += gl_NumWorkGroups.x * gl_WorkGroupSize.x)

#define FOR_LISTED(at, list) FOR_GRID_STRIDE(at, counters.lists[list].count)

// Gives each item to a whole workgroup.
#define FOR_LISTED_PER_GROUP(at, list)                                                             \
  KEEP_LOOP for (uint at = gl_WorkGroupID.x; at < counters.lists[list].count; at += MAX_GROUPS)

uint items_per_group(uint list) {
  if (list == LIST_SAMPLE_NEAR) {
    return LIST_GROUP / HOVER_SAMPLE_POINTS;
  }
  if (list == LIST_ROUGH) {
    return LIST_GROUP / ROUGH_LANES;
  }
  if (list == LIST_LEVELS) {
    return LIST_GROUP / MAX_WHEELS;
  }
  return list == LIST_PROBED || list == LIST_TERRAIN_PROBED || list == LIST_LEVELS_NEAR ||
                 list == LIST_TURNING || list == LIST_COMPOUNDS
             ? 1
             : LIST_GROUP;
}

uint list_append(uint list, uint item) {
  uint at;
  LIST_RESERVE(counters.lists[list], items_per_group(list), at, 1)
  lists[list_start(list) + at] = item;
  return at;
}

// Most ticks leave out the kernels that go with a seldom used pool. If this one does, it runs again
// with them.
void request_kernels(uint pool_id) {
  if (counters.pools[pool_id].count == 0) {
    atomicMax(counters.pools[pool_id].count, 1);
  }
  if (parameters.pool_sizes[pool_id] == 0) {
    atomicOr(counters.overflowed, 1u << pool_id);
  }
}
