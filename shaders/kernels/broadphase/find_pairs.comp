#version 460
// Reads the hash grid. Writes the neighbours that each body owns a pair with, and unites their
// islands. Crowded cells are left to find_pairs_crowded.comp. An invocation handles one
// slot.
#include "shaders/kernels/common/page.glsl"

#include "shaders/kernels/broadphase/pair_search.glsl"
#include "shaders/kernels/common/subgroup.glsl"

// The most AABBs that one search visits itself. Further cells are deferred as crowded.
#define SEARCH_BUDGET 512u

// How far a search has come through the grids.
struct GridCursor {
  uint levels; // a bit for each grid that is left, including the current one
  ivec3 cell;  // relative to the first cell that the search needs in the current grid
  uint next;   // link in that cell's chain; 0 before the cell is opened
  uint budget;
};

uint world;
uint untested; // pairs that were skipped, in a world that is past its limit

void defer_cell(PairSearch search, int grid, uint64_t key, uint count) {
  uint chains = (count - 1) / CHAIN_LENGTH + 1;
  uint first = pool_allocate(POOL_SEARCHES, chains);
  KEEP_LOOP for (uint i = 0; first != POOL_NO_ROOM && i < chains; i++) {
    SEARCH_WORD(first + i, 0) = search.slot;
    SEARCH_WORD(first + i, 1) = floatBitsToUint(search.push_distance);
    SEARCH_WORD(first + i, 2) = grid;
    SEARCH_WORD(first + i, 3) = cells[cell_find(chain_key(key, i))].head;
  }
}

// Returns the head of the chain to walk, or 0. The choice goes by counts alone, so it does not
// depend on the order in which bodies entered the grid.
uint open_cell(PairSearch search, inout GridCursor cursor, int grid, ivec3 cell) {
  uint64_t key = cell_key(world, grid, cell);
  uint at = cell_find(key);
  uint count = cells[at].count;
  if (count <= min(min(CHAIN_LENGTH, cursor.budget), parameters.max_cell_bodies)) {
    cursor.budget -= count;
    return cells[at].head;
  }
  if (count <= parameters.max_cell_bodies) {
    defer_cell(search, grid, key, count);
  } else if (search.push_distance == 0) {
    untested += grid == grid_for_aabb(search.aabb) ? count / 2 : count;
  }
  return 0;
}

// Continues until the shortlist is full or no grid is left. A grid needs at most 7 cells along each
// axis.
void fill_shortlist(inout PairSearch search, inout GridCursor cursor) {
  KEEP_LOOP while (cursor.levels != 0 && search.shortlist_count < SHORTLIST_LENGTH) {
    int grid = findLSB(cursor.levels);
    int inflation = search_inflation(search, grid);
    ivec3 largest = ivec3(counters.grid_level_sizes[grid][0], counters.grid_level_sizes[grid][1],
                          counters.grid_level_sizes[grid][2]);
    ivec3 first = (ivec_of(search.aabb.low) - inflation - largest) >> grid;
    ivec3 last = ((ivec_of(search.aabb.high) + inflation) >> grid) - first;
    ivec3 cell = cursor.cell;
    KEEP_LOOP while (cell.z <= last.z && search.shortlist_count < SHORTLIST_LENGTH) {
      if (cursor.next == 0) {
        cursor.next = open_cell(search, cursor, grid, first + cell);
      }
      cursor.next = search_walk_chain(search, grid, cursor.next);
      if (cursor.next == 0) {
        cell.x = cell.x < last.x ? cell.x + 1 : 0;
        cell.y = cell.x != 0 ? cell.y : (cell.y < last.y ? cell.y + 1 : 0);
        cell.z += int(cell.xy == ivec2(0));
      }
    }
    cursor.cell = cell.z <= last.z ? cell : ivec3(0);
    cursor.levels &= cell.z <= last.z ? ~0u : cursor.levels - 1;
  }
}

// Allocates `count` entries of the neighbour pool, and returns the first or POOL_NO_ROOM. One
// invocation allocates for its whole subgroup, so this needs uniform control flow.
uint reserve_neighbours(uint count) {
  uint before = subgroupExclusiveAdd(count);
  uint total = subgroupAdd(count);
  uint first = POOL_NO_ROOM;
  if (subgroupElect() && total > 0) {
    first = pool_allocate(POOL_NEIGHBOURS, total);
  }
  first = subgroupBroadcastFirst(first);
  return first != POOL_NO_ROOM ? first + before : POOL_NO_ROOM;
}

// The last round that some invocation of the workgroup needs.
shared uint last_round;

// Whether any invocation of the workgroup needs this round.
bool workgroup_needs_round(uint round, bool needs_it) {
  barrier();
  if (needs_it) {
    atomicMax(last_round, round);
  }
  barrier();
  return last_round == round;
}

void main() {
  Page page = pages[page_number()];
  uint slot = page_slot(page);
  world = page.world;
  if (gl_LocalInvocationID.x == 0) {
    last_round = 0;
  }
  PairSearch search = PairSearch(slot, swept_aabbs[slot], 0, 0);
  int own_grid = grid_for_aabb(search.aabb);
  bool searches = slot_has_flag(slot, TICK_LIVE) && !filter_rejects_all(search.aabb.filter_bits);
  uint levels = searches ? counters.grid_levels >> own_grid << own_grid : 0;
  GridCursor cursor = GridCursor(levels, ivec3(0), 0, SEARCH_BUDGET);
  float fastest = 0;
  untested = 0;
  KEEP_LOOP for (uint round = 1; workgroup_needs_round(round, cursor.levels != 0); round++) {
    bool is_searching = cursor.levels != 0;
    if (is_searching) {
      fill_shortlist(search, cursor);
      fastest = max(fastest, search_filter_shortlist(search));
    }
    search_emit_neighbours(search, reserve_neighbours(search.shortlist_count));
    float push_distance = max(fastest, search.aabb.joint_pull);
    if (is_searching && cursor.levels == 0 && search.push_distance == 0 &&
        search.aabb.rank >= RANK_DYNAMIC &&
        is_rammed(body_properties[slot].reach.extent, push_distance)) {
      search.push_distance = push_distance;
      atomicMax(tick_states[slot].push_distance, floatBitsToUint(fastest));
      cursor = GridCursor(levels, ivec3(0), 0, SEARCH_BUDGET);
    }
  }
  if (untested > 0) {
    atomicAdd(counters.dropped_pairs, uint64_t(untested));
  }
}
