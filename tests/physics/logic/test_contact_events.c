// What contact events report, against the change of momentum.
#include "tests/physics/support/fields.h"

// Takes the world's next event, which must be a contact. Returns NULL if there is none.
static const Pb(Event) * next_contact(const SceneWorld *world) {
  const Pb(Event) *event = scene_next_event(world);
  ASSERT(event == NULL || event->kind_case == PB(EVENT__KIND_CONTACT));
  return event;
}

static void check_shot(SceneBody shot, SceneBody wall, Vec start_velocity, double restitution) {
  Vec change = vec_scale(vec_sub(scene_state(shot).velocity, start_velocity), 10);
  const double reduced_mass = 9;
  ASSERT_RELATIVE(change.x, -(1 + restitution) * reduced_mass * start_velocity.x, 0.05);
  const Pb(Event) *event = next_contact(shot.world);
  ASSERT(event != NULL);
  const Pb(Contact) *first = event->contact;
  Vec total = VEC_ZERO;
  for (; event != NULL; event = next_contact(shot.world)) {
    total = vec_add_scaled(total, scene_read_vec(event->contact->impulse),
                           event->contact->body == shot.id ? 1 : -1);
  }
  ASSERT_VEC_NEAR(total, change, 0.01 * fabs(change.x));
  ASSERT_RELATIVE(vec_length(scene_read_vec(first->impulse)), vec_length(change), 0.05);
  bool shot_is_first = first->body == shot.id;
  ASSERT(shot_is_first ? first->other == wall.id
                       : first->body == wall.id && first->other == shot.id);
  ASSERT(first->tag == (shot_is_first ? 1 : 2) && first->other_tag == (shot_is_first ? 2 : 1));
  ASSERT_VEC_NEAR(scene_read_vec(first->normal), vec(shot_is_first ? -1 : 1, 0, 0), 0.02);
  ASSERT_NEAR(scene_relative(shot.world, first->point).x, -0.5, 0.05);
}

SCENE_TEST(logic, a_contact_reports_the_change_of_momentum) {
  const Vec velocity = {12, 1, 0};
  const double restitutions[] = {0, 0.8};
  SceneBody shots[2 * SHAPE_KINDS];
  SceneBody walls[2 * SHAPE_KINDS];
  for (int i = 0; i < LENGTH(shots); i++) {
    SceneWorld *world = scene_world(.weightless = true, .yaml = "contact_threshold: 1");
    shots[i] = scene_prop(world, shape_of_kind(i / 2, 1), vec(-2.1, 0, 0), .velocity = velocity,
                          .mass = 10, .tag = 1);
    walls[i] = scene_prop(world, scene_box(1, 4, 4), VEC_ZERO, .mass = 90,
                          .restitution = restitutions[i % 2], .tag = 2);
  }
  scene_step(12);
  for (int i = 0; i < LENGTH(shots); i++) {
    check_shot(shots[i], walls[i], velocity, restitutions[i % 2]);
  }
}

typedef struct GroundCrash {
  SceneBody body;
  uint64_t ground; // a level's id, or 0
  double speed;    // upwards, after the last tick
  double largest_change;
  uint64_t tick_of_change;
} GroundCrash;

enum { ON_TERRAIN, ON_LEVEL, ON_FIELD, GROUND_KINDS };

// A NULL model stands for a box. Vehicles fall on their roofs, so no wheel or engine takes a share.
static GroundCrash start_crash(int ground, const char *model) {
  SceneWorld *world =
      scene_world(.weightless = true,
                  .terrain = ground == ON_TERRAIN ? scene_terrain(16, 16, 1) : NULL);
  GroundCrash crash = {.speed = -30};
  if (ground == ON_LEVEL) {
    crash.ground = scene_prop(world, scene_level(floor_mesh(16, 16, 1)), VEC_ZERO).id;
  } else if (ground == ON_TERRAIN) {
    add_field(world, "terrain: {}, strength: 0");
  } else {
    add_field(world, "floor: {}, solid: true, strength: 0, gravity: 0");
  }
  scene_request(world, "define_vehicle", "name: glider, hover: {mass: %g, drag: 0, pull: 0.1}",
                CAR_MASS);
  SceneBodyDef def = {.position = {8, 6.1, 8},
                      .velocity = {0, crash.speed, 0},
                      .orientation = rotation_about(VEC_Z, 180),
                      .contact_threshold = 500,
                      .mass = CAR_MASS};
  crash.body = model == NULL ? scene_spawn_prop(world, scene_cube(1), def)
                             : scene_spawn_vehicle(world, model, def);
  return crash;
}

static void check_hardest_contact(const GroundCrash *crash) {
  const SceneWorld *world = crash->body.world;
  const Pb(Event) *hardest = next_contact(world);
  ASSERT(hardest != NULL);
  for (const Pb(Event) *event = hardest; event != NULL; event = next_contact(world)) {
    hardest = event->contact->impulse->y > hardest->contact->impulse->y ? event : hardest;
  }
  const Pb(Contact) *contact = hardest->contact;
  ASSERT(hardest->tick == crash->tick_of_change);
  ASSERT(contact->body == crash->body.id && contact->other == crash->ground);
  ASSERT_RELATIVE(contact->impulse->y, CAR_MASS * crash->largest_change, 0.05);
  ASSERT_VEC_NEAR(scene_read_vec(contact->normal), VEC_Y, 0.01);
  ASSERT_NEAR(scene_relative(world, contact->point).y, 0, 0.05);
}

SCENE_TEST(logic, a_crash_into_the_ground_is_reported) {
  const char *models[] = {NULL, "car", "glider"};
  GroundCrash crashes[GROUND_KINDS * 3];
  for (int i = 0; i < LENGTH(crashes); i++) {
    crashes[i] = start_crash(i / 3, models[i % 3]);
  }
  for (uint64_t tick = 1; tick <= 14; tick++) {
    scene_step(1);
    for (GroundCrash *crash = crashes; crash < crashes + LENGTH(crashes); crash++) {
      double speed = scene_state(crash->body).velocity.y;
      if (speed - crash->speed > crash->largest_change) {
        crash->largest_change = speed - crash->speed;
        crash->tick_of_change = tick;
      }
      crash->speed = speed;
    }
  }
  for (int i = 0; i < LENGTH(crashes); i++) {
    check_hardest_contact(&crashes[i]);
  }
}

// The impulse is 50 N s.
SCENE_TEST_AT_ORIGIN(logic, the_lower_threshold_of_a_pair_counts_and_changes_no_motion) {
  const struct {
    int of_world, of_body;
    bool is_reported;
  } cases[] = {{0, 0, false}, {60, 0, false}, {40, 0, true}, {60, 40, true}, {0, 40, true}};
  SceneWorld *worlds[LENGTH(cases)];
  for (int i = 0; i < LENGTH(cases); i++) {
    worlds[i] = scene_world(.weightless = true,
                            .yaml = scene_format("contact_threshold: %d", cases[i].of_world));
    scene_prop(worlds[i], scene_sphere(0.5), VEC_ZERO, .velocity = {10, 0, 0}, .mass = 10);
    configure_body(scene_prop(worlds[i], scene_sphere(0.5), vec(1.4, 0, 0), .mass = 10),
                   scene_format("contact_threshold: %d", cases[i].of_body));
  }
  scene_step(5);
  for (int i = 0; i < LENGTH(cases); i++) {
    ASSERT(scene_world_hash(worlds[i]) == scene_world_hash(worlds[0]));
    ASSERT((next_contact(worlds[i]) != NULL) == cases[i].is_reported);
    ASSERT(next_contact(worlds[i]) == NULL);
  }
}

SCENE_TEST_AT_ORIGIN(logic, thousands_of_contacts_in_one_step_are_all_reported) {
  enum { SIDE = 48, BALLS = SIDE * SIDE };
  SceneWorld *world = scene_world(.weightless = true, .yaml = "contact_threshold: 1");
  const SceneShape *ball = scene_sphere(0.5);
  uint64_t *ids = SCENE_NEW(uint64_t, BALLS);
  for (int i = 0; i < BALLS; i++) {
    int row = i / SIDE;
    ids[i] = scene_prop(world, ball, vec(i % SIDE * 2, 0.5, row * 2), .velocity = {3, -6, 0},
                        .mass = 2, .friction = GIVEN(0), .tag = (uint64_t)i)
                 .id;
  }
  scene_prop(world, scene_box(100, 1, 100), vec(47, -0.5, 47), .is_static = true);
  for (int i = 0; i < SIDE; i++) {
    scene_prop(world, scene_box(0.2, 2, 100), vec(2 * i + 0.6, 1, 47), .is_static = true);
  }
  scene_step(1);
  Vec *impulses = SCENE_NEW(Vec, BALLS);
  int count = 0;
  for (const Pb(Event) *event = NULL; (event = next_contact(world)) != NULL; count++) {
    uint64_t i = event->contact->tag;
    ASSERT(i < BALLS && event->contact->body == ids[i]);
    impulses[i] = vec_add(impulses[i], scene_read_vec(event->contact->impulse));
  }
  ASSERT(count == 2 * BALLS);
  for (int i = 0; i < BALLS; i++) {
    ASSERT_VEC_NEAR(impulses[i], vec(-6, 12, 0), 0.1);
  }
}
