// Every crossing of a trigger is reported once and at its time, however many there are.
#include "tests/physics/support/cases.h"

// A body has left a trigger once it is this far from it.
static const double exit_margin = 0.005;

typedef struct TimedCrossing {
  Pb(Crossing) crossing;
  double ticks; // since the world began
} TimedCrossing;

static uint32_t add_trigger(SceneWorld *world, const SceneShape *shape, Vec position,
                            const char *yaml) {
  Pb(AddTrigger) *request =
      (Pb(AddTrigger) *)scene_server_parse(&jounce__v1__add_trigger__descriptor, yaml);
  request->shape = shape->message;
  request->position = scene_write_vec(scene_absolute(world, position));
  return scene_send(world, &request->base)->added->id;
}

// Takes the world's next event, which must be a crossing.
static TimedCrossing next_crossing(const SceneWorld *world) {
  const Pb(Event) *event = scene_next_event(world);
  ASSERT(event != NULL && event->kind_case == PB(EVENT__KIND_CROSSING));
  return (TimedCrossing){*event->crossing, (double)event->tick - 1 + event->crossing->fraction};
}

static TimedCrossing expect_crossing(SceneBody body, uint32_t trigger, bool entered) {
  TimedCrossing next = next_crossing(body.world);
  ASSERT(next.crossing.body == body.id);
  ASSERT(next.crossing.trigger == trigger);
  ASSERT(next.crossing.entered == entered);
  return next;
}

#define ASSERT_NO_EVENT(world) ASSERT(scene_next_event(world) == NULL)

static void race_through_a_gate(const char *kind) {
  SceneWorld *world = scene_world(.name = kind, .weightless = true);
  scene_request(world, "define_vehicle", "name: sleek, %s: {drag: 0, hull: {size: [1.8, 1, 4]}}",
                kind);
  uint32_t gate = add_trigger(world, scene_box(400, 10, 0.1), vec(0, 0, 20), "tag: 9");
  int count = quick_or_full(20, 60);
  SceneRandom random = {7};
  double starts[60];
  SceneBody cars[60];
  int crossed[60] = {0};
  for (int i = 0; i < count; i++) {
    starts[i] = draw_between(&random, 0, 3);
    cars[i] = scene_vehicle(world, "sleek", vec(3 * i, 0, starts[i]), .velocity = {0, 0, 80},
                            .tag = (uint64_t)i);
  }
  scene_step_world(world, 25);
  double last_ticks = 0;
  double last_start = INFINITY;
  for (int i = 0; i < 2 * count; i++) {
    TimedCrossing next = next_crossing(world);
    uint64_t car = next.crossing.tag;
    ASSERT(car < (uint64_t)count && next.crossing.body == cars[car].id);
    ASSERT(next.crossing.trigger == gate && next.crossing.trigger_tag == 9);
    ASSERT(crossed[car]++ == (next.crossing.entered ? 0 : 1));
    ASSERT(next.ticks >= last_ticks);
    last_ticks = next.ticks;
    if (next.crossing.entered) {
      ASSERT_LT(starts[car], last_start);
      last_start = starts[car];
    }
    double border = next.crossing.entered ? 19.95 - 2 : 20.05 + 2 + exit_margin;
    ASSERT_NEAR(next.ticks * TICK * 80, border - starts[car], 0.001);
  }
  ASSERT_NO_EVENT(world);
}

SCENE_TEST(logic, a_car_at_80_fires_a_thin_trigger_once_and_crossings_are_ranked) {
  race_through_a_gate("wheeled");
  race_through_a_gate("hover");
}

SCENE_TEST(logic, a_bullet_enters_and_leaves_a_trigger_within_one_tick) {
  SceneBody bullets[3 * SHAPE_KINDS];
  uint32_t triggers[LENGTH(bullets)];
  for (int i = 0; i < LENGTH(bullets); i++) {
    SceneWorld *world = scene_world(.weightless = true);
    triggers[i] = add_trigger(world, shape_of_kind(i / SHAPE_KINDS, 0.4), vec(3, 0, 0), "");
    const SceneShape *shape = shape_of_kind(i % SHAPE_KINDS, 0.2);
    bullets[i] = scene_prop(world, shape, VEC_ZERO, .velocity = {480, 0, 0}, .meets = GIVEN(0));
    // This one misses by 2 cm.
    scene_prop(world, shape, vec(0, 0, 0.32), .velocity = {480, 0, 0}, .meets = GIVEN(0));
  }
  scene_step(2);
  for (int i = 0; i < LENGTH(bullets); i++) {
    ASSERT_NEAR(8 * expect_crossing(bullets[i], triggers[i], true).ticks, 2.7, 0.001);
    ASSERT_NEAR(8 * expect_crossing(bullets[i], triggers[i], false).ticks, 3.3 + exit_margin,
                0.001);
    ASSERT_NO_EVENT(bullets[i].world);
  }
}

SCENE_TEST(logic, spawns_teleports_and_layers_cross_a_trigger_too) {
  SceneWorld *world = scene_world(.terrain = scene_terrain(32, 32, 1), .sleeps = true);
  SceneBody box = scene_prop(world, scene_cube(1), vec(8, 0.5, 8));
  scene_prop(world, scene_cube(1), vec(8, 0.5, 10), .layers = GIVEN(2));
  scene_prop(world, scene_cube(1), vec(8, 0.5, 6), .is_static = true);
  scene_step(45);
  uint32_t zone = add_trigger(world, scene_cube(8), vec(8, 0, 8), "layers: 1");
  scene_step(10);
  ASSERT(expect_crossing(box, zone, true).crossing.fraction == 0);
  ASSERT_NO_EVENT(world);

  teleport(box, vec(24, 0.5, 8));
  scene_step(3);
  ASSERT(expect_crossing(box, zone, false).crossing.fraction == 0);
  ASSERT_NO_EVENT(world);

  SceneBody parked = scene_car(world, vec(8, 0, 13.9999), .on_ground = true);
  scene_step(60);
  expect_crossing(parked, zone, true);
  ASSERT_NO_EVENT(world);

  configure_body(parked, "collision: {layers: 2}");
  scene_step(2);
  ASSERT(expect_crossing(parked, zone, false).crossing.fraction == 0);
  ASSERT_NO_EVENT(world);

  teleport(box, vec(8, 0.5, 8));
  scene_request(world, "remove_trigger", "trigger: %u", zone);
  scene_step(2);
  ASSERT_NO_EVENT(world);
  const Pb(Error) *error = scene_refusal(world, "remove_trigger", "trigger: %u", zone);
  ASSERT(strstr(error->message, "no trigger") != NULL);
}

SCENE_TEST_AT_ORIGIN(logic, a_body_crosses_a_trigger_in_the_tick_in_which_it_is_lost) {
  SceneWorld *world =
      scene_world(.weightless = true, .yaml = "bounds: {min: [-9, -9, -9], max: [5, 9, 9]}");
  uint32_t zone = add_trigger(world, scene_cube(1), vec(3, 0, 0), "");
  SceneBody bullet = scene_prop(world, scene_sphere(0.1), VEC_ZERO, .velocity = {480, 0, 0});
  scene_step(1);
  expect_crossing(bullet, zone, true);
  expect_crossing(bullet, zone, false);
  const Pb(Event) *last = scene_next_event(world);
  ASSERT(last != NULL && last->kind_case == PB(EVENT__KIND_BODIES_REMOVED));
  ASSERT_NO_EVENT(world);
}

SCENE_TEST_AT_ORIGIN(logic, a_body_in_many_triggers_enters_and_leaves_each_once) {
  SceneWorld *world = scene_world(.weightless = true);
  uint32_t zones[12];
  for (int i = 0; i < LENGTH(zones); i++) {
    zones[i] = add_trigger(world, scene_sphere(1 + i / 4.0), VEC_ZERO, "");
  }
  SceneBody ball = scene_prop(world, scene_sphere(0.1), vec(-5, 0, 0), .velocity = {20, 0, 0},
                              .is_kinematic = true);
  scene_step(30);
  for (int i = LENGTH(zones) - 1; i >= 0; i--) {
    expect_crossing(ball, zones[i], true);
  }
  for (int i = 0; i < LENGTH(zones); i++) {
    expect_crossing(ball, zones[i], false);
  }
  ASSERT_NO_EVENT(world);
}

// They stand in rows about the origin, and each one's tag is its index.
static SceneBody *spawn_balls(SceneWorld *world, int count, Vec velocity) {
  const SceneShape *shape = scene_sphere(0.1);
  SceneBody *balls = SCENE_NEW(SceneBody, count);
  for (int i = 0; i < count; i++) {
    int row = i / 40;
    balls[i] = scene_prop(world, shape, vec(i % 40 * 0.5, 0, row * 0.5), .velocity = velocity,
                          .tag = (uint64_t)i);
  }
  return balls;
}

SCENE_TEST_AT_ORIGIN(logic, dozens_of_nested_triggers_report_each_entry_and_exit) {
  enum { ZONES = 40, BALLS = 100 };
  SceneWorld *world = scene_world(.weightless = true);
  uint32_t zones[ZONES];
  for (int i = 0; i < ZONES; i++) {
    zones[i] = add_trigger(world, scene_box(60, 2 + i, 60), VEC_ZERO, scene_format("tag: %d", i));
  }
  const SceneBody *balls = spawn_balls(world, BALLS, vec(0, 90, 0));
  scene_step(16);
  int crossed[ZONES][BALLS] = {0};
  for (int i = 0; i < 2 * ZONES * BALLS; i++) {
    TimedCrossing next = next_crossing(world);
    uint64_t zone = next.crossing.trigger_tag;
    uint64_t ball = next.crossing.tag;
    ASSERT(zone < ZONES && next.crossing.trigger == zones[zone]);
    ASSERT(ball < BALLS && next.crossing.body == balls[ball].id);
    ASSERT(crossed[zone][ball]++ == (next.crossing.entered ? 0 : 1));
    double height = next.crossing.entered ? 0 : 1 + (double)zone / 2 + 0.1 + exit_margin;
    ASSERT_NEAR(90 * TICK * next.ticks, height, 0.001);
  }
  ASSERT_NO_EVENT(world);
}

// The shape reaches 0.1 m along X, and moves 8 m in the tick.
static void cross_thin_triggers(const SceneShape *shape, int count) {
  SceneWorld *world = scene_world(.weightless = true);
  const SceneShape *gate = scene_box(0.01, 2, 2);
  uint32_t *gates = SCENE_NEW(uint32_t, count);
  for (int i = 0; i < count; i++) {
    gates[i] = add_trigger(world, gate, vec(0.5 + 7.0 * i / count, 0, 0), "");
  }
  scene_prop(world, shape, VEC_ZERO, .velocity = {480, 0, 0});
  scene_step_world(world, 1);
  int passed[2] = {0}; // the gates that it has left, and entered
  for (int i = 0; i < 2 * count; i++) {
    Pb(Crossing) crossing = next_crossing(world).crossing;
    int index = passed[crossing.entered != 0]++;
    ASSERT(index < count && crossing.trigger == gates[index]);
    double beyond = crossing.entered ? -0.105 : 0.105 + exit_margin;
    ASSERT_NEAR(8 * crossing.fraction, 0.5 + 7.0 * index / count + beyond, 0.001);
  }
  ASSERT_NO_EVENT(world);
}

SCENE_TEST_AT_ORIGIN(logic, a_body_crosses_hundreds_of_thin_triggers_in_one_step) {
  cross_thin_triggers(scene_cube(0.2), 400);
  cross_thin_triggers(scene_capsule(0.1, 0.5), 1024);
}

enum { MOVERS = 4 };

// A sphere about the origin, and which bodies its crossings so far have put inside it.
typedef struct TrackedZone {
  uint32_t id;
  double radius;
  bool contains[MOVERS];
} TrackedZone;

static void apply_crossings(const SceneBody *balls, TrackedZone *zones, int count) {
  for (const Pb(Event) *event = NULL; (event = scene_next_event(balls->world)) != NULL;) {
    ASSERT(event->kind_case == PB(EVENT__KIND_CROSSING));
    const Pb(Crossing) *crossing = event->crossing;
    ASSERT(crossing->tag < MOVERS && crossing->body == balls[crossing->tag].id);
    int index = 0;
    while (index < count && zones[index].id != crossing->trigger) {
      index++;
    }
    ASSERT(index < count);
    ASSERT(zones[index].contains[crossing->tag] == !crossing->entered);
    double distance = scene_state(balls[crossing->tag]).position.x;
    ASSERT(crossing->entered == (distance < zones[index].radius));
    zones[index].contains[crossing->tag] = crossing->entered;
  }
}

SCENE_TEST_AT_ORIGIN(logic, crossings_follow_teleports_while_triggers_come_and_go) {
  enum { ROUNDS = 25, MOST_ADDED = 16 };
  SceneWorld *world = scene_world(.weightless = true);
  SceneRandom random = {5};
  SceneBody balls[MOVERS];
  double distances[MOVERS] = {0};
  for (int i = 0; i < MOVERS; i++) {
    balls[i] =
        scene_prop(world, scene_sphere(0.01), VEC_ZERO, .meets = GIVEN(0), .tag = (uint64_t)i);
  }
  TrackedZone *zones = SCENE_NEW(TrackedZone, ROUNDS * MOST_ADDED);
  int count = 0;
  for (int round = 0; round < ROUNDS; round++) {
    for (int removals = draw_integer(&random, 0, 12); removals > 0 && count > 0; removals--) {
      TrackedZone *removed = &zones[draw_integer(&random, 0, count)];
      scene_request(world, "remove_trigger", "trigger: %u", removed->id);
      *removed = zones[--count];
    }
    for (int additions = draw_integer(&random, 0, MOST_ADDED); additions > 0; additions--) {
      double radius = draw_integer(&random, 0, 10) + 0.5;
      zones[count++] = (TrackedZone){.id = add_trigger(world, scene_sphere(radius), VEC_ZERO, ""),
                                     .radius = radius};
    }
    for (int i = draw_integer(&random, 0, MOVERS + 1) - 1; i >= 0; i--) {
      distances[i] = draw_integer(&random, 0, 11);
      teleport(balls[i], vec(distances[i], 0, 0));
    }
    scene_step(1);
    apply_crossings(balls, zones, count);
    for (int i = 0; i < count * MOVERS; i++) {
      const TrackedZone *zone = &zones[i / MOVERS];
      ASSERT(zone->contains[i % MOVERS] == (distances[i % MOVERS] < zone->radius));
    }
  }
  ASSERT_GT(count, 32);
}

enum { MOST_TRIGGERS = 1024 };

static const uint32_t *add_the_most_triggers(SceneWorld *world) {
  const SceneShape *shape = scene_sphere(50);
  uint32_t *zones = SCENE_NEW(uint32_t, MOST_TRIGGERS);
  for (int i = 0; i < MOST_TRIGGERS; i++) {
    zones[i] = add_trigger(world, shape, VEC_ZERO, "");
  }
  return zones;
}

// One submission holds 131,072.
SCENE_TEST_AT_ORIGIN(logic, more_crossings_than_one_submission_holds_are_all_reported) {
  enum { BALLS = 130 };
  SceneWorld *world = scene_world(.weightless = true);
  const uint32_t *zones = add_the_most_triggers(world);
  const SceneBody *balls = spawn_balls(world, BALLS, VEC_ZERO);
  scene_step(2);
  for (int i = 0; i < BALLS * MOST_TRIGGERS; i++) {
    expect_crossing(balls[i / MOST_TRIGGERS], zones[i % MOST_TRIGGERS], true);
  }
  ASSERT_NO_EVENT(world);
}

SCENE_TEST_AT_ORIGIN(logic, a_step_past_the_limit_of_crossings_says_so_and_still_counts_them) {
  enum { BALLS = 1025 };
  SceneWorld *world = scene_world(.weightless = true);
  const uint32_t *zones = add_the_most_triggers(world);
  const SceneBody *balls = spawn_balls(world, BALLS, VEC_ZERO);
  scene_step(2);
  const Pb(Event) *event = scene_next_event(world);
  ASSERT(event != NULL && event->kind_case == PB(EVENT__KIND_REPORTS_DROPPED));
  ASSERT(event->reports_dropped->count == BALLS * MOST_TRIGGERS);
  ASSERT(strstr(event->reports_dropped->message, "limit of 1048576") != NULL);
  ASSERT_NO_EVENT(world);
  teleport(balls[7], vec(99, 0, 0));
  scene_step(1);
  for (int i = 0; i < MOST_TRIGGERS; i++) {
    expect_crossing(balls[7], zones[i], false);
  }
  ASSERT_NO_EVENT(world);
}
