// The distance grid, against the exact distances of boxes.
#include <criterion/criterion.h>

#include "server/sim/assets/voxelized_mesh.h"
#include "server/sim/lifecycle.h"
#include "tests/support/car_world.h"
#include "tests/support/random.h"

typedef struct Brick {
  Vec3 center;
  Vec3 half;
} Brick;

static float box_distance(Brick box, Quat turn, Vec3 point) {
  Vec3 past = v3_sub(v3_abs(v3_sub(quat_rotate(quat_inverse(turn), point), box.center)), box.half);
  return v3_length(v3_max(past, v3_all(0))) + min_float(v3_max_component(past), 0);
}

static CookedMesh *voxelize_boxes(const Brick *boxes, uint32_t count, Quat turn) {
  static const uint32_t quads[6][4] = {{0, 1, 3, 2}, {4, 6, 7, 5}, {0, 4, 5, 1},
                                       {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 5, 7, 3}};
  Vec3 vertices[16];
  uint32_t triangles[24][3];
  for (uint32_t i = 0; i < 8 * count; i++) {
    Vec3 signs = v3(i & 4U ? 1 : -1, i & 2U ? 1 : -1, i & 1U ? 1 : -1);
    vertices[i] = quat_rotate(turn, v3_add(boxes[i / 8].center, v3_mul(boxes[i / 8].half, signs)));
  }
  for (uint32_t i = 0; i < 12 * count; i++) {
    for (uint32_t corner = 0; corner < 3; corner++) {
      triangles[i][corner] = i / 12 * 8 + quads[i % 12 / 2][corner == 0 ? 0 : corner + i % 2];
    }
  }
  CookDesc recipe = {.mesh = {vertices, 8 * count, triangles, 12 * count},
                     .resolution = 40,
                     .particle_budget = 256};
  CookProgress watch = {0};
  Status status;
  Sim *sim = test_sim_create(GATHERER_COMPUTE);
  Voxelizer *voxelizer = voxelizer_create(sim->gpu, &status);
  cr_assert_not_null(voxelizer, "%s", status.message);
  CookedMesh *shape = voxelized_mesh_cook(voxelizer, &recipe, &watch, &status);
  cr_assert_not_null(shape, "%s", status.message);
  voxelizer_destroy(voxelizer);
  sim_destroy(sim);
  return shape;
}

static float interpolate(const CookedMesh *shape, Vec3 point) {
  Vec3 at =
      v3_scale(v3_sub(point, vector_of_point(shape->grid_origin)), 1 / (float)shape->voxel_size);
  float sum = 0;
  for (int corner = 0; corner < 8; corner++) {
    int x = (int)at.x + (corner & 1);
    int y = (int)at.y + (corner >> 1 & 1);
    int z = (int)at.z + (corner >> 2);
    Vec3 weight = v3_sub(v3_all(1), v3_abs(v3_sub(at, v3((float)x, (float)y, (float)z))));
    sum += weight.x * weight.y * weight.z *
           shape->sdf[(z * shape->grid_size.y + y) * shape->grid_size.x + x];
  }
  return sum;
}

Test(shape, distances_are_exact_near_the_surface_and_close_elsewhere) {
  Random random = random_seeded(8);
  Brick box = {v3_all(0), v3(1, 0.6f, 0.4f)};
  Quat turn = random_rotation(&random);
  CookedMesh *shape = voxelize_boxes(&box, 1, turn);
  const float *distance = shape->sdf;
  for (int z = 0; z < shape->grid_size.z; z++) {
    for (int y = 0; y < shape->grid_size.y; y++) {
      for (int x = 0; x < shape->grid_size.x; x++, distance++) {
        Vec3 point = vector_of_point(cooked_mesh_point(shape, v3((float)x, (float)y, (float)z)));
        double exact = box_distance(box, turn, point) / shape->voxel_size;
        cr_assert_float_eq(*distance, exact, fabs(exact) < 1.5 ? 0.002 : 0.3, "%g for %g",
                           (double)*distance, exact);
      }
    }
  }
  cooked_mesh_destroy(shape);
}

static void check_fin(float half_thickness, Quat turn, Random *random) {
  const Brick boxes[] = {{v3_all(0), v3_all(0.5f)},
                         {v3(0.9f, 0, 0), v3(0.5f, 0.4f, half_thickness)}};
  CookedMesh *shape = voxelize_boxes(boxes, 2, turn);
  for (int i = 0; i < 3000; i++) {
    Vec3 on_fin = v3_add(boxes[1].center, v3_mul(boxes[1].half, random_vector(random, 1)));
    on_fin.z = 0;
    // Within the reach of the body's deep voxels a fin is not padded: see
    // docs/build-a-game/meshes.md.
    if (on_fin.x > 0.5 + 4 * shape->voxel_size) {
      cr_assert_lt(interpolate(shape, quat_rotate(turn, on_fin)), 0);
    }
  }
  int at_tip = 0;
  for (uint32_t i = 0; i < shape->particle_count; i++) {
    Vec3 particle = vector_of_point(cooked_mesh_point(shape, shape->particles[i]));
    at_tip += quat_rotate(quat_inverse(turn), particle).x > 1.399f;
  }
  cr_assert_geq(at_tip, 2);
  cooked_mesh_destroy(shape);
}

// A voxel is about 0.045 here.
Test(shape, a_fin_thinner_than_a_voxel_is_solid_and_has_particles) {
  Random random = random_seeded(9);
  check_fin(0.0001f, quat_of(v3_all(0), 1), &random);
  check_fin(0.001f, random_rotation(&random), &random);
  check_fin(0.01f, random_rotation(&random), &random);
  check_fin(0.02f, random_rotation(&random), &random);
}
