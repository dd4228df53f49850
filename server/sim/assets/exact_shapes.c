#include "server/sim/assets/exact_shapes.h"

#include <stdlib.h>
#include <string.h>

#include "common/defs/materials.h"
#include "common/wire/arena.h"
#include "server/cooking/hull_words.h"
#include "server/sim/assets/compound.h"

static void add_materials(const CookDesc *desc, const Material *table, CookedMesh *cooked) {
  for (uint32_t i = 0; i < LEVEL_MATERIALS; i++) {
    cooked->part_restitution = fmaxf(cooked->part_restitution, table[i].restitution);
  }
  cooked->surface = cook_desc_to_asset(&(CookDesc){desc->mesh, .offset = desc->offset});
  cooked->materials = asset_create();
  bytes_append(&cooked->materials->parts[0], desc->content, desc->content_size);
  asset_compute_id(cooked->materials);
}

// `materials` may be NULL.
static CookedMesh *cook_level(const CookDesc *desc, const Pb(LevelMaterials) * materials,
                              CookProgress *progress, Status *status) {
  Material table[LEVEL_MATERIALS];
  BakedLevel level;
  if ((materials != NULL &&
       !level_materials_read(materials, desc->mesh.triangle_count, table, status)) ||
      !level_bake(&desc->mesh, desc->offset, progress, &level, status)) {
    return NULL;
  }
  CookedMesh *cooked = cooked_mesh_create(SHAPE_LEVEL);
  if (materials != NULL) {
    baked_level_add_materials(&level, table, materials->triangle_materials.data);
    add_materials(desc, table, cooked);
  }
  cooked->grid = (SdfRef){.cluster_size = level.node_count, .sides = level.material_word};
  cooked->measures = (ShapeMeasures){
      .center_of_mass = level.center,
      .low = point_add_scaled(level.center, point_of_vector(level_nodes(&level)->low), 1),
      .high = point_add_scaled(level.center, point_of_vector(level_nodes(&level)->high), 1)};
  cooked_mesh_take_words(cooked, &level.words);
  baked_level_free(&level);
  return cooked;
}

static CookedMesh *cook_convex_hull(const CookDesc *desc, uint32_t max_vertices, Status *status) {
  uint32_t count = desc->mesh.vertex_count;
  Point *points = memory_resize(NULL, count, sizeof *points);
  for (uint32_t i = 0; i < count; i++) {
    points[i] = point_add_scaled(desc->offset, point_of_vector(desc->mesh.vertices[i]), 1);
  }
  CookedMesh *cooked = cooked_mesh_create(SHAPE_CONVEX_HULL);
  cooked->hull = memory_zeroed(1, sizeof *cooked->hull);
  bool ok = convex_hull_find(points, count, max_vertices, cooked->hull, status);
  free(points);
  if (!ok) {
    cooked_mesh_destroy(cooked);
    return NULL;
  }
  cooked->measures = cooked->hull->measures;
  cooked->hull_error = cooked->hull->error;
  Bytes words = {0};
  cooked->grid.sides = hull_words_append(cooked->hull, 1, &words);
  float radius = 0;
  for (uint32_t i = 0; i < cooked->hull->vertex_count; i++) {
    Point arm = point_sub(cooked->hull->vertices[i], shape_measures_middle(&cooked->measures));
    radius = fmaxf(radius, (float)point_length(arm));
  }
  memcpy(&cooked->grid.cluster_size, &radius, sizeof radius);
  cooked_mesh_take_words(cooked, &words);
  cooked_mesh_add_surface(cooked);
  return cooked;
}

CookedMesh *exact_shape_cook(const CookDesc *desc, CookProgress *progress, Status *status) {
  if (desc->content_size == 0) {
    return cook_level(desc, NULL, progress, status);
  }
  Arena arena = {.limit = arena_limit_to_unpack(desc->content_size)};
  ProtobufCAllocator allocator = arena_allocator(&arena);
  const Pb(ShapeContent) *content =
      jounce__v1__shape_content__unpack(&allocator, desc->content_size, desc->content);
  CookedMesh *cooked = NULL;
  switch (content != NULL ? content->kind_case : PB(SHAPE_CONTENT__KIND__NOT_SET)) {
  case PB(SHAPE_CONTENT__KIND_LEVEL):
    cooked = cook_level(desc, content->level, progress, status);
    break;
  case PB(SHAPE_CONTENT__KIND_HULL_MAX_VERTICES):
    cooked = cook_convex_hull(desc, content->hull_max_vertices, status);
    break;
  case PB(SHAPE_CONTENT__KIND_COMPOUND):
    cooked = compound_cook(content->compound, progress, status);
    break;
  default:
    status_fail(status, STATUS_MALFORMED, "",
                "what follows the mesh is no ShapeContent of a known kind");
  }
  arena_deinit(&arena);
  return cooked;
}
