// However many bodies meet, every pair collides, up to a limit that is reported.
#include <string.h>

#include "tests/support/scene.h"

// With this option the limit on a world's manifolds is the least that there is.
#define TIGHT .contacts_per_body = 4
enum { MANIFOLD_LIMIT = 65536 };

// Z changes fastest from one body to the next, and X slowest.
static SceneBody *spawn_grid(SceneWorld *world, const SceneShape *shape, Vec counts, double pitch,
                             SceneBodyDef first) {
  SceneBody *bodies = SCENE_NEW(SceneBody, counts.x * counts.y * counts.z);
  SceneBodyDef def = first;
  for (int x = 0, count = 0; x < (int)counts.x; x++) {
    for (int y = 0; y < (int)counts.y; y++) {
      for (int z = 0; z < (int)counts.z; z++) {
        def.position = vec_add_scaled(first.position, vec(x, y, z), pitch);
        bodies[count++] = scene_spawn_prop(world, shape, def);
      }
    }
  }
  return bodies;
}

// A level whose bounds hold everything, and whose triangles are far from it all.
static const SceneShape *corner_posts(double reach) {
  return scene_level(scene_mesh_join(scene_mesh_box(vec(1, 1, 1), vec(-reach, -reach, -reach)),
                                     scene_mesh_box(vec(1, 1, 1), vec(reach, reach, reach))));
}

SCENE_TEST(props, cars_stop_at_a_wall_however_many_levels_overlap) {
  const SceneShape *posts = corner_posts(150);
  SceneMesh walls = scene_mesh_join(scene_mesh_box(vec(400, 6, 1), vec(0, 3, 10)),
                                    scene_mesh_box(vec(400, 6, 1), vec(0, 3, -190)));
  const int other_levels[] = {1, 40};
  SceneBody cars[2][48];
  for (int i = 0; i < 2; i++) {
    SceneWorld *world = scene_world();
    scene_prop(world, scene_level(scene_mesh_box(vec(400, 1, 400), vec(0, -0.5, 0))), VEC_ZERO,
               .friction = GIVEN(1));
    for (int level = 0; level < other_levels[i]; level++) {
      scene_prop(world, posts, VEC_ZERO);
    }
    scene_prop(world, scene_level(walls), VEC_ZERO);
    for (int car = 0; car < LENGTH(cars[i]); car++) {
      cars[i][car] = scene_car(world, vec(-80 + 3.4 * car, 0.82, 4), .velocity = {0, 0, 12});
      scene_control(cars[i][car], .throttle = 1);
    }
  }
  scene_step(40);
  for (int i = 0; i < 2; i++) {
    for (int car = 0; car < LENGTH(cars[i]); car++) {
      ASSERT_NEAR(scene_state(cars[i][car]).position.z, 9.5 - 2, 0.3);
    }
    ASSERT(scene_world_info(cars[i][0].world)->dropped_pairs == 0);
  }
}

SCENE_TEST_AT_ORIGIN(props, a_solid_block_of_a_thousand_crates_stands_and_is_blown_apart) {
  enum { COUNT = 1000 };
  SceneWorld *world = scene_world(.terrain = scene_terrain(128, 128, 1));
  const SceneBody *crates = spawn_grid(world, scene_cube(1), vec(10, 10, 10), 1,
                                       (SceneBodyDef){.position = {60, 0.5, 60}, .mass = 30});
  const SceneState *start = scene_states(crates, COUNT);
  scene_step(scene_is_full_run() ? 60 : 12);
  const SceneState *states = scene_states(crates, COUNT);
  for (int i = 0; i < COUNT; i++) {
    ASSERT_VEC_NEAR(states[i].position, start[i].position, 0.03);
  }
  scene_request(world, "explode", "position: [64.3, 3.2, 64.1], radius: 12, speed: 10");
  scene_step(scene_is_full_run() ? 120 : 20);
  states = scene_states(crates, COUNT);
  double furthest = 0;
  for (int i = 0; i < COUNT; i++) {
    furthest = fmax(furthest, vec_distance(states[i].position, start[i].position));
    ASSERT_GT(states[i].position.y, 0.45);
    for (int j = 0; j < i; j++) {
      // The centres of two cubes are at least a side apart.
      ASSERT_GT(vec_distance(states[i].position, states[j].position), 0.95);
    }
  }
  ASSERT_GT(furthest, 2);
  ASSERT(scene_world_info(world)->dropped_pairs == 0);
}

SCENE_TEST_AT_ORIGIN(props, one_body_rests_on_hundreds_that_are_as_large) {
  enum { BLADES = 200 };
  SceneWorld *world = scene_world(.yaml = "contact_threshold: 1e-4");
  const SceneBody *blades =
      spawn_grid(world, scene_box(0.02, 12, 12), vec(BLADES, 1, 1), 0.04,
                 (SceneBodyDef){.position = {0.04 * -99.5, -6, 0}, .is_static = true});
  SceneBody plate = scene_prop(world, scene_box(8.2, 0.5, 1), vec(0, 0.25, 0), .mass = 100);
  scene_step(10);
  double impulse = 0;
  for (const Pb(Event) *event = NULL; (event = scene_next_event(world)) != NULL;) {
    if (event->tick == 10) {
      ASSERT(event->kind_case == PB(EVENT__KIND_CONTACT));
      bool is_on_blade = false;
      for (int i = 0; i < BLADES; i++) {
        is_on_blade = is_on_blade || event->contact->other == blades[i].id;
      }
      ASSERT(is_on_blade);
      impulse += event->contact->impulse->y;
    }
  }
  ASSERT_RELATIVE(impulse, 100 * GRAVITY * TICK, 0.01);
  ASSERT_VEC_NEAR(scene_state(plate).position, vec(0, 0.25, 0), 0.002);
  ASSERT(scene_world_info(world)->dropped_pairs == 0);
}

// Two bundles of `side` by `side` rods meet end to end. The rods are so long that all share a cell
// of the broad phase's grid, and they are spawned in a random order.
static void assert_each_rod_meets_its_partner(int side) {
  SceneWorld *world = scene_world(.weightless = true);
  SceneRandom random = {(uint64_t)side};
  int bundle = side * side;
  double *speeds = SCENE_NEW(double, bundle);
  for (int i = 0; i < bundle; i++) {
    speeds[i] = draw_between(&random, 1.5, 2.5);
  }
  int *order = SCENE_NEW(int, 2 * bundle);
  for (int i = 0; i < 2 * bundle; i++) {
    int other = (int)draw_between(&random, 0, i + 1);
    order[i] = order[other];
    order[other] = i;
  }
  const SceneShape *shape = scene_box(0.1, 0.1, 20);
  SceneBody *rods = SCENE_NEW(SceneBody, 2 * bundle);
  for (int i = 0; i < 2 * bundle; i++) {
    bool moves = order[i] < bundle;
    int lane = order[i] % bundle;
    int column = lane / side;
    rods[i] = scene_prop(world, shape,
                         vec(1 + 0.3 * column, 1 + 0.3 * (lane % side), moves ? 10.5 : 30.52),
                         .velocity = {0, 0, moves ? speeds[lane] : 0});
  }
  scene_step_world(world, 2);
  const SceneState *states = scene_states(rods, 2 * bundle);
  for (int i = 0; i < 2 * bundle; i++) {
    // Equal masses that do not bounce share the speed.
    ASSERT_VEC_NEAR(states[i].velocity, vec(0, 0, speeds[order[i] % bundle] / 2), 0.02);
  }
  ASSERT(scene_world_info(world)->dropped_pairs == 0);
}

SCENE_TEST_AT_ORIGIN(props, each_rod_of_a_bundle_meets_its_own_partner) {
  assert_each_rod_meets_its_partner(13);
  assert_each_rod_meets_its_partner(34); // 2,312 rods
}

// A sleeping stack, and balls that find new partners in every tick.
static SceneWorld *create_churning_world(void) {
  SceneWorld *world = scene_world(.terrain = scene_terrain(64, 64, 1), .sleeps = true);
  spawn_grid(world, scene_cube(1), vec(1, 4, 1), 1, (SceneBodyDef){.position = {5, 0.5, 5}});
  scene_step_world(world, 45);
  const SceneShape *ball = scene_sphere(0.5);
  SceneRandom random = {3};
  for (int i = 0; i < 230; i++) {
    scene_prop(world, ball, draw_in_box(&random, vec(30, 1, 30), vec(31.6, 2.6, 31.6)));
  }
  return world;
}

SCENE_TEST_AT_ORIGIN(props, growing_the_pools_and_rebuilding_the_cache_change_no_result,
                     .fresh_server = true, .max_bodies = 1024, .max_worlds = 4) {
  uint64_t bytes_before = scene_server_status()->device_bytes;
  SceneWorld *first = create_churning_world();
  SceneWorld *second = create_churning_world();
  scene_step_world(second, 1);
  ASSERT(scene_server_status()->device_bytes > bytes_before);
  scene_step_world(first, 1);
  // The second world waits while the first fills the contact cache.
  uint64_t hashes[4];
  for (int i = 0; i < LENGTH(hashes); i++) {
    scene_step_world(first, 3);
    hashes[i] = scene_world_hash(first);
  }
  for (int i = 0; i < LENGTH(hashes); i++) {
    scene_step_world(second, 3);
    ASSERT(scene_world_hash(second) == hashes[i]);
  }
  ASSERT(scene_server_status()->dropped_pairs == 0);
}

// Returns the balls of a world that needs two manifolds for each level and ball, though nothing
// touches.
static const SceneBody *spawn_among_levels(int levels, int balls) {
  SceneWorld *world = scene_world(.sleeps = true);
  spawn_grid(world, corner_posts(5000), vec(levels, 1, 1), 0, (SceneBodyDef){0});
  return spawn_grid(world, scene_sphere(0.1), vec(balls, 1, 1), 1, (SceneBodyDef){0});
}

SCENE_TEST_AT_ORIGIN(props, worlds_that_fit_only_one_at_a_time_lose_nothing, TIGHT) {
  enum { LEVELS = 120, BALLS = 150, TICKS = 4 };
  _Static_assert(2 * LEVELS * BALLS < MANIFOLD_LIMIT && MANIFOLD_LIMIT < 2 * 2 * LEVELS * BALLS,
                 "one world must fit, and two must not");
  const SceneBody *balls[3];
  for (int i = 0; i < LENGTH(balls); i++) {
    balls[i] = spawn_among_levels(LEVELS, BALLS);
  }
  scene_step(TICKS);
  for (int i = 0; i < LENGTH(balls); i++) {
    const SceneState *states = scene_states(balls[i], BALLS);
    for (int j = 0; j < BALLS; j++) {
      ASSERT_VEC_RELATIVE(states[j].velocity, vec(0, -GRAVITY * TICK * TICKS, 0), 1e-4);
    }
    ASSERT(scene_world_info(balls[i][0].world)->dropped_pairs == 0);
  }
}

enum { HEAP_COUNT = 400, HEAP_PAIRS = HEAP_COUNT * (HEAP_COUNT - 1) / 2 };
_Static_assert((int)MANIFOLD_LIMIT < (int)HEAP_PAIRS, "the heap must be past the limit");

// A heap of boxes in one place, and a stack of two away from it.
typedef struct OverfullWorld {
  SceneWorld *world;
  const SceneBody *heap;
  const SceneBody *stack;
} OverfullWorld;

static OverfullWorld create_overfull_world(const char *name) {
  OverfullWorld full = {
      .world = scene_world(.name = name, .terrain = scene_terrain(64, 64, 1), .sleeps = true)};
  full.heap = spawn_grid(full.world, scene_cube(1), vec(HEAP_COUNT, 1, 1), 0,
                         (SceneBodyDef){.position = {30.2, 0.5, 30.2}});
  full.stack = spawn_grid(full.world, scene_cube(1), vec(1, 2, 1), 1,
                          (SceneBodyDef){.position = {10, 0.5, 10}});
  return full;
}

static SceneWorld *create_falling_boxes(void) {
  SceneWorld *world = scene_world(.terrain = scene_hills(64), .sleeps = true);
  spawn_grid(world, scene_cube(1), vec(2, 3, 2), 1.1, (SceneBodyDef){.position = {30, 4, 30}});
  return world;
}

static const Pb(PairsDropped) * expect_pairs_dropped(const SceneWorld *world, uint64_t tick) {
  const Pb(Event) *event = scene_next_event(world);
  ASSERT(event != NULL && event->kind_case == PB(EVENT__KIND_PAIRS_DROPPED) && event->tick == tick);
  return event->pairs_dropped;
}

SCENE_TEST_AT_ORIGIN(props, a_world_past_the_limit_is_told_and_drops_the_same_pairs_each_time,
                     TIGHT) {
  SceneWorld *world = create_overfull_world("full").world;
  SceneWorld *twin = create_overfull_world("twin").world;
  scene_step_world(world, 3);
  scene_step_world(twin, 3);
  const Pb(PairsDropped) *first = expect_pairs_dropped(world, 1);
  ASSERT(strstr(first->message, scene_format("limit of %d ", MANIFOLD_LIMIT)) != NULL);
  ASSERT(strstr(first->message, "--contacts-per-body") != NULL);
  ASSERT_RELATIVE((double)first->count, HEAP_PAIRS, 0.01);
  uint64_t dropped = first->count;
  for (uint64_t tick = 2; tick <= 3; tick++) {
    dropped += expect_pairs_dropped(world, tick)->count;
  }
  ASSERT(scene_next_event(world) == NULL);
  ASSERT(scene_world_info(world)->dropped_pairs == dropped);
  ASSERT(scene_world_hash(world) == scene_world_hash(twin));
  const char *warning = "world \"full\": bodies in crowded places";
  const char *logged = strstr(scene_log(), warning);
  ASSERT(logged != NULL && strstr(logged + 1, warning) == NULL);
}

SCENE_TEST_AT_ORIGIN(props, a_world_past_the_limit_harms_no_other_and_recovers, TIGHT) {
  SceneWorld *alone = create_falling_boxes();
  uint64_t hashes[4];
  for (int i = 0; i < LENGTH(hashes); i++) {
    scene_step(10);
    hashes[i] = scene_world_hash(alone);
  }
  scene_destroy_world(alone);

  OverfullWorld full = create_overfull_world("full");
  SceneWorld *beside = create_falling_boxes();
  for (int i = 0; i < LENGTH(hashes); i++) {
    // The two worlds share one tick in ten, since a tick past the limit is slow.
    scene_step_world(beside, 9);
    scene_step(1);
    ASSERT(scene_world_hash(beside) == hashes[i]);
    expect_pairs_dropped(full.world, (uint64_t)i + 1);
  }
  ASSERT(scene_world_info(beside)->dropped_pairs == 0);
  ASSERT_NEAR(scene_state(full.heap[0]).position.y, 0.5, 0.01);
  ASSERT_NEAR(scene_state(full.stack[0]).position.y, 0.5, 0.01);
  ASSERT_NEAR(scene_state(full.stack[1]).position.y, 1.5, 0.01);

  for (int i = 1; i < HEAP_COUNT; i++) {
    scene_remove(full.heap[i]);
    ASSERT(scene_next_event_of(full.world, PB(EVENT__KIND_BODIES_REMOVED)) != NULL);
  }
  scene_step(2);
  ASSERT(scene_next_event(full.world) == NULL);
}

SCENE_TEST_AT_ORIGIN(props, a_world_stands_still_if_leaving_out_its_crowds_is_not_enough, TIGHT) {
  const SceneBody *balls = spawn_among_levels(16, 2100);
  SceneWorld *world = balls[0].world;
  uint64_t before = scene_world_hash(world);
  scene_step(2);
  ASSERT(scene_world_hash(world) == before);
  for (uint64_t tick = 1; tick <= 2; tick++) {
    ASSERT(strstr(expect_pairs_dropped(world, tick)->message, "nothing moved") != NULL);
  }
  ASSERT(scene_next_event(world) == NULL);
  for (int i = 2000; i < 2100; i++) {
    scene_remove(balls[i]);
  }
  scene_step(1);
  ASSERT_RELATIVE(scene_state(balls[0]).velocity.y, -GRAVITY * TICK, 1e-6);
}
