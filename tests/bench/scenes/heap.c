// Concave props of a metre, turned at random and poured ten deep into a walled pit.
#include "tests/bench/scenes/procedural_mesh.h"
#include "tests/bench/scenes/scene.h"
#include "tests/support/random.h"

enum { DEPTH = 10, BORDER = 8, WALLS = 4, KINDS = 3 };
// Far enough apart that no two start overlapping, however they are turned.
static const double spacing = 1.5;
static const double wall_height = 20;

static uint32_t props_across(uint32_t count) { return (uint32_t)ceil(sqrt(count / (double)DEPTH)); }

// The pit has a square metre for each ten props. They start in layers above it, a prop to each
// 1.5 m, so it takes more than ten layers to fill.
static double pit_width(uint32_t count) { return fmax(props_across(count), spacing); }

static uint32_t ground_side(uint32_t count) { return (uint32_t)pit_width(count) + 2 * BORDER; }

static void size(uint32_t count, SimConfig *config) {
  config->max_bodies = 3 * count + WALLS;
  config->terrain_mib = bench_terrain_mib(ground_side(count));
  config->shape_mib = 4;
}

static bool build_walls(BenchSim *bench, double width, Status *status) {
  bool ok = true;
  for (int i = 0; ok && i < WALLS; i++) {
    double along = BORDER + width / 2;
    double across = i % 2 == 0 ? BORDER - 0.5 : BORDER + width + 0.5;
    ShapeDef shape = {
        .shape_type = SHAPE_BOX,
        .extent = {i < 2 ? 0.5 : width / 2 + 1, wall_height, i < 2 ? width / 2 + 1 : 0.5}};
    BodyDef wall = {.properties = body_properties_of_shape(shape, 1)};
    wall.properties.body_type = BODY_STATIC;
    wall.properties.friction = 0.5f;
    Motion motion = {.position = {i < 2 ? across : along, wall_height - 1, i < 2 ? along : across},
                     .orientation.w = 1};
    uint64_t id = 0;
    ok = body_spawn(bench->sim, bench->world, &wall, &motion, &id, status);
  }
  return ok;
}

// Frees the mesh. The caller releases the collider.
static bool make_prop(BenchSim *bench, ProceduralMesh mesh, BodyDef *def, Status *status) {
  CookDesc desc = {.mesh = mesh_of_bytes(&mesh.vertices, &mesh.triangles),
                   .resolution = 64,
                   .particle_budget = 512};
  def->collider = bench_load_shape(bench, &desc, status);
  procedural_mesh_free(&mesh);
  if (def->collider != NULL) {
    ShapeDef shape = {.shape_type = SHAPE_MESH, .mesh = def->collider->mesh, .scale = 1};
    def->properties = body_properties_of_shape(shape, 1000 * shape.mesh->measures.volume);
    def->properties.friction = 0.5f;
  }
  return def->collider != NULL;
}

static bool build(BenchSim *bench, Status *status) {
  double width = pit_width(bench->count);
  BodyDef kinds[KINDS] = {0};
  bool ok = bench_create_world(bench, ground_side(bench->count), bench_flat_height, status) &&
            build_walls(bench, width, status) &&
            make_prop(bench, procedural_mesh_torus(0.37, 0.13, 48), &kinds[0], status) &&
            make_prop(bench, procedural_mesh_bowl(0.5, 0.08), &kinds[1], status) &&
            make_prop(bench, procedural_mesh_l_shape(1, 0.35f), &kinds[2], status);
  uint32_t across = (uint32_t)(width / spacing);
  double pitch = width / across;
  Random random = random_seeded(2);
  for (uint32_t i = 0; ok && i < bench->count; i++) {
    uint32_t row = i / across % across;
    uint32_t layer = i / across / across;
    Motion motion = {.position = {BORDER + (i % across + 0.5) * pitch, (layer + 0.5) * spacing,
                                  BORDER + (row + 0.5) * pitch},
                     .orientation = random_rotation(&random)};
    const BodyDef *kind = &kinds[(uint32_t)random_between(&random, 0, KINDS) % KINDS];
    ok = body_spawn(bench->sim, bench->world, kind, &motion, &bench->ids[i], status);
  }
  for (int i = 0; i < KINDS; i++) {
    collider_release(bench->sim, kinds[i].collider);
  }
  return ok;
}

const BenchScene scene_heap = {"heap", 240, size, build, .compute_controls = NULL};
