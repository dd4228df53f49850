// Leases are moved at the worst moments. Each pool is cut down to just what the test needs.
#include <criterion/criterion.h>

#include "server/sim/assets/collider.h"
#include "server/sim/assets/shape_cooker.h"
#include "server/sim/field.h"
#include "server/sim/lifecycle.h"
#include "server/sim/queries/state_hash.h"
#include "tests/support/car_world.h"

// Contacts may overlap by 5 mm.
static const double resting = 0.006;

static Sim *sim;
static Status status;

static void set_up(void) { sim = test_sim_create(GATHERER_COMPUTE); }

static void tear_down(void) { sim_destroy(sim); }

TestSuite(compaction, .init = set_up, .fini = tear_down);

static CarWorld create_world(const char *name, Terrain *terrain) {
  WorldDef def = world_def_defaults(name, terrain, (Point){0});
  CarWorld fixture = {.sim = sim, .world = world_create(sim, &def, &status)};
  cr_assert_not_null(fixture.world, "%s", status.message);
  return fixture;
}

static uint64_t spawn(const CarWorld *fixture, const BodyDef *def, Point at) {
  uint64_t id = 0;
  cr_assert(body_spawn(sim, fixture->world, def, &(Motion){at, .orientation.w = 1}, &id, &status));
  return id;
}

// A ball of radius 0.5, just above `ground`.
static uint64_t drop_ball(const CarWorld *fixture, Point ground) {
  BodyDef ball = {.properties = body_properties_of_shape(
                      (ShapeDef){.shape_type = SHAPE_SPHERE, .extent = {0.5, 0.5, 0.5}}, 10)};
  return spawn(fixture, &ball, (Point){ground.x, ground.y + 0.6, ground.z});
}

static void expect_ball_on(CarWorld *fixture, uint64_t ball, double ground) {
  Point at = point_of_position(car_world_read_back(fixture, ball).state.body.position);
  cr_assert_float_eq(at.y, ground + 0.5, resting, "at %g, %g, %g", at.x, at.y, at.z);
}

typedef struct Terraces {
  Bytes heights;
  Bytes materials;
  TerrainBuild build;
} Terraces;

// Each tile is level, and as high as its number. Returns the words that it will take.
static uint32_t begin_terraces(Terraces *terraces, uint32_t tiles_across) {
  uint32_t side = tiles_across * TILE_CELLS + 1;
  Heightmap map = {.columns = side, .rows = side, .cell_size = 1};
  *terraces = (Terraces){0};
  float *heights = (float *)bytes_extend(&terraces->heights, sizeof(float) * side * side);
  for (uint32_t i = 0; i < side * side; i++) {
    uint32_t tile = i / side / TILE_CELLS * tiles_across + i % side / TILE_CELLS;
    heights[i] = (float)tile;
  }
  terrain_build_init(&terraces->build, &map, &terraces->heights, &terraces->materials);
  return heightmap_pool_words(&map);
}

Test(compaction, a_terrain_that_moves_while_it_is_uploaded_is_whole) {
  enum { ACROSS = 15, TILES = ACROSS * ACROSS };
  Terraces first;
  Terraces moved;
  Terraces last;
  begin_terraces(&first, 1);
  sim->terrain_pool.words = begin_terraces(&moved, ACROSS) + begin_terraces(&last, 2);
  cr_assert(terrain_build_finish(sim, &first.build, &status));
  // It slides by less than its length, and is longer than the scratch buffer.
  while (moved.build.tiles_uploaded < TILES / 2) {
    cr_assert_eq(terrain_build_advance(sim, &moved.build, &status), PROGRESS_AGAIN);
  }
  terrain_build_deinit(sim, &first.build);
  cr_assert(terrain_build_finish(sim, &last.build, &status), "%s", status.message);
  cr_assert(moved.build.terrain->allocation.first_word == 0 && moved.build.tiles_uploaded < TILES);
  cr_assert(terrain_build_finish(sim, &moved.build, &status));

  CarWorld fixture = create_world("terraces", moved.build.terrain);
  uint64_t balls[TILES];
  for (uint32_t tile = 0; tile < TILES; tile++) {
    uint32_t row = tile / ACROSS;
    balls[tile] = drop_ball(&fixture, (Point){tile % ACROSS * 64 + 32, tile, row * 64 + 32});
  }
  car_world_step(&fixture, 20);
  for (uint32_t tile = 0; tile < TILES; tile++) {
    expect_ball_on(&fixture, balls[tile], tile);
  }
  terrain_build_deinit(sim, &moved.build);
  terrain_build_deinit(sim, &last.build);
}

// A row of so many triangles, 1 m apart along x, each level and as high as its number over 16.
static CookedMesh *make_stairs(ShapeCooker *workshop, uint32_t count) {
  Vec3(*corners)[3] = memory_zeroed(count, sizeof *corners);
  uint32_t(*triangles)[3] = memory_zeroed(count, sizeof *triangles);
  for (uint32_t i = 0; i < 3 * count; i++) {
    const Vec3 around[] = {v3(-0.4f, 0, -1), v3(0, 0, 2), v3(0.4f, 0, -1)};
    uint32_t step = i / 3;
    corners[step][i % 3] = v3_add(around[i % 3], v3((float)step, (float)step / 16, 0));
    triangles[step][i % 3] = i;
  }
  CookDesc recipe = {.mesh = {corners[0], 3 * count, triangles, count}};
  CookedMesh *shape = shape_cooker_cook_now(workshop, &recipe, &status);
  cr_assert_not_null(shape, "%s", status.message);
  free(corners);
  free(triangles);
  return shape;
}

static Collider *upload(Collider *collider) {
  cr_assert_not_null(collider, "%s", status.message);
  Progress progress = PROGRESS_AGAIN;
  while (progress == PROGRESS_AGAIN) {
    progress = collider_upload(sim, collider, &status);
  }
  cr_assert_eq(progress, PROGRESS_DONE, "%s", status.message);
  return collider;
}

static BodyDef define_level(Collider *collider) {
  BodyDef def = {body_properties_of_shape(shape_def_of_mesh(collider->mesh), 1),
                 .collider = collider};
  def.properties.body_type = BODY_STATIC;
  return def;
}

static void ignore(void *user) { (void)user; }

Test(compaction, a_level_moves_under_staged_spawns_old_definitions_and_its_own_upload) {
  enum { GONE, SMALL, LARGE, LAST, SHAPES, LARGE_STEPS = 16000 };
  const uint32_t steps[SHAPES] = {3, 5, LARGE_STEPS, 9};
  ShapeCooker workshop;
  cr_assert(shape_cooker_init(&workshop, sim->gpu, ignore, NULL, &status));
  CookedMesh *shapes[SHAPES];
  sim->shape_pool.words = 0;
  for (int i = 0; i < SHAPES; i++) {
    shapes[i] = make_stairs(&workshop, steps[i]);
    sim->shape_pool.words += i != GONE ? (shapes[i]->word_count + SHAPE_QUAD_WORDS - 1) /
                                             SHAPE_QUAD_WORDS * SHAPE_QUAD_WORDS
                                       : 0;
  }
  Collider *gone = upload(collider_acquire(sim, shapes[GONE], &status));
  BodyDef small = define_level(upload(collider_acquire(sim, shapes[SMALL], &status)));
  Collider *large = collider_acquire(sim, shapes[LARGE], &status);
  cr_assert_eq(collider_upload(sim, large, &status), PROGRESS_AGAIN);
  CarWorld fixture = create_world("stairs", NULL);
  uint64_t sent = spawn(&fixture, &small, (Point){0, 0, 10});
  car_world_step(&fixture, 1);
  spawn(&fixture, &small, (Point){0, 0, 20});
  collider_release(sim, gone);

  BodyDef last = define_level(upload(collider_acquire(sim, shapes[LAST], &status)));
  cr_assert(small.collider->allocation.first_word == 0 &&
            range_allocator_free_words(&sim->shape_pool) == 0);
  uint64_t late = spawn(&fixture, &small, (Point){0, 0, 30});
  cr_assert_eq(body_record(fixture.world, late)->look, body_record(fixture.world, sent)->look);
  BodyDef whole = define_level(upload(large));
  spawn(&fixture, &whole, (Point){0, 0, 40});
  spawn(&fixture, &last, (Point){0, 0, 50});
  const int places[][2] = {
      {4, 10}, {4, 20}, {4, 30}, {0, 40}, {LARGE_STEPS / 2, 40}, {LARGE_STEPS - 1, 40}, {8, 50}};
  uint64_t balls[COUNT_OF(places)];
  for (size_t i = 0; i < COUNT_OF(places); i++) {
    balls[i] = drop_ball(&fixture, (Point){places[i][0], places[i][0] / 16.0, places[i][1]});
  }
  car_world_step(&fixture, 20);
  for (size_t i = 0; i < COUNT_OF(places); i++) {
    expect_ball_on(&fixture, balls[i], places[i][0] / 16.0);
  }

  car_world_destroy(&fixture);
  collider_release(sim, small.collider);
  collider_release(sim, last.collider);
  collider_release(sim, large);
  for (int i = 0; i < SHAPES; i++) {
    shape_cooker_release(shapes[i]);
  }
  shape_cooker_stop(&workshop);
  shape_cooker_deinit(&workshop);
}

static void add_field(const CarWorld *fixture, uint32_t kind, Point at, double radius) {
  FieldDef def = {
      .field = field_default_for_terrain(), .motion = {at, .orientation.w = 1}, .radius = radius};
  def.field.kind = kind;
  def.field.extent = v3_all(2);
  uint32_t id = 0;
  cr_assert(field_add(sim, fixture->world, &def, &id, &status), "%s", status.message);
}

static uint64_t hash_of(const CarWorld *fixture) {
  uint64_t hash = 0;
  cr_assert(world_hash(sim, fixture->world, &hash, &status));
  return hash;
}

Test(compaction, the_field_index_fills_to_its_last_word_and_fields_and_viewers_stay) {
  enum { VIEWERS = 40 };
  const Point viewers[VIEWERS + 1] = {{1, 2, 3}, {4, 5, 6}};
  CarWorld other = create_world("other", NULL);
  CarWorld fixture = create_world("fields", NULL);
  cr_assert(field_set_viewers(sim, other.world, viewers, VIEWERS / 2, &status));
  cr_assert(field_set_viewers(sim, fixture.world, viewers, VIEWERS, &status));
  add_field(&fixture, FIELD_FLOOR, (Point){0}, INFINITY);
  add_field(&fixture, FIELD_SPHERE, (Point){0, 100, 0}, 2);
  uint64_t hash = hash_of(&fixture);
  Allocation before = fixture.world->field_allocation;

  sim->field_index.words = sim->field_index.words_used + 3 * VIEWERS / 2;
  cr_assert_not(field_set_viewers(sim, other.world, viewers, VIEWERS + 1, &status));
  cr_assert(field_set_viewers(sim, other.world, viewers + 1, VIEWERS, &status), "%s",
            status.message);
  cr_assert_lt(fixture.world->field_allocation.first_word, before.first_word);
  cr_assert_eq(hash_of(&fixture), hash);
  GpuResult result;
  const FieldAnswer *answers =
      field_query(sim, fixture.world, (Point[]){{50, 3, 0}, {0, 106, 0}}, 2, &result, &status);
  cr_assert_float_eq(answers[0].clearance, 3, 1e-4);
  cr_assert_float_eq(answers[1].clearance, 4, 1e-4);
}
