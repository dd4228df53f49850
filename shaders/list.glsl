// Lists of work, which one kernel appends to and a later one is dispatched over. Their order varies
// from run to run, and nothing depends on it.

// Counts more items, of which a workgroup takes `each`, and sets `at` to the place of the first.
#define LISTING_GROW(listing, each, at, items)                                                     \
  at = atomicAdd(listing.count, items);                                                            \
  if ((at + (each) - 1) % (each) + (items) >= (each)) {                                            \
    atomicMax(listing.groups[0], min((at + (items) - 1) / (each) + 1, MAX_GROUPS));                \
  }

// Shares out `count` items among the invocations of a dispatch.
#define FOR_SHARE(at, count)                                                                       \
  KEEP_LOOP for (uint at = gl_GlobalInvocationID.x, end_of_##at = (count); at < end_of_##at;       \
                 at += gl_NumWorkGroups.x * gl_WorkGroupSize.x)

#define FOR_LISTED(at, list) FOR_SHARE(at, counters.lists[list].count)

// Gives each item to a whole workgroup.
#define FOR_TEAM(at, list)                                                                         \
  KEEP_LOOP for (uint at = gl_WorkGroupID.x; at < counters.lists[list].count; at += MAX_GROUPS)

uint items_per_group(uint list) {
  if (list == LIST_SENSE_NEAR) {
    return LIST_GROUP / SENSE_POINTS;
  }
  if (list == LIST_ROUGH) {
    return LIST_GROUP / ROUGH_LANES;
  }
  if (list == LIST_LEVELS) {
    return LIST_GROUP / MAX_WHEELS;
  }
  return list == LIST_PROBED || list == LIST_GROUNDED || list == LIST_LEVELLED ? 1 : LIST_GROUP;
}

uint list_append(uint list, uint item) {
  uint at;
  LISTING_GROW(counters.lists[list], items_per_group(list), at, 1)
  lists[list_start(list) + at] = item;
  return at;
}
