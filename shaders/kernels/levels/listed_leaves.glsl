// Goes through a list of a level's BVH leaves. The kernel declares the array `leaves`, and
// leaf_bits(), which has a bit for each entry that is in use.

// A traversal that visits more nodes than this gives up.
#define WHOLE_PAIR_MAX_VISITS 512u

uint lowest_bit(uint64_t bits) {
  uvec2 halves = unpackUint2x32(bits);
  return halves.x != 0 ? findLSB(halves.x) : 32 + max(findLSB(halves.y), 0);
}

// The AABB of all the listed leaves, as a node.
LevelNode leaves_aabb() {
  LevelNode aabb = LevelNode(vec3(1e9), vec3(-1e9), 0, 0);
  KEEP_LOOP for (uint64_t left = leaf_bits(); left != 0; left &= left - 1) {
    aabb.low = min(aabb.low, leaves[lowest_bit(left)].low);
    aabb.high = max(aabb.high, leaves[lowest_bit(left)].high);
  }
  return aabb;
}

// Returns the next triangle of the leaves in `bits`. `taken` counts the triangles already taken
// from the first of those leaves, and starts at 0.
uint leaves_next_triangle(inout uint64_t bits, inout uint taken) {
  uint content = leaves[lowest_bit(bits)].content;
  uint triangle = (content >> NODE_FIRST_SHIFT) + taken++;
  if (taken >= (content & NODE_COUNT_MASK)) {
    bits &= bits - 1;
    taken = 0;
  }
  return triangle;
}

// Lists the leaves that the sweep overlaps, and counts them. Returns false if there are over
// `max_leaves`, or if the traversal gives up. This invocation writes only entry `own`, or all
// entries if that is EVERY_LEAF.
#define EVERY_LEAF 0xffffffffu
bool leaves_walk(Level level, SweepVolume sweep, float radius, uint max_leaves, uint own,
                 out uint count) {
  count = 0;
  uint at = 0;
  KEEP_LOOP for (uint visits = 0;
                 at < level.node_count && count <= max_leaves && visits < WHOLE_PAIR_MAX_VISITS;
                 visits++) {
    LevelNode node = level_node(level, at);
    bool overlaps = rounded_sweep_overlaps_node(sweep, radius, node);
    bool is_listed = overlaps && (node.content & NODE_COUNT_MASK) != 0;
    at = overlaps ? at + 1 : node.skip;
    if (is_listed && (own == EVERY_LEAF ? count < max_leaves : count == own)) {
      leaves[count] = node;
    }
    count += uint(is_listed);
  }
  return at >= level.node_count && count <= max_leaves;
}
