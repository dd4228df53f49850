#include "common/geometry/level.h"

#include <stdlib.h>

#include "common/geometry/bvh.h"
#include "common/geometry/ridges.h"

_Static_assert(sizeof(LevelNode) == NODE_WORDS * sizeof(uint32_t), "nodes are packed");
_Static_assert(sizeof(LevelTriangle) == TRIANGLE_WORDS * sizeof(uint32_t), "triangles are packed");

// The centre has few significant digits, so that round coordinates stay exact and a float holds it.
static Point choose_center(const MeshMeasures *measures, Point offset) {
  Point low = point_of_vector(measures->low);
  Point middle = point_scaled(point_add_scaled(low, point_of_vector(measures->high), 1), 0.5);
  double step = ldexp(1, ilogbf(v3_max_component(v3_sub(measures->high, measures->low))) - 16);
  Point steps = point_scaled(point_add_scaled(middle, offset, 1), 1 / step);
  Point whole = {round(steps.x), round(steps.y), round(steps.z)};
  return point_of_vector(vector_of_point(point_scaled(whole, step)));
}

static void write_triangles(const WeldedMesh *weld, BakedLevel *level) {
  level->node_count = (uint32_t)(level->words.size / sizeof(LevelNode));
  level->triangle_count = weld->face_count;
  LevelTriangle *triangles =
      bytes_extend_zeroed(&level->words, weld->face_count * sizeof *triangles);
  for (uint32_t i = 0; i < weld->face_count; i++) {
    for (int corner = 0; corner < 3; corner++) {
      triangles[i].corners[corner] = weld->positions[weld->faces[i].corners[corner]];
    }
  }
}

static void mark_nodes_with_ridges(const BakedLevel *level) {
  LevelNode *nodes = level_nodes(level);
  for (uint32_t at = level->node_count; at-- > 0;) {
    uint32_t count = nodes[at].content & NODE_COUNT_MASK;
    const LevelTriangle *first = level_triangles(level) + (nodes[at].content >> NODE_FIRST_SHIFT);
    uint32_t any =
        count > 0 ? 0
                  : (nodes[at + 1].content | nodes[nodes[at + 1].skip].content) & NODE_HAS_RIDGES;
    for (uint32_t i = 0; i < count * RIDGES_PER_TRIANGLE; i++) {
      any |= first[i / RIDGES_PER_TRIANGLE].ridges[i % RIDGES_PER_TRIANGLE];
    }
    nodes[at].content |= any != 0 ? NODE_HAS_RIDGES : 0;
  }
}

// Copies the ridges that the edge splits cannot have changed.
static void keep_ridges(const WeldedFace *face, const bool *touched, const LevelTriangle *old,
                        LevelTriangle *triangle) {
  for (int i = 0; i < 3; i++) {
    bool here = touched[face->corners[i]];
    triangle->ridges[i] = here && touched[face->corners[(i + 1) % 3]] ? 0 : old->ridges[i];
    triangle->ridges[3 + i] = here ? 0 : old->ridges[3 + i];
  }
}

static void face_bounds(const void *items, uint32_t index, Vec3 *low, Vec3 *high) {
  const WeldedMesh *weld = items;
  const uint32_t *corners = weld->faces[index].corners;
  const Vec3 *positions = weld->positions;
  *low = v3_min(positions[corners[0]], v3_min(positions[corners[1]], positions[corners[2]]));
  *high = v3_max(positions[corners[0]], v3_max(positions[corners[1]], positions[corners[2]]));
}

static void reorder_faces(WeldedMesh *weld, const uint32_t *origins) {
  WeldedFace *faces = memory_resize(NULL, weld->face_count, sizeof *faces);
  uint32_t *sources = memory_resize(NULL, weld->face_count, sizeof *sources);
  for (uint32_t i = 0; i < weld->face_count; i++) {
    faces[i] = weld->faces[origins[i]];
    sources[i] = weld->sources[origins[i]];
  }
  free(weld->faces);
  free(weld->sources);
  weld->faces = faces;
  weld->sources = sources;
}

// Builds the BVH and finds the ridges. With `touched`, `level` holds the bake from before the edge
// splits, and is replaced.
static bool bake_pass(WeldedMesh *weld, const bool *touched, EdgeSplits *splits,
                      CookProgress *progress, BakedLevel *level) {
  BakedLevel old = *level;
  level->words = (Bytes){0};
  uint32_t *origins = bvh_build(face_bounds, weld, weld->face_count, &level->words, progress);
  bool wanted = origins != NULL;
  if (wanted) {
    reorder_faces(weld, origins);
    write_triangles(weld, level);
  }
  for (uint32_t i = 0; wanted && touched != NULL && i < weld->face_count; i++) {
    if (origins[i] < old.triangle_count) {
      keep_ridges(&weld->faces[i], touched, &level_triangles(&old)[origins[i]],
                  &level_triangles(level)[i]);
    }
  }
  free(origins);
  bytes_free(&old.words);
  double max_magnitude = v3_max_component(v3_abs(vector_of_point(level->center)));
  return wanted && ridges_find((RidgeSearch){weld, level_nodes(level), max_magnitude,
                                             level_triangles(level), touched, splits},
                               progress);
}

static bool bake_weld(WeldedMesh *weld, CookProgress *progress, BakedLevel *level) {
  EdgeSplits splits = {0};
  bool wanted = bake_pass(weld, NULL, &splits, progress, level);
  if (wanted && splits.added_faces > 0) {
    bool *touched = edge_splits_apply(&splits, weld);
    wanted = bake_pass(weld, touched, NULL, progress, level);
    free(touched);
  }
  edge_splits_free(&splits);
  if (wanted) {
    mark_nodes_with_ridges(level);
  }
  return wanted;
}

bool level_bake(const Mesh *mesh, Point offset, CookProgress *progress, BakedLevel *level,
                Status *status) {
  MeshMeasures measures;
  if (!mesh_measure(mesh, &measures, status)) {
    return false;
  }
  *level = (BakedLevel){.center = choose_center(&measures, offset)};
  WeldedMesh weld = weld_create(mesh, point_sub(offset, level->center));
  bool ok = (weld.face_count > 0 ||
             status_fail(status, STATUS_INVALID, "triangles", "none of them has an area")) &&
            (bake_weld(&weld, progress, level) ||
             status_fail(status, STATUS_CANCELLED, "", "the level was cancelled"));
  level->sources = weld.sources;
  level->source_count = mesh->triangle_count;
  weld.sources = NULL;
  weld_destroy(&weld);
  if (!ok) {
    baked_level_free(level);
  }
  return ok;
}

void baked_level_add_materials(BakedLevel *level, const Material *table, const uint8_t *materials) {
  level->material_word = (uint32_t)(level->words.size / sizeof(uint32_t));
  bytes_append(&level->words, table, LEVEL_MATERIALS * sizeof *table);
  uint8_t *bytes =
      bytes_extend_zeroed(&level->words, (level->triangle_count / 4 + 1) * sizeof(uint32_t));
  for (uint32_t i = 0; i < level->triangle_count; i++) {
    bytes[i] = materials[level->sources[i]];
  }
}

void baked_level_free(BakedLevel *level) {
  bytes_free(&level->words);
  free(level->sources);
  level->sources = NULL;
}
