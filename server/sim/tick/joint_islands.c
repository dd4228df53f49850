#include "server/sim/tick/joint_islands.h"

#include "server/sim/body.h"
#include "server/sim/joint.h"
#include "server/sim/tick/joint_schedule.h"
#include "shaders/physics/records/constants.h"

_Static_assert(2 * BODY_MAX_JOINTS <= JOINT_COLOURS, "a joint always finds a colour");

// The most joints of an island with no schedule that one workgroup sweeps, and of one that is not
// huge.
enum { MAX_SWEPT_JOINTS = 128, MAX_FULLY_SWEPT_JOINTS = 1024 };

// A body that has joints and can move. It is a node of a union-find, and `island` is valid only at
// a root.
typedef struct IslandNode {
  uint64_t colours;
  uint32_t parent;
  uint32_t island; // The island's index plus 1, or 0 until it has one.
  uint32_t number; // Within its island, plus 1, or 0 until it has one.
  uint32_t degree; // Its joints that may yet be in a loop, and the exclusive or of their places.
  uint32_t places;
} IslandNode;

typedef struct JointItem {
  uint32_t index;
  uint32_t nodes[2]; // The second is JOINT_EDGE_FIXED_END if that end cannot move.
  uint32_t colour;
  uint32_t softness;
  uint32_t key;  // What it is next sorted by.
  uint32_t rows; // These two are as in JointSettings.
  uint32_t flags;
} JointItem;

typedef struct IslandBuilder {
  JointIslands *islands;
  const JointIslands *previous;
  IslandNode *nodes;
  ARRAY(JointEdge) edges;
} IslandBuilder;

static IslandNode *find_root(IslandNode *nodes, uint32_t index) {
  while (nodes[index].parent != index) {
    index = nodes[index].parent = nodes[nodes[index].parent].parent;
  }
  return &nodes[index];
}

// Returns the body's node. The world and static bodies connect no joints, and have none.
static uint32_t find_node(const World *world, uint64_t body, HashMap *numbers, IslandNode *nodes) {
  if (body == 0 || body_record(world, body)->body_type != BODY_DYNAMIC) {
    return JOINT_EDGE_FIXED_END;
  }
  uint32_t number = hash_map_get(numbers, body);
  if (number == HASH_MAP_NONE) {
    number = numbers->count;
    nodes[number] = (IslandNode){.parent = number};
    hash_map_put(numbers, body, number);
  }
  return number;
}

// Gives each joint the first colour that neither of its bodies has, and unites their nodes.
static void colour_joints(const Sim *sim, const World *world, JointItem *items, IslandNode *nodes) {
  HashMap numbers = {0};
  for (uint32_t link = world->joints.first; link != 0; items++) {
    const JointEntry *joint = &sim->joints[joint_link_index(link)];
    uint32_t one = find_node(world, joint->bodies[0], &numbers, nodes);
    uint32_t other = find_node(world, joint->bodies[1], &numbers, nodes);
    uint32_t a = one < other ? one : other;
    uint32_t second = one < other ? other : one;
    uint32_t b = second != JOINT_EDGE_FIXED_END ? second : a;
    uint32_t colour = (uint32_t)__builtin_ctzll(~(nodes[a].colours | nodes[b].colours));
    nodes[a].colours |= 1ULL << colour;
    nodes[b].colours |= 1ULL << colour;
    uint32_t root = find_root(nodes, a)->parent;
    find_root(nodes, b)->parent = root;
    *items = (JointItem){joint_link_index(link), {a, second}, colour,
                         .key = colour,          joint->rows, joint->flags};
    link = joint->next[JOINT_WORLD_LIST];
  }
  hash_map_free(&numbers);
}

// A counting sort, which keeps the order of equal keys.
static void sort_items(const JointItem *from, JointItem *to, uint32_t count, uint32_t key_end) {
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

// Sets each key to the joint's island, and returns the number of islands.
static uint32_t number_islands(JointItem *items, uint32_t count, IslandNode *nodes) {
  uint32_t island_count = 0;
  for (JointItem *item = items; item < items + count; item++) {
    IslandNode *root = find_root(nodes, item->nodes[0]);
    root->island = root->island != 0 ? root->island : ++island_count;
    item->key = root->island - 1;
  }
  return island_count;
}

// Adds a joint to its bodies' degrees, or with a `change` of -1 takes it away.
static void count_joint(IslandNode *nodes, const JointItem *items, uint32_t place, int change) {
  for (int side = 0; side < 2 && items[place].nodes[side] != JOINT_EDGE_FIXED_END; side++) {
    nodes[items[place].nodes[side]].degree += (uint32_t)change;
    nodes[items[place].nodes[side]].places ^= place;
  }
}

// Peels bodies with one joint off an island for as long as there are any. The joints that remain
// are in loops, or lead from one loop to another. All fixed ends count as one body.
static void mark_loops(IslandNode *nodes, JointItem *items, uint32_t count) {
  for (uint32_t place = 0; place < count; place++) {
    items[place].softness = JOINT_IN_LOOP;
    count_joint(nodes, items, place, 1);
  }
  for (uint32_t end = 0; end < 2 * count; end++) {
    uint32_t leaf = items[end / 2].nodes[end % 2];
    while (leaf != JOINT_EDGE_FIXED_END && nodes[leaf].degree == 1) {
      uint32_t place = nodes[leaf].places;
      items[place].softness = JOINT_RIGID;
      count_joint(nodes, items, place, -1);
      leaf = items[place].nodes[items[place].nodes[0] == leaf];
    }
  }
}

// Writes an island's graph to `builder->edges`, and returns a hash of it that is not 0.
static uint64_t describe_graph(IslandBuilder *builder, const JointItem *items, uint32_t count) {
  JointEdge *edges = array_resize(&builder->edges, count);
  uint32_t body_count = 0;
  uint64_t hash = count;
  for (uint32_t place = 0; place < count; place++) {
    edges[place] = (JointEdge){{0, JOINT_EDGE_FIXED_END}, rows_are_angular(items[place].rows)};
    for (int side = 0; side < 2 && items[place].nodes[side] != JOINT_EDGE_FIXED_END; side++) {
      IslandNode *node = &builder->nodes[items[place].nodes[side]];
      node->number = node->number != 0 ? node->number : ++body_count;
      edges[place].bodies[side] = node->number - 1;
    }
    hash = hash_mix(hash ^ (2ULL * edges[place].bodies[0] + edges[place].has_angular_rows));
    hash = hash_mix(hash_mix(hash) ^ edges[place].bodies[1]);
  }
  return hash | 1U;
}

// Islands with the same graph share a schedule, and the world's last islands pass theirs on. So a
// thousand ragdolls take one factorization, and a joint that breaks takes one or two.
static uint32_t find_schedule(IslandBuilder *builder, const JointItem *items, uint32_t count) {
  enum { TOO_DENSE = INT32_MAX };
  JointIslands *islands = builder->islands;
  uint64_t graph = describe_graph(builder, items, count);
  uint32_t word = hash_map_get(&islands->schedule_of_graph, graph);
  if (word != HASH_MAP_NONE) {
    return word != TOO_DENSE ? word : JOINT_NO_SCHEDULE;
  }
  uint32_t old_word = hash_map_get(&builder->previous->schedule_of_graph, graph);
  ScheduleWords *words = &islands->schedules;
  word = (uint32_t)words->count;
  if (old_word == HASH_MAP_NONE) {
    joint_schedule_append(words, builder->edges.items, count);
  } else if (old_word != TOO_DENSE) {
    const uint32_t *old = builder->previous->schedules.items + old_word;
    uint32_t length = joint_schedule_length(old);
    array_reserve(words, length);
    memcpy(words->items + word, old, length * sizeof *old);
    words->count += length;
  }
  hash_map_put(&islands->schedule_of_graph, graph, words->count > word ? word : TOO_DENSE);
  return words->count > word ? word : JOINT_NO_SCHEDULE;
}

// A beam's droop grows with the fourth power of its count of welds, and falls with the square of
// its microsteps.
static uint32_t microsteps_for_welds(const JointItem *items, uint32_t count) {
  uint32_t welds = 0;
  for (uint32_t place = 0; place < count; place++) {
    welds += rows_set(items[place].rows, ROWS_LOCKED) == (LINEAR_AXES | ANGULAR_AXES);
  }
  return 1 + welds * welds / (JOINT_STIFF_BEAM_WELDS * JOINT_STIFF_BEAM_WELDS);
}

static bool is_swept_skeleton(const JointItem *items, uint32_t count) {
  bool is_swept = count > 1 && count <= SKELETON_MAX_JOINTS;
  for (uint32_t place = 0; is_swept && place < count; place++) {
    is_swept = joint_is_swept(items[place].flags, items[place].rows);
  }
  return is_swept;
}

static void count_skeleton(JointCounts *counts, uint32_t joints) {
  counts->skeletons++;
  while (counts->skeleton_lanes < joints) {
    counts->skeleton_lanes = counts->skeleton_lanes > 0 ? 2 * counts->skeleton_lanes : 1;
  }
}

// Chooses how an island is solved, and sets its joints' keys to their runs. The island's `first`
// counts from the start of its run.
static void add_island(IslandBuilder *builder, JointItem *items, uint32_t count) {
  enum { WORK_PER_JOINT = 2, WORK_PER_COLOUR = 4 };
  JointIslands *islands = builder->islands;
  bool is_single = count == 1 && joint_rows_are_simple(items->rows);
  bool is_skeleton = is_swept_skeleton(items, count);
  JointIsland island = {.count = count,
                        .colours = items[count - 1].colour + 1,
                        .schedule = is_single || is_skeleton ? JOINT_NO_SCHEDULE
                                                             : find_schedule(builder, items, count),
                        .sweeps = is_single ? 1 : JOINT_MAX_SWEEPS};
  island.work = WORK_PER_JOINT * count + WORK_PER_COLOUR * island.colours;
  uint32_t run = is_single ? JOINT_RUN_SINGLES : JOINT_RUN_GROUPS;
  if (is_skeleton) {
    island.sweeps = SKELETON_SWEEPS;
    island.work *= SKELETON_SWEEPS;
    count_skeleton(&islands->counts, count);
  } else if (island.schedule != JOINT_NO_SCHEDULE) {
    island.work += joint_schedule_work(islands->schedules.items + island.schedule);
    island.microsteps = microsteps_for_welds(items, count);
    mark_loops(builder->nodes, items, count);
  } else if (count > 1) {
    run = count > MAX_SWEPT_JOINTS ? JOINT_RUN_WIDE : run;
    island.work = run == JOINT_RUN_WIDE ? ISLAND_WORK_BUDGET : island.work * JOINT_MAX_SWEEPS / 2;
    bool is_huge = count > MAX_FULLY_SWEPT_JOINTS;
    for (uint32_t place = 0; place < count; place++) {
      items[place].softness = is_huge ? JOINT_IN_HUGE_ISLAND : JOINT_ITERATED;
    }
    uint32_t sweeps = is_huge ? HUGE_JOINT_SWEEPS : JOINT_MAX_SWEEPS;
    if (run == JOINT_RUN_WIDE && sweeps > islands->counts.wide_sweeps) {
      islands->counts.wide_sweeps = sweeps;
    }
  }
  island.first = islands->counts.runs[run];
  array_push(&islands->islands, (ListedIsland){island, run, is_skeleton});
  islands->counts.group_islands += run == JOINT_RUN_GROUPS;
  islands->counts.small_islands +=
      run == JOINT_RUN_GROUPS && !is_skeleton && count <= SMALL_ISLAND_JOINTS;
  for (JointItem *item = items; item < items + count; item++) {
    item->key = run == JOINT_RUN_WIDE ? run + item->colour : run;
    islands->counts.runs[item->key]++;
  }
}

static void build(IslandBuilder *builder, const Sim *sim, const World *world) {
  JointIslands *islands = builder->islands;
  uint32_t count = islands->counts.count;
  JointItem *items = memory_zeroed(2 * (size_t)count, sizeof *items);
  JointItem *sorted = items + count;
  colour_joints(sim, world, items, builder->nodes);
  sort_items(items, sorted, count, JOINT_COLOURS);
  islands->counts.islands = number_islands(sorted, count, builder->nodes);
  sort_items(sorted, items, count, islands->counts.islands);
  for (uint32_t first = 0, end = 0; first < count; first = end) {
    while (end < count && items[end].key == items[first].key) {
      end++;
    }
    add_island(builder, items + first, end - first);
  }
  sort_items(items, sorted, count, JOINT_RUN_COUNT);
  uint32_t *words = array_resize(&islands->words, count);
  for (uint32_t i = 0; i < count; i++) {
    words[i] = sorted[i].index | sorted[i].colour << JOINT_COLOUR_SHIFT |
               sorted[i].softness << JOINT_SOFTNESS_SHIFT;
  }
  free(items);
}

void joint_islands_update(const Sim *sim, World *world) {
  JointIslands *islands = &world->joint_islands;
  if (islands->version == world->joints.version) {
    return;
  }
  JointIslands previous = *islands;
  uint32_t count = world->joints.indices.count;
  *islands = (JointIslands){world->joints.version, .counts.count = count};
  IslandBuilder builder = {islands, &previous,
                           .nodes = memory_zeroed(2 * (size_t)count, sizeof(IslandNode))};
  build(&builder, sim, world);
  array_free(&builder.edges);
  free(builder.nodes);
  joint_islands_free(&previous);
}

void joint_islands_free(JointIslands *islands) {
  array_free(&islands->words);
  array_free(&islands->islands);
  array_free(&islands->schedules);
  hash_map_free(&islands->schedule_of_graph);
}
