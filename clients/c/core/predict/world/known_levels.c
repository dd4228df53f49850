#include "clients/c/core/predict/world/known_levels.h"

#include <stdlib.h>

#include "common/defs/materials.h"
#include "common/defs/space_values.h"
#include "common/defs/wheeled_model.h"

enum { MAX_LEVELS = 4096 };
// Metres from a level's origin to any part of it: more than the server allows.
static const double max_reach = 100000;

void known_levels_deinit(KnownLevels *levels) {
  for (uint32_t i = 0; i < levels->mesh_count; i++) {
    baked_level_free(&levels->meshes[i].baked);
    bytes_free(&levels->meshes[i].content);
  }
  free(levels->meshes);
  free(levels->all);
  array_free(&levels->near);
}

uint32_t filter_bits_of(const Pb(CollisionFilter) * filter) {
  return filter != NULL ? filter->meets << FILTER_BITS | (filter->layers & UINT16_MAX)
                        : FILTER_DEFAULT;
}

// Returns `mesh_count` if no mesh has the ids of `wanted`.
static uint32_t find_mesh(const KnownLevels *levels, const KnownMesh *wanted) {
  uint32_t index = 0;
  while (index < levels->mesh_count &&
         !(needed_asset_has_id(&levels->meshes[index].asset, wanted->asset.id) &&
           needed_asset_has_id(&levels->meshes[index].materials, wanted->materials.id))) {
    index++;
  }
  return index;
}

static bool read_level(KnownLevels *levels, const Pb(SceneLevel) * message, Status *status) {
  KnownLevel *level = &levels->all[levels->count++];
  KnownMesh mesh = {.materials.state = NEEDED_ASSET_LOADED};
  if (!needed_asset_init(&mesh.asset, message->mesh, "mesh", status) ||
      (message->materials[0] != '\0' &&
       !needed_asset_init(&mesh.materials, message->materials, "materials", status)) ||
      !status_check_range(status, "scale", message->scale, 1e-12, 1e12) ||
      !status_check_float(status, "friction", message->friction, 0, MAX_FRICTION) ||
      !status_check_float(status, "restitution", message->restitution, 0, 1) ||
      !read_motion(message->position, message->orientation, NULL, NULL, &level->motion, status)) {
    return false;
  }
  level->mesh = find_mesh(levels, &mesh);
  if (level->mesh == levels->mesh_count) {
    levels->meshes[levels->mesh_count++] = mesh;
  }
  level->placed = (StaticLevel){.grid.voxel_size = (float)message->scale,
                                .orientation = level->motion.orientation,
                                .friction = message->friction,
                                .restitution = message->restitution,
                                .filter_bits = filter_bits_of(message->collision)};
  return true;
}

bool known_levels_take_scene(KnownLevels *levels, const Pb(Scene) * scene, Status *status) {
  if (!scene->all_levels) {
    return true;
  }
  if (!status_check_range(status, "levels", (double)scene->n_levels, 0, MAX_LEVELS)) {
    return false;
  }
  KnownLevels next = {.all = memory_zeroed(scene->n_levels, sizeof *next.all),
                      .meshes = memory_zeroed(scene->n_levels, sizeof *next.meshes)};
  for (size_t i = 0; i < scene->n_levels; i++) {
    if (!read_level(&next, scene->levels[i], status)) {
      known_levels_deinit(&next);
      return status_nest(status, "levels[%zu]", i);
    }
  }
  for (uint32_t i = 0; i < levels->mesh_count; i++) {
    uint32_t index = find_mesh(&next, &levels->meshes[i]);
    if (index < next.mesh_count) {
      next.meshes[index] = levels->meshes[i];
      levels->meshes[i] = (KnownMesh){0};
    }
  }
  known_levels_deinit(levels);
  *levels = next;
  return true;
}

static bool bake_mesh(ContentReader content, KnownMesh *known, Status *status) {
  uint32_t header[4] = {0};
  Point offset = {0};
  if (!content_take(&content, header, sizeof header, status) ||
      !content_take(&content, &offset, sizeof offset, status) ||
      !status_check_range(status, "vertices", header[0], 3, MESH_MAX_VERTICES) ||
      !status_check_range(status, "triangles", header[1], 1, MESH_MAX_TRIANGLES) ||
      !status_check_range(status, "offset", point_length(offset), 0, 2 * MESH_MAX_COORDINATE) ||
      !content_check_rest(content, ((uint64_t)header[0] + header[1]) * sizeof(Vec3), status)) {
    return false;
  }
  Vec3 *aligned = memcpy(memory_resize(NULL, content.size, 1), content.data, content.size);
  Mesh mesh = {aligned, header[0], (uint32_t(*)[3])(aligned + header[0]), header[1]};
  CookProgress progress = {0};
  bool ok = level_bake(&mesh, offset, &progress, &known->baked, status);
  known->triangle_count = mesh.triangle_count;
  free(aligned);
  return ok;
}

static bool add_materials(KnownMesh *mesh, Status *status) {
  Pb(ShapeContent) *content =
      jounce__v1__shape_content__unpack(NULL, mesh->content.size, mesh->content.data);
  bytes_free(&mesh->content);
  if (content == NULL) {
    return status_fail(status, STATUS_MALFORMED, "materials", "they cannot be read");
  }
  Material table[LEVEL_MATERIALS];
  bool ok = content->kind_case == PB(SHAPE_CONTENT__KIND_LEVEL)
                ? level_materials_read(content->level, mesh->triangle_count, table, status)
                : status_fail(status, STATUS_MALFORMED, "materials", "they are not a level's");
  if (ok) {
    baked_level_add_materials(&mesh->baked, table, content->level->triangle_materials.data);
  }
  jounce__v1__shape_content__free_unpacked(content, NULL);
  return ok;
}

static bool is_loaded(const KnownMesh *mesh) {
  return mesh->asset.state == NEEDED_ASSET_LOADED && mesh->materials.state == NEEDED_ASSET_LOADED;
}

static bool take_asset(KnownMesh *mesh, const char *id, ContentReader content, Status *status) {
  bool ok = true;
  if (needed_asset_is_pending(&mesh->asset, id)) {
    ok = needed_asset_finish(&mesh->asset, bake_mesh(content, mesh, status));
  } else if (needed_asset_is_pending(&mesh->materials, id)) {
    bytes_append(&mesh->content, content.data, content.size);
    needed_asset_finish(&mesh->materials, true);
  } else {
    return true;
  }
  bool adds_materials = is_loaded(mesh) && mesh->materials.id[0] != '\0';
  return adds_materials ? needed_asset_finish(&mesh->materials, add_materials(mesh, status)) : ok;
}

bool known_levels_take_asset(KnownLevels *levels, const char *id, ContentReader content,
                             Status *status) {
  bool ok = true;
  for (uint32_t i = 0; i < levels->mesh_count; i++) {
    ok = take_asset(&levels->meshes[i], id, content, status) && ok;
  }
  return ok || status_nest(status, "level");
}

static bool filters_collide(uint32_t one, uint32_t other) {
  return (one & other >> FILTER_BITS) != 0 && (other & one >> FILTER_BITS) != 0;
}

void known_levels_gather(KnownLevels *levels, Point position, double radius, uint32_t filter_bits) {
  levels->near.count = 0;
  for (uint32_t i = 0; i < levels->count; i++) {
    const KnownLevel *level = &levels->all[i];
    const KnownMesh *mesh = &levels->meshes[level->mesh];
    StaticLevel placed = level->placed;
    if (!is_loaded(mesh) || !filters_collide(filter_bits, placed.filter_bits)) {
      continue;
    }
    const LevelNode *root = level_nodes(&mesh->baked);
    double scale = placed.grid.voxel_size;
    double size = scale * v3_length(v3_max(v3_abs(root->low), v3_abs(root->high)));
    Point arm = point_rotate(placed.orientation, point_scaled(mesh->baked.center, scale));
    Point center = point_add_scaled(level->motion.position, arm, 1);
    if (point_length(arm) + size < max_reach &&
        point_length(point_sub(center, position)) < size + radius) {
      placed.words = (const uint32_t *)mesh->baked.words.data;
      placed.grid.cluster_size = mesh->baked.node_count;
      placed.grid.sides = mesh->baked.material_word;
      placed.center = position_of_point(center);
      array_push(&levels->near, placed);
    }
  }
}
