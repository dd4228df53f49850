// The new shapes as the targets and the shapes of queries, and as triggers.
#include "tests/physics/queries/queries.h"
#include "tests/physics/shapes/solids.h"

enum { ROCK_POINTS = 16, RAYS = 60 };

// A row of Hits.parts.
typedef struct PartRow {
  int32_t child;
  int32_t material;
  uint64_t tag;
} PartRow;

static const Pb(ServerMessage) * sweep(const SceneWorld *world, const SceneShape *shape,
                                       Rotation orientation, const TestRay *rays, int count) {
  Pb(Cast) *request = cast_request(world, rays, count, 0);
  request->shape = shape->message;
  request->orientation = scene_write_rotation(orientation);
  return scene_send(world, &request->base);
}

// The box has exact kernels of its own, which the other tests check against brute force.
SCENE_TEST(shapes, a_hull_and_a_compound_answer_casts_as_the_box_that_they_fill) {
  const Vec size = {2, 1, 3};
  const SceneChild halves[] = {
      {scene_box(1, 1, 3), .position = {-0.5, 0, 0}},
      {hull_box(vec(3, 1, 1), VEC_ZERO), {0.5, 0, 0}, rotation_about(VEC_Y, 90), NULL}};
  const SceneShape *shapes[] = {scene_box(2, 1, 3), hull_box(size, VEC_ZERO),
                                scene_compound(halves, 2)};
  SceneRandom random = {1};
  Rotation orientation = draw_rotation(&random);
  SceneWorld *worlds[3];
  for (int i = 0; i < 3; i++) {
    scene_prop(worlds[i] = scene_world(), shapes[i], VEC_ZERO, .orientation = orientation,
               .is_static = true, .scale = 1.5);
  }
  TestRay rays[RAYS];
  for (int i = 0; i < RAYS; i++) {
    Vec origin = vec_scale(draw_direction(&random), i % 10 == 0 ? 0.3 : 40);
    rays[i] = ray_towards(origin, draw_vec(&random, 2), 100);
  }
  for (int round = 0; round < 2; round++) {
    const HitRow *expected = cast_many(worlds[0], rays, RAYS, 0.4 * round);
    for (int i = 0; i < 2 * RAYS; i++) {
      const HitRow *hit = cast_many(worlds[1 + i / RAYS], &rays[i % RAYS], 1, 0.4 * round);
      ASSERT(isinf(hit->distance) == isinf(expected[i % RAYS].distance));
      if (!isinf(hit->distance)) {
        ASSERT_NEAR(hit->distance, expected[i % RAYS].distance, MM);
        ASSERT_VEC_NEAR(vec_of_floats(hit->normal), vec_of_floats(expected[i % RAYS].normal), 0.01);
      }
    }
  }
}

SCENE_TEST(shapes, rays_meet_a_cylinder_on_its_side_and_its_caps_and_pass_its_corners) {
  SceneWorld *world = scene_world();
  SceneBody body = scene_prop(world, scene_cylinder(1, 2), VEC_ZERO, .is_static = true);
  HitRow side = raycast(world, vec(10, 0.5, 0.6), vec(-1, 0, 0), 20);
  ASSERT(side.body == body.id);
  ASSERT_NEAR(side.distance, 9.2, 1e-4);
  ASSERT_VEC_NEAR(vec_of_floats(side.normal), vec(0.8, 0, 0.6), 1e-3);
  ASSERT_NEAR(raycast(world, vec(0.7, 5, 0.7), VEC_DOWN, 20).distance, 4, 1e-4);
  ASSERT(isinf(raycast(world, vec(0.72, 5, 0.72), VEC_DOWN, 20).distance));
  // A ball of 0.5 m that passes 0.3 m outside the rim meets it 0.4 m early.
  ASSERT_NEAR(sphere_cast(world, vec(1.3, 5, 0), VEC_DOWN, 20, 0.5).distance, 3.6, MM);
  ASSERT(overlap(world, scene_sphere(0.2), vec(0.9, 0, 0.9))->n_bodies == 0);
  ASSERT(overlap(world, scene_sphere(0.3), vec(0.9, 0, 0.9))->n_bodies == 1);
}

// Each comes down until its lowest point is on the floor. At that height it overlaps the floor.
SCENE_TEST(shapes, any_shape_is_swept_to_any_ground_and_overlaps_it_there) {
  SceneRandom random = {2};
  Vec points[ROCK_POINTS];
  const SceneShape *rock = hull_rock(&random, vec(0.6, 0.3, 0.4), points, ROCK_POINTS);
  const SceneChild pair[] = {{rock, .position = {0, 0, 0}},
                             {scene_sphere(0.3), .position = {0, -1, 0}}};
  const SceneShape *shapes[] = {rock, scene_cylinder(0.4, 1), scene_box(1, 0.4, 0.6),
                                scene_capsule(0.2, 1), scene_compound(pair, 2)};
  for (int ground = 0; ground < GROUND_KINDS; ground++) {
    SceneWorld *world = world_with_ground(ground, 0.5, VEC_ZERO);
    for (int i = 0; i < 5 && ground != GROUND_FIELD; i++) {
      Rotation orientation = draw_rotation(&random);
      Vec down = vec_unrotate(orientation, VEC_DOWN);
      double of_rock = -INFINITY;
      for (int j = 0; j < ROCK_POINTS; j++) {
        of_rock = fmax(of_rock, vec_dot(points[j], down));
      }
      const double depths[] = {of_rock, 0.4 * hypot(down.x, down.z) + 0.5 * fabs(down.y),
                               vec_dot(vec_abs(down), vec(0.5, 0.2, 0.3)), 0.2 + 0.3 * fabs(down.y),
                               fmax(of_rock, 0.3 - down.y)};
      TestRay ray = {vec(7, 6, 11.1), vec(0.6, -0.8, 0), 30, 0};
      const HitRow *hit = hits_of(sweep(world, shapes[i], orientation, &ray, 1));
      // A mesh is met by the shape's samples, which on a cylinder are a polygon.
      double tolerance = ground == GROUND_MESH ? 0.04 : MM;
      ASSERT_NEAR(6 - 0.8 * hit->distance, depths[i], tolerance);
      ASSERT_VEC_NEAR(vec_of_floats(hit->normal), VEC_Y, 0.01);
      for (int is_in = 0; is_in < 2 && ground != GROUND_TERRAIN; is_in++) {
        Pb(Volume) volume = PB(VOLUME__INIT);
        volume.shape = shapes[i]->message;
        volume.position = scene_write_vec(scene_absolute(
            world,
            vec(11, depths[i] + (ground == GROUND_MESH ? 0.3 : 0.002) * (is_in ? -1 : 1), 11)));
        volume.orientation = scene_write_rotation(orientation);
        Pb(Overlap) request = PB(OVERLAP__INIT);
        request.volumes = &(Pb(Volume) *){&volume};
        request.n_volumes = 1;
        ASSERT(scene_send(world, &request.base)->overlaps->n_bodies == (size_t)is_in);
      }
    }
  }
}

SCENE_TEST(shapes, hits_name_the_child_and_pass_between_children) {
  SceneWorld *world = scene_world();
  SceneChild posts[40];
  for (int i = 0; i < 40; i++) {
    posts[i] = (SceneChild){scene_cylinder(0.2, 2), .position = {(i * 7) % 40, 0, 0},
                            .yaml = scene_format("tag: %d, friction: %g", 100 + i, i / 40.0)};
  }
  scene_prop(world, scene_compound(posts, 40), VEC_ZERO, .is_static = true);
  TestRay rays[41] = {[40] = {{3.5, 0, -5}, {0, 0, 1}, 10, 0}};
  for (int i = 0; i < 40; i++) {
    rays[i] = (TestRay){{posts[i].position.x, 0, -5}, {0, 0, 1}, 10, 0};
  }
  const Pb(ServerMessage) *
      replies[] = {scene_send(world, &cast_request(world, rays, 41, 0)->base),
                   sweep(world, scene_cube(0.4), ROTATION_IDENTITY, rays, 41)};
  for (int i = 0; i < 2 * 41; i++) {
    PartRow part;
    ASSERT(replies[i / 41]->hits->parts.len == 41 * sizeof part);
    memcpy(&part, replies[i / 41]->hits->parts.data + (size_t)(i % 41) * sizeof part, sizeof part);
    ASSERT(part.child == (i % 41 < 40 ? i % 41 : -1) && part.material == -1);
    ASSERT(part.tag == (i % 41 < 40 ? 100U + (unsigned)i % 41 : 0));
  }
  ASSERT(isinf(hits_of(replies[1])[40].distance));
  ASSERT_NEAR(find_ground(world, &(Vec){posts[9].position.x, 5, 0}, 1)->friction, 9 / 40.0, 1e-6);
}

static void add_trigger(SceneWorld *world, const SceneShape *shape, Vec position) {
  Pb(AddTrigger) request = PB(ADD_TRIGGER__INIT);
  request.shape = shape->message;
  request.position = scene_write_vec(scene_absolute(world, position));
  scene_send(world, &request.base);
}

// Returns the time in seconds.
static double expect_crossing(const SceneWorld *world, bool entered) {
  const Pb(Event) *event = scene_next_event(world);
  ASSERT(event != NULL && event->kind_case == PB(EVENT__KIND_CROSSING) &&
         event->crossing->entered == entered);
  return ((double)event->tick - 1 + event->crossing->fraction) * TICK;
}

// A body flies along X at 90 m/s, and is within reach of the trigger between two values of X.
SCENE_TEST(shapes, triggers_and_bodies_cross_by_their_true_shapes) {
  const Vec ramp[] = {{0, 0, -1}, {0, 0, 1}, {2, 0, -1}, {2, 0, 1}, {2, 2, -1}, {2, 2, 1}};
  const SceneChild gate[] = {{scene_cube(1), .position = {0, 0, -2}},
                             {scene_cube(1), .position = {0, 0, 2}}};
  const struct {
    const SceneShape *trigger;
    const SceneShape *body;
    Vec place;
    double from, to;
  } cases[] = {{scene_cylinder(1, 2), scene_sphere(0.25), {0, 0, 0.75}, -1, 1},
               {scene_hull(ramp, 6), scene_cube(0.2), {0, 1.1, 0}, 0.9, 2.1},
               {scene_compound(gate, 2), scene_cylinder(0.3, 1), {0, 0, 2}, -0.8, 0.8},
               {scene_compound(gate, 2), scene_cylinder(0.3, 1), {0, 0, 0}, NAN, NAN},
               {scene_cube(1), scene_compound(gate, 2), {0, 0, 2}, -1, 1},
               {scene_cube(1), scene_compound(gate, 2), {0, 0, 0}, NAN, NAN}};
  SceneWorld *worlds[6];
  for (int i = 0; i < 6; i++) {
    add_trigger(worlds[i] = scene_world(.weightless = true), cases[i].trigger, VEC_ZERO);
    scene_prop(worlds[i], cases[i].body, vec_add(cases[i].place, vec(-5.2, 0, 0)),
               .velocity = {90, 0, 0});
  }
  scene_step(8);
  for (int i = 0; i < 6; i++) {
    if (!isnan(cases[i].from)) {
      ASSERT_NEAR(90 * expect_crossing(worlds[i], true) - 5.2, cases[i].from, 0.002);
      ASSERT_NEAR(90 * expect_crossing(worlds[i], false) - 5.2, cases[i].to + 0.005, 0.003);
    }
    ASSERT(scene_next_event(worlds[i]) == NULL);
  }
}
