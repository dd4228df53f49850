// The leaves of a level's BVH that a workgroup tests one body against. They are kept in shared
// memory. There are few of them, which bounds every loop over the level's triangles.
//
// Nodes are in depth-first order, and a traversal can start at any node. So a pair that is near too
// many leaves is split into runs of consecutive nodes.

#define RUN_NODES 64u
#define RUN_MAX_PARTS 4u
// While listing runs, an invocation may visit this many nodes for each run that is assigned to it.
#define VISITS_PER_RUN 24u

shared LevelNode leaves[RUN_NODES];
shared uint leaf_words[2]; // a bit for each entry of `leaves` that is in use
shared uint runs_by_lane[ITEM_GROUP];

uint64_t leaf_bits() { return packUint2x32(uvec2(leaf_words[0], leaf_words[1])); }

#include "shaders/kernels/levels/listed_leaves.glsl"

// Lists the leaves that the sweep overlaps. Returns false if there are over `max_leaves`, which is
// at most 32, or if the traversal gives up. All invocations traverse together. A barrier must come
// before the leaves are read.
bool leaves_list_all(Level level, SweepVolume sweep, float radius, uint max_leaves) {
  uint count;
  bool is_whole = leaves_walk(level, sweep, radius, max_leaves, lane(), count);
  if (lane() < 2) {
    leaf_words[lane()] = lane() == 0 ? uint((1ul << count) - 1) : 0;
  }
  return is_whole;
}

// Lists the leaves of one run that the sweep overlaps.
void leaves_list_run(Level level, SweepVolume sweep, float radius, uint run) {
  if (lane() < 2) {
    leaf_words[lane()] = 0;
  }
  barrier();
  KEEP_LOOP for (uint i = lane(); i < min(RUN_NODES, level.node_count - run * RUN_NODES);
                 i += ITEM_GROUP) {
    LevelNode node = level_node(level, run * RUN_NODES + i);
    if ((node.content & NODE_COUNT_MASK) != 0 && rounded_sweep_overlaps_node(sweep, radius, node)) {
      leaves[i] = node;
      atomicOr(leaf_words[i / 32], 1u << i % 32);
    }
  }
}

// Counts the runs that the sweep may overlap, among the runs whose number modulo ITEM_GROUP is this
// invocation's index. Unless `first` is POOL_NO_ROOM, also writes `parts_per_run` parts for each
// such run, from part.number on.
//
// An invocation that has used up its visits accepts its remaining runs untested. A level in
// lavapipe's 128 MiB has under 2.2 million nodes, so this takes under 27,000 loop iterations there.
uint leaves_walk_runs(Level level, SweepVolume sweep, float radius, JobPart part,
                      uint parts_per_run, uint first) {
  uint count = 0;
  uint at = 0;
  KEEP_LOOP for (uint visits = 0;; visits++) {
    uint run = at / RUN_NODES + (lane() - at / RUN_NODES) % ITEM_GROUP;
    if (max(at, run * RUN_NODES) >= level.node_count) {
      break;
    }
    LevelNode node = level_node(level, at);
    bool overlaps = node.skip > run * RUN_NODES && rounded_sweep_overlaps_node(sweep, radius, node);
    bool is_late = visits > WHOLE_PAIR_MAX_VISITS + VISITS_PER_RUN * (run / ITEM_GROUP);
    bool takes = is_late || (overlaps && at >= run * RUN_NODES);
    at = takes ? (run + 1) * RUN_NODES : (overlaps ? at + 1 : node.skip);
    UNROLL for (uint batch = 0; batch < RUN_MAX_PARTS; batch++) {
      if (takes && first != POOL_NO_ROOM && batch < parts_per_run) {
        part.range = ivec4(run, batch, 0, 0);
        part_write(first + part.number, part);
        part.number++;
      }
    }
    count += uint(takes);
  }
  return count;
}

// Splits a pair into `parts_per_run` parts for every run that the sweep may overlap. A part's
// `range` is its run, and its number among that run's parts.
void leaves_split(Level level, SweepVolume sweep, float radius, JobPart part, uint parts_per_run,
                  uint kernel_words) {
  // The first pass counts and the second writes. They share one call, so they round alike and agree
  // on every node.
  uint first = POOL_NO_ROOM;
  KEEP_LOOP for (uint pass = 0; pass == 0 || (pass == 1 && first != POOL_NO_ROOM); pass++) {
    uint runs = leaves_walk_runs(level, sweep, radius, part, parts_per_run, first);
    if (pass == 0) {
      runs_by_lane[lane()] = runs;
      barrier();
      uint count = 0;
      KEEP_LOOP for (uint other = 0; other < ITEM_GROUP; other++) {
        part.number = other == lane() ? count : part.number;
        count += parts_per_run * runs_by_lane[other];
      }
      first = pair_split(part, count, kernel_words);
    }
  }
}
