#include "clients/c/core/predict/world/known_levels.h"

#include <stdlib.h>

#include "common/defs/space_values.h"
#include "common/defs/wheeled_model.h"

enum { MAX_LEVELS = 4096 };
// Metres from a level's origin to any part of it: more than the server allows.
static const double max_reach = 100000;

void known_levels_deinit(KnownLevels *levels) {
  for (uint32_t i = 0; i < levels->mesh_count; i++) {
    bytes_free(&levels->meshes[i].baked.words);
  }
  free(levels->meshes);
  free(levels->all);
  array_free(&levels->near);
}

uint32_t filter_bits_of(const Pb(CollisionFilter) * filter) {
  return filter != NULL ? filter->meets << FILTER_BITS | (filter->layers & UINT16_MAX)
                        : FILTER_DEFAULT;
}

// Returns `mesh_count` if no mesh has that id.
static uint32_t find_mesh(const KnownLevels *levels, const char *id) {
  uint32_t index = 0;
  while (index < levels->mesh_count && !needed_asset_has_id(&levels->meshes[index].asset, id)) {
    index++;
  }
  return index;
}

static bool read_level(KnownLevels *levels, const Pb(SceneLevel) * message, Status *status) {
  KnownLevel *level = &levels->all[levels->count++];
  NeededAsset asset;
  if (!needed_asset_init(&asset, message->mesh, "mesh", status) ||
      !status_check_range(status, "scale", message->scale, 1e-12, 1e12) ||
      !status_check_float(status, "friction", message->friction, 0, MAX_FRICTION) ||
      !status_check_float(status, "restitution", message->restitution, 0, 1) ||
      !read_motion(message->position, message->orientation, NULL, NULL, &level->motion, status)) {
    return false;
  }
  level->mesh = find_mesh(levels, asset.id);
  if (level->mesh == levels->mesh_count) {
    levels->meshes[levels->mesh_count++].asset = asset;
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
    uint32_t index = find_mesh(&next, levels->meshes[i].asset.id);
    if (index < next.mesh_count) {
      next.meshes[index] = levels->meshes[i];
      levels->meshes[i] = (KnownMesh){0};
    }
  }
  known_levels_deinit(levels);
  *levels = next;
  return true;
}

static bool bake_mesh(ContentReader content, BakedLevel *baked, Status *status) {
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
  bool ok = level_bake(&mesh, offset, &progress, baked, status);
  free(aligned);
  return ok;
}

bool known_levels_take_asset(KnownLevels *levels, const char *id, ContentReader content,
                             Status *status) {
  uint32_t index = find_mesh(levels, id);
  if (index == levels->mesh_count || !needed_asset_is_pending(&levels->meshes[index].asset, id)) {
    return true;
  }
  KnownMesh *mesh = &levels->meshes[index];
  return needed_asset_finish(&mesh->asset, bake_mesh(content, &mesh->baked, status)) ||
         status_nest(status, "level");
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
    if (mesh->asset.state != NEEDED_ASSET_LOADED ||
        !filters_collide(filter_bits, placed.filter_bits)) {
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
      placed.center = position_of_point(center);
      array_push(&levels->near, placed);
    }
  }
}
