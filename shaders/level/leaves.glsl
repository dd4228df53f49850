// The leaves of a level's tree that a team tests one body against. They are kept in shared memory,
// and there are few of them, which bounds every loop over the level's triangles.
//
// Nodes are in depth-first order, and a walk can start at any of them. So a pair that is near too
// many leaves is split into runs of consecutive nodes.

#define RUN_NODES 64u
#define RUN_MOST_PARTS 4u
// A walk that looks at more nodes than this is given up, and its pair is split.
#define WHOLE_MOST_VISITS 512u
// While it lists runs, an invocation looks at this many nodes for each run that is its to judge.
#define VISITS_PER_RUN 24u

shared LevelNode leaves[RUN_NODES];
shared uint leaf_words[2]; // a bit for each entry of `leaves` that is in use
shared uint runs_by_lane[TEAM_SIZE];

uint64_t leaf_bits() { return packUint2x32(uvec2(leaf_words[0], leaf_words[1])); }

uint lowest_bit(uint64_t bits) {
  uvec2 halves = unpackUint2x32(bits);
  return halves.x != 0 ? findLSB(halves.x) : 32 + max(findLSB(halves.y), 0);
}

// A node around all the leaves.
LevelNode leaves_bound() {
  LevelNode bound = LevelNode(vec3(1e9), vec3(-1e9), 0, 0);
  KEEP_LOOP for (uint64_t left = leaf_bits(); left != 0; left &= left - 1) {
    bound.low = min(bound.low, leaves[lowest_bit(left)].low);
    bound.high = max(bound.high, leaves[lowest_bit(left)].high);
  }
  return bound;
}

// Takes the next triangle of the leaves in `bits`. `taken` counts those of the first, from 0.
uint leaves_next_triangle(inout uint64_t bits, inout uint taken) {
  uint content = leaves[lowest_bit(bits)].content;
  uint triangle = (content >> NODE_FIRST_SHIFT) + taken++;
  if (taken >= (content & NODE_COUNT_MASK)) {
    bits &= bits - 1;
    taken = 0;
  }
  return triangle;
}

// Lists the leaves that the passage meets, unless they are over `most`, which is at most 32. All
// invocations walk together. A barrier must come before they are read.
bool leaves_list_all(Level level, Passage passage, float radius, uint most) {
  uint count = 0;
  uint at = 0;
  KEEP_LOOP for (uint visits = 0;
                 at < level.node_count && count <= most && visits < WHOLE_MOST_VISITS; visits++) {
    LevelNode node = level_node(level, at);
    bool meets = rounded_passage_meets_node(passage, radius, node);
    at = meets ? at + 1 : node.skip;
    if (meets && (node.content & NODE_COUNT_MASK) != 0 && count++ == lane()) {
      leaves[lane()] = node;
    }
  }
  if (lane() < 2) {
    leaf_words[lane()] = lane() == 0 ? uint((1ul << count) - 1) : 0;
  }
  return at >= level.node_count && count <= most;
}

// The same for the leaves of one run.
void leaves_list_run(Level level, Passage passage, float radius, uint run) {
  if (lane() < 2) {
    leaf_words[lane()] = 0;
  }
  barrier();
  KEEP_LOOP for (uint i = lane(); i < min(RUN_NODES, level.node_count - run * RUN_NODES);
                 i += TEAM_SIZE) {
    LevelNode node = level_node(level, run * RUN_NODES + i);
    if ((node.content & NODE_COUNT_MASK) != 0 &&
        rounded_passage_meets_node(passage, radius, node)) {
      leaves[i] = node;
      atomicOr(leaf_words[i / 32], 1u << i % 32);
    }
  }
}

// Counts the runs that the passage may meet, of those whose number is the lane's modulo TEAM_SIZE.
// With a `first` other than NO_ROOM it also writes `each` parts for every one, from part.number on.
//
// An invocation that has used up its visits takes its runs unseen. A level in lavapipe's 128 MiB
// has under 2.2 million nodes, so this takes under 27,000 rounds there.
uint leaves_walk_runs(Level level, Passage passage, float radius, Part part, uint each,
                      uint first) {
  uint count = 0;
  uint at = 0;
  KEEP_LOOP for (uint visits = 0;; visits++) {
    uint run = at / RUN_NODES + (lane() - at / RUN_NODES) % TEAM_SIZE;
    if (max(at, run * RUN_NODES) >= level.node_count) {
      break;
    }
    LevelNode node = level_node(level, at);
    bool meets = node.skip > run * RUN_NODES && rounded_passage_meets_node(passage, radius, node);
    bool is_late = visits > WHOLE_MOST_VISITS + VISITS_PER_RUN * (run / TEAM_SIZE);
    bool takes = is_late || (meets && at >= run * RUN_NODES);
    at = takes ? (run + 1) * RUN_NODES : (meets ? at + 1 : node.skip);
    UNROLL for (uint batch = 0; batch < RUN_MOST_PARTS; batch++) {
      if (takes && first != NO_ROOM && batch < each) {
        part.share = ivec4(run, batch, 0, 0);
        part_write(first + part.number, part);
        part.number++;
      }
    }
    count += uint(takes);
  }
  return count;
}

// Splits a pair into `each` parts for every run that its passage may meet. A part's share is its
// run, and its number among those `each`.
void leaves_split(Level level, Passage passage, float radius, Part part, uint each,
                  uint own_words) {
  // The first pass counts and the second writes. As one piece of code they judge each node alike.
  uint first = NO_ROOM;
  KEEP_LOOP for (uint pass = 0; pass == 0 || (pass == 1 && first != NO_ROOM); pass++) {
    uint runs = leaves_walk_runs(level, passage, radius, part, each, first);
    if (pass == 0) {
      runs_by_lane[lane()] = runs;
      barrier();
      uint count = 0;
      KEEP_LOOP for (uint other = 0; other < TEAM_SIZE; other++) {
        part.number = other == lane() ? count : part.number;
        count += each * runs_by_lane[other];
      }
      first = team_split(part, count, own_words);
    }
  }
}
