#include "tests/physics/shapes/solids.h"

const SceneShape *hull_box(Vec size, Vec center) {
  Vec corners[8];
  for (int i = 0; i < 8; i++) {
    corners[i] = vec_add(center, box_corner_at(vec_scale(size, 0.5), i));
  }
  return scene_hull(corners, 8);
}

const SceneShape *hull_rock(SceneRandom *random, Vec half_axes, Vec *points, int count) {
  for (int i = 0; i < count; i++) {
    points[i] = vec_mul(draw_direction(random), half_axes);
  }
  return scene_hull(points, count);
}

const SceneShape *table_shape(void) {
  SceneChild children[5] = {{scene_box(2, 0.1, 2), .position = {0, TABLE_HEIGHT - 0.05, 0}}};
  for (int i = 1; i < 5; i++) {
    children[i] = (SceneChild){
        scene_cylinder(0.05, TABLE_HEIGHT - 0.1),
        .position = {i & 1 ? 0.9 : -0.9, (TABLE_HEIGHT - 0.1) / 2, i & 2 ? 0.9 : -0.9}};
  }
  return scene_compound(children, 5);
}

// Boxes and hulls in turn.
static const SceneShape *tiles(double thickness) {
  enum { ACROSS = 16 };
  SceneChild children[ACROSS * ACROSS];
  double side = GROUND_SIDE / ACROSS;
  const SceneShape *kinds[] = {scene_box(side, thickness, side),
                               hull_box(vec(side, thickness, side), VEC_ZERO)};
  for (int i = 0; i < ACROSS * ACROSS; i++) {
    int row = i / ACROSS;
    Vec place = vec(i % ACROSS - (ACROSS - 1) / 2.0, 0, row - (ACROSS - 1) / 2.0);
    children[i] = (SceneChild){kinds[i % 3 == 0], .position = vec_scale(place, side)};
  }
  return scene_compound(children, ACROSS * ACROSS);
}

SceneWorld *world_with_ground(GroundKind kind, double thickness, Vec gravity) {
  static const char *const names[] = {"box",  "terrain",  "level",    "field",
                                      "hull", "cylinder", "compound", "mesh"};
  static int count;
  SceneWorld *world =
      scene_world(.name = scene_format("%s %d", names[kind], ++count), .gravity = gravity,
                  .terrain =
                      kind == GROUND_TERRAIN ? scene_terrain(GROUND_SIDE, GROUND_SIDE, 0.5) : NULL);
  const SceneShape *slab = NULL;
  if (kind == GROUND_LEVEL) {
    scene_prop(world, scene_level(floor_mesh(GROUND_SIDE, GROUND_SIDE, 1)), VEC_ZERO,
               .friction = GIVEN(1));
  } else if (kind == GROUND_FIELD) {
    add_field_at(world, VEC_ZERO, "floor: {}, solid: true, friction: 1");
  } else if (kind == GROUND_MESH) {
    // Its SDF must be some voxels thick.
    thickness = GROUND_SIDE / 8;
    slab = scene_voxelized_box(GROUND_SIDE, thickness, GROUND_SIDE, 32);
  } else if (kind == GROUND_BOX || kind == GROUND_HULL) {
    slab = kind == GROUND_BOX ? scene_box(GROUND_SIDE, thickness, GROUND_SIDE)
                              : hull_box(vec(GROUND_SIDE, thickness, GROUND_SIDE), VEC_ZERO);
  } else if (kind != GROUND_TERRAIN) {
    slab = kind == GROUND_CYLINDER ? scene_cylinder(GROUND_SIDE * M_SQRT1_2, thickness)
                                   : tiles(thickness);
  }
  if (slab != NULL) {
    scene_prop(world, slab, vec_add_scaled(GROUND_MIDDLE, VEC_Y, -thickness / 2), .is_static = true,
               .friction = GIVEN(1));
  }
  return world;
}
