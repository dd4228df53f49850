// Convex hulls of 32 random points on a sphere of radius 2 m, dropped in columns 80 high, after
// Box3D's benchmark. The timed ticks start as the top of each column lands.
#include "server/sim/assets/shape_content.h"
#include "tests/bench/scenes/scene.h"
#include "tests/support/random.h"

enum { HIGH = 80, PITCH = 4, BORDER = 200 };

static uint32_t columns_across(uint32_t count) {
  return (uint32_t)ceil(sqrt(count / (double)HIGH));
}

static uint32_t ground_side(uint32_t count) { return columns_across(count) * PITCH + 2 * BORDER; }

static void size(uint32_t count, SimConfig *config) {
  config->max_bodies = 2 * count;
  config->terrain_mib = bench_terrain_mib(ground_side(count));
  config->shape_mib = 1;
}

static bool build(BenchSim *bench, Status *status) {
  Random random = random_seeded(3);
  for (bench->point_count = 0; bench->point_count < BENCH_HULL_POINTS; bench->point_count++) {
    bench->points[bench->point_count] = quat_rotate(random_rotation(&random), v3(2, 0, 0));
  }
  Bytes content = {0};
  hull_content_pack(BENCH_HULL_POINTS, &content);
  CookDesc desc = {{.vertices = bench->points, .vertex_count = BENCH_HULL_POINTS},
                   .content = content.data,
                   .content_size = content.size};
  BodyDef rock = {0};
  bool ok = bench_create_world(bench, ground_side(bench->count), bench_flat_height, status);
  rock.collider = ok ? bench_load_shape(bench, &desc, status) : NULL;
  bytes_free(&content);
  if (rock.collider == NULL) {
    return false;
  }
  ShapeDef shape = {.shape_type = SHAPE_CONVEX_HULL, .mesh = rock.collider->mesh, .scale = 1};
  rock.properties = body_properties_of_shape(shape, 1000 * shape.mesh->measures.volume);
  rock.properties.friction = 0.6f;
  uint32_t across = columns_across(bench->count);
  for (uint32_t i = 0; ok && i < bench->count; i++) {
    uint32_t column = i / HIGH;
    uint32_t row = column / across;
    Motion motion = {.position = {BORDER + column % across * PITCH, (i % HIGH + 0.5) * PITCH,
                                  BORDER + row * PITCH},
                     .orientation.w = 1};
    ok = body_spawn(bench->sim, bench->world, &rock, &motion, &bench->ids[i], status);
  }
  collider_release(bench->sim, rock.collider);
  return ok;
}

const BenchScene scene_hulls = {"hulls", 480, size, build, .compute_controls = NULL};
