#include "sim/rigs.h"

#include <stdlib.h>

#include "shaders/counters.h"
#include "sim/joint.h"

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
static uint32_t find_node(const World *world, uint64_t body, Table *numbers, IslandNode *nodes) {
  if (body == 0 || body_entry(world, body)->role == ROLE_STATIC) {
    return TABLE_NONE;
  }
  uint32_t number = table_get(numbers, body);
  if (number == TABLE_NONE) {
    number = numbers->count;
    nodes[number] = (IslandNode){.parent = number};
    table_put(numbers, body, number);
  }
  return number;
}

// Gives each joint the first colour that neither of its bodies has, and joins their nodes.
static void colour_joints(const Sim *sim, const World *world, JointSortItem *items, IslandNode *nodes) {
  Table numbers = {0};
  for (uint32_t link = world->joints.first; link != 0; items++) {
    const JointEntry *joint = &sim->joints[joint_place(link)];
    uint32_t a = find_node(world, joint->bodies[0], &numbers, nodes);
    uint32_t b = find_node(world, joint->bodies[1], &numbers, nodes);
    a = a != TABLE_NONE ? a : b;
    b = b != TABLE_NONE ? b : a;
    uint32_t colour = (uint32_t)__builtin_ctzll(~(nodes[a].colours | nodes[b].colours));
    nodes[a].colours |= 1ULL << colour;
    nodes[b].colours |= 1ULL << colour;
    IslandNode *root = find_root(nodes, a);
    IslandNode *other_root = find_root(nodes, b);
    root->joint_count += 1 + (other_root != root ? other_root->joint_count : 0);
    other_root->parent = root->parent;
    *items = (JointSortItem){joint_place(link) | colour << JOINT_COLOUR_SHIFT, a, colour};
    link = joint->next[JOINT_WORLD_LIST];
  }
  table_free(&numbers);
}

// A counting sort, which keeps the order of equal keys.
static void sort_items(const JointSortItem *from, JointSortItem *to, uint32_t count, uint32_t key_end) {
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
static uint32_t assign_islands(JointIsland *islands, JointSortItem *items, uint32_t count, IslandNode *nodes) {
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
  Rigs *islands = &world->rigs;
  uint32_t count = world->joints.places.count;
  JointSortItem *items = memory_zeroed(2 * (size_t)count, sizeof *items);
  JointSortItem *by_colour = items + count;
  IslandNode *nodes = memory_zeroed(2 * (size_t)count, sizeof *nodes);
  islands->version = world->joints.version;
  islands->work = (JointWork){.count = count};
  islands->words.size = islands->rigs.size = 0;
  colour_joints(sim, world, items, nodes);
  sort_items(items, by_colour, count, MAX_COLOURS);
  JointIsland *all = (JointIsland *)bytes_extend(&islands->rigs, count * sizeof *all);
  uint32_t island_count = assign_islands(all, by_colour, count, nodes);
  sort_items(by_colour, items, count, island_count);
  for (uint32_t i = 0; i < island_count; i++) {
    ++*(all[i].count > SMALL_RIG_JOINTS ? &islands->work.large_rigs : &islands->work.small_rigs);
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

static void write_words(Sim *sim, Range worlds, bool due_only, JointWork total) {
  uint32_t *words = sim->tables->joint_words;
  JointIsland *small = (JointIsland *)(words + total.count);
  JointIsland *large = small + total.small_rigs;
  uint32_t first = 0;
  for (uint32_t world_index = worlds.first; world_index < worlds.first + worlds.count; world_index++) {
    const World *world = world_with_joints(sim, world_index, due_only);
    if (world == NULL) {
      continue;
    }
    JointWork counts = world->rigs.work;
    memcpy(words + first, world->rigs.words.data, world->rigs.words.size);
    for (uint32_t i = 0; i < counts.small_rigs + counts.large_rigs; i++) {
      JointIsland island = ((const JointIsland *)world->rigs.rigs.data)[i];
      island.first += first;
      *(island.count > SMALL_RIG_JOINTS ? large++ : small++) = island;
    }
    first += counts.count;
  }
  gpu_touch(sim->gpu, GPU_TABLE_JOINT_WORDS, 0);
  gpu_touch(sim->gpu, GPU_TABLE_JOINT_WORDS, (uint32_t)((uint32_t *)large - words) - 1);
}

JointWork rigs_plan(Sim *sim, Range worlds, bool due_only) {
  JointWork total = {0};
  uint64_t digest = 0;
  for (uint32_t world_index = worlds.first; world_index < worlds.first + worlds.count; world_index++) {
    World *world = world_with_joints(sim, world_index, due_only);
    if (world == NULL) {
      continue;
    }
    if (world->rigs.version != world->joints.version) {
      rebuild(sim, world);
    }
    JointWork counts = world->rigs.work;
    total = (JointWork){total.count + counts.count, total.small_rigs + counts.small_rigs,
                        total.large_rigs + counts.large_rigs};
    digest = table_mix(table_mix(digest ^ world->id) ^ world->joints.version);
  }
  if (total.count > 0 && digest != sim->joint_digest) {
    sim->joint_digest = digest;
    write_words(sim, worlds, due_only, total);
  }
  return total;
}

void rigs_free(World *world) {
  bytes_free(&world->rigs.words);
  bytes_free(&world->rigs.rigs);
  table_free(&world->joints.places);
}
