#include "sim/rigs.h"

#include <stdlib.h>

#include "shaders/counters.h"
#include "sim/joint.h"

enum { MAX_COLOURS = 2 * BODY_MAX_JOINTS };

// A moving body that has joints. The members after the first two count at a root only.
typedef struct Node {
  uint64_t colours;
  uint32_t parent;
  uint32_t joint_count;
  uint32_t rig; // plus 1, once it has one
} Node;

typedef struct Item {
  uint32_t word;
  uint32_t node;
  uint32_t key;
} Item;

typedef struct Rig {
  uint32_t first;
  uint32_t count;
  uint32_t colours;
} Rig;

static Node *find_root(Node *nodes, uint32_t at) {
  while (nodes[at].parent != at) {
    at = nodes[at].parent = nodes[nodes[at].parent].parent;
  }
  return &nodes[at];
}

// TABLE_NONE for what never moves, which ties no joints together.
static uint32_t find_node(const World *world, uint64_t body, Table *numbers, Node *nodes) {
  if (body == 0 || body_entry(world, body)->role == ROLE_STATIC) {
    return TABLE_NONE;
  }
  uint32_t number = table_get(numbers, body);
  if (number == TABLE_NONE) {
    number = numbers->count;
    nodes[number] = (Node){.parent = number};
    table_put(numbers, body, number);
  }
  return number;
}

// Gives each joint the first colour that neither of its bodies has, and joins their nodes.
static void colour_joints(const Sim *sim, const World *world, Item *items, Node *nodes) {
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
    Node *root = find_root(nodes, a);
    Node *branch = find_root(nodes, b);
    root->joint_count += 1 + (branch != root ? branch->joint_count : 0);
    branch->parent = root->parent;
    *items = (Item){joint_place(link) | colour << JOINT_COLOUR_SHIFT, a, colour};
    link = joint->next[JOINT_WORLD_LIST];
  }
  table_free(&numbers);
}

// A counting sort, which keeps the order of equal keys.
static void sort_items(const Item *from, Item *to, uint32_t count, uint32_t key_end) {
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

// Small groups of joints share a rig, so that its workgroup is full.
static uint32_t deal_rigs(Rig *rigs, Item *items, uint32_t count, Node *nodes) {
  uint32_t rig_count = 0;
  uint32_t dealt = 0;
  for (Item *item = items; item < items + count; item++) {
    Node *root = find_root(nodes, item->node);
    if (root->rig == 0) {
      if (rig_count == 0 || rigs[rig_count - 1].count + root->joint_count > LIST_GROUP) {
        rigs[rig_count++] = (Rig){.first = dealt};
      }
      root->rig = rig_count;
      rigs[rig_count - 1].count += root->joint_count;
      dealt += root->joint_count;
    }
    rigs[root->rig - 1].colours = item->key + 1;
    item->key = root->rig - 1;
  }
  return rig_count;
}

static void rebuild(const Sim *sim, World *world) {
  Rigs *rigs = &world->rigs;
  uint32_t count = world->joints.places.count;
  Item *items = memory_zeroed(2 * (size_t)count, sizeof *items);
  Item *by_colour = items + count;
  Node *nodes = memory_zeroed(2 * (size_t)count, sizeof *nodes);
  rigs->version = world->joints.version;
  rigs->work = (JointWork){.count = count};
  rigs->words.size = rigs->rigs.size = 0;
  colour_joints(sim, world, items, nodes);
  sort_items(items, by_colour, count, MAX_COLOURS);
  Rig *all = (Rig *)bytes_extend(&rigs->rigs, count * sizeof *all);
  uint32_t rig_count = deal_rigs(all, by_colour, count, nodes);
  sort_items(by_colour, items, count, rig_count);
  for (uint32_t i = 0; i < rig_count; i++) {
    ++*(all[i].count > SMALL_RIG_JOINTS ? &rigs->work.large_rigs : &rigs->work.small_rigs);
  }
  uint32_t *words = (uint32_t *)bytes_extend(&rigs->words, count * sizeof *words);
  for (uint32_t i = 0; i < count; i++) {
    words[i] = items[i].word;
  }
  free(nodes);
  free(items);
}

static World *with_joints(const Sim *sim, uint32_t place, bool due_only) {
  World *world = sim->worlds[place];
  return world != NULL && (world->due || !due_only) && world->joints.first != 0 ? world : NULL;
}

static void write_words(Sim *sim, Range places, bool due_only, JointWork total) {
  uint32_t *words = sim->tables->joint_words;
  Rig *small = (Rig *)(words + total.count);
  Rig *large = small + total.small_rigs;
  uint32_t first = 0;
  for (uint32_t place = places.first; place < places.first + places.count; place++) {
    const World *world = with_joints(sim, place, due_only);
    if (world == NULL) {
      continue;
    }
    JointWork work = world->rigs.work;
    memcpy(words + first, world->rigs.words.data, world->rigs.words.size);
    for (uint32_t i = 0; i < work.small_rigs + work.large_rigs; i++) {
      Rig rig = ((const Rig *)world->rigs.rigs.data)[i];
      rig.first += first;
      *(rig.count > SMALL_RIG_JOINTS ? large++ : small++) = rig;
    }
    first += work.count;
  }
  gpu_touch(sim->gpu, GPU_TABLE_JOINT_WORDS, 0);
  gpu_touch(sim->gpu, GPU_TABLE_JOINT_WORDS, (uint32_t)((uint32_t *)large - words) - 1);
}

JointWork rigs_plan(Sim *sim, Range places, bool due_only) {
  JointWork total = {0};
  uint64_t digest = 0;
  for (uint32_t place = places.first; place < places.first + places.count; place++) {
    World *world = with_joints(sim, place, due_only);
    if (world == NULL) {
      continue;
    }
    if (world->rigs.version != world->joints.version) {
      rebuild(sim, world);
    }
    JointWork work = world->rigs.work;
    total = (JointWork){total.count + work.count, total.small_rigs + work.small_rigs,
                        total.large_rigs + work.large_rigs};
    digest = table_mix(table_mix(digest ^ world->id) ^ world->joints.version);
  }
  if (total.count > 0 && digest != sim->joint_digest) {
    sim->joint_digest = digest;
    write_words(sim, places, due_only, total);
  }
  return total;
}

void rigs_free(World *world) {
  bytes_free(&world->rigs.words);
  bytes_free(&world->rigs.rigs);
  table_free(&world->joints.places);
}
