#include "server/sim/tick/joint_islands.h"

#include <stdlib.h>

#include "server/sim/body.h"
#include "server/sim/joint.h"
#include "shaders/physics/records/counters.h"

enum { MAX_COLOURS = 2 * BODY_MAX_JOINTS };

// A union-find node: a moving body that has joints. `joint_count` and `island` are valid only at a
// root.
typedef struct IslandNode {
  uint64_t colours;
  uint32_t parent;
  uint32_t joint_count;
  uint32_t island; // The island's index plus 1, or 0 until it has one.
} IslandNode;

typedef struct JointSortItem {
  uint32_t word;
  uint32_t node;
  uint32_t key;
} JointSortItem;

typedef struct JointIsland {
  uint32_t first;
  uint32_t count;
  uint32_t colours;
} JointIsland;

static IslandNode *find_root(IslandNode *nodes, uint32_t index) {
  while (nodes[index].parent != index) {
    index = nodes[index].parent = nodes[nodes[index].parent].parent;
  }
  return &nodes[index];
}

// Returns the body's node. The world and static bodies connect no joints, so they get
// HASH_MAP_NONE.
static uint32_t find_node(const World *world, uint64_t body, HashMap *numbers, IslandNode *nodes) {
  if (body == 0 || body_record(world, body)->body_type != BODY_DYNAMIC) {
    return HASH_MAP_NONE;
  }
  uint32_t number = hash_map_get(numbers, body);
  if (number == HASH_MAP_NONE) {
    number = numbers->count;
    nodes[number] = (IslandNode){.parent = number};
    hash_map_put(numbers, body, number);
  }
  return number;
}

// Gives each joint the first colour that neither of its bodies has, and joins their nodes.
static void colour_joints(const Sim *sim, const World *world, JointSortItem *items,
                          IslandNode *nodes) {
  HashMap numbers = {0};
  for (uint32_t link = world->joints.first; link != 0; items++) {
    const JointEntry *joint = &sim->joints[joint_link_index(link)];
    uint32_t a = find_node(world, joint->bodies[0], &numbers, nodes);
    uint32_t b = find_node(world, joint->bodies[1], &numbers, nodes);
    a = a != HASH_MAP_NONE ? a : b;
    b = b != HASH_MAP_NONE ? b : a;
    uint32_t colour = (uint32_t)__builtin_ctzll(~(nodes[a].colours | nodes[b].colours));
    nodes[a].colours |= 1ULL << colour;
    nodes[b].colours |= 1ULL << colour;
    IslandNode *root = find_root(nodes, a);
    IslandNode *other_root = find_root(nodes, b);
    root->joint_count += 1 + (other_root != root ? other_root->joint_count : 0);
    other_root->parent = root->parent;
    *items = (JointSortItem){joint_link_index(link) | colour << JOINT_COLOUR_SHIFT, a, colour};
    link = joint->next[JOINT_WORLD_LIST];
  }
  hash_map_free(&numbers);
}

// A counting sort, which keeps the order of equal keys.
static void sort_items(const JointSortItem *from, JointSortItem *to, uint32_t count,
                       uint32_t key_end) {
  uint32_t *starts = memory_zeroed(key_end + 1, sizeof *starts);
  for (uint32_t i = 0; i < count; i++) {
    starts[from[i].key + 1]++;
  }
  for (uint32_t key = 1; key < key_end; key++) {
    starts[key] += starts[key - 1];
  }
  for (uint32_t i = 0; i < count; i++) {
    to[starts[from[i].key]++] = from[i];
  }
  free(starts);
}

// Small groups of connected joints share an island, so that its workgroup is full. Returns the
// number of islands.
static uint32_t assign_islands(JointIsland *islands, JointSortItem *items, uint32_t count,
                               IslandNode *nodes) {
  uint32_t island_count = 0;
  uint32_t assigned = 0;
  for (JointSortItem *item = items; item < items + count; item++) {
    IslandNode *root = find_root(nodes, item->node);
    if (root->island == 0) {
      if (island_count == 0 || islands[island_count - 1].count + root->joint_count > LIST_GROUP) {
        islands[island_count++] = (JointIsland){.first = assigned};
      }
      root->island = island_count;
      islands[island_count - 1].count += root->joint_count;
      assigned += root->joint_count;
    }
    islands[root->island - 1].colours = item->key + 1;
    item->key = root->island - 1;
  }
  return island_count;
}

static void rebuild(const Sim *sim, World *world) {
  JointIslands *islands = &world->joint_islands;
  uint32_t count = world->joints.indices.count;
  JointSortItem *items = memory_zeroed(2 * (size_t)count, sizeof *items);
  JointSortItem *by_colour = items + count;
  IslandNode *nodes = memory_zeroed(2 * (size_t)count, sizeof *nodes);
  islands->version = world->joints.version;
  islands->counts = (JointCounts){.count = count};
  islands->words.size = islands->islands.size = 0;
  colour_joints(sim, world, items, nodes);
  sort_items(items, by_colour, count, MAX_COLOURS);
  JointIsland *all = (JointIsland *)bytes_extend(&islands->islands, count * sizeof *all);
  uint32_t island_count = assign_islands(all, by_colour, count, nodes);
  sort_items(by_colour, items, count, island_count);
  for (uint32_t i = 0; i < island_count; i++) {
    ++*(all[i].count > SMALL_ISLAND_JOINTS ? &islands->counts.large_islands
                                           : &islands->counts.small_islands);
  }
  uint32_t *words = (uint32_t *)bytes_extend(&islands->words, count * sizeof *words);
  for (uint32_t i = 0; i < count; i++) {
    words[i] = items[i].word;
  }
  free(nodes);
  free(items);
}

static World *world_with_joints(const Sim *sim, uint32_t world_index, bool due_only) {
  World *world = sim->worlds[world_index];
  return world != NULL && (world->due || !due_only) && world->joints.first != 0 ? world : NULL;
}

static void write_words(Sim *sim, Range worlds, bool due_only, JointCounts total) {
  uint32_t *words = sim->tables->joint_words;
  JointIsland *small = (JointIsland *)(words + total.count);
  JointIsland *large = small + total.small_islands;
  uint32_t first = 0;
  for (uint32_t world_index = worlds.first; world_index < worlds.first + worlds.count;
       world_index++) {
    const World *world = world_with_joints(sim, world_index, due_only);
    if (world == NULL) {
      continue;
    }
    JointCounts counts = world->joint_islands.counts;
    memcpy(words + first, world->joint_islands.words.data, world->joint_islands.words.size);
    for (uint32_t i = 0; i < counts.small_islands + counts.large_islands; i++) {
      JointIsland island = ((const JointIsland *)world->joint_islands.islands.data)[i];
      island.first += first;
      *(island.count > SMALL_ISLAND_JOINTS ? large++ : small++) = island;
    }
    first += counts.count;
  }
  gpu_mark_dirty(sim->gpu, GPU_TABLE_JOINT_WORDS, 0);
  gpu_mark_dirty(sim->gpu, GPU_TABLE_JOINT_WORDS, (uint32_t)((uint32_t *)large - words) - 1);
}

JointCounts joint_islands_plan(Sim *sim, Range worlds, bool due_only) {
  JointCounts total = {0};
  uint64_t digest = 0;
  for (uint32_t world_index = worlds.first; world_index < worlds.first + worlds.count;
       world_index++) {
    World *world = world_with_joints(sim, world_index, due_only);
    if (world == NULL) {
      continue;
    }
    if (world->joint_islands.version != world->joints.version) {
      rebuild(sim, world);
    }
    JointCounts counts = world->joint_islands.counts;
    total = (JointCounts){total.count + counts.count, total.small_islands + counts.small_islands,
                          total.large_islands + counts.large_islands};
    digest = hash_mix(hash_mix(digest ^ world->id) ^ world->joints.version);
  }
  if (total.count > 0 && digest != sim->joint_digest) {
    sim->joint_digest = digest;
    write_words(sim, worlds, due_only, total);
  }
  return total;
}

void joint_islands_free(World *world) {
  bytes_free(&world->joint_islands.words);
  bytes_free(&world->joint_islands.islands);
  hash_map_free(&world->joints.indices);
}
