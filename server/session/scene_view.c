#include "server/session/scene_view.h"

#include "common/crypto/secret.h"

// A body leaves a view at 1.1 times its range, and the view may move another tenth of its range
// between two updates.
static const double radius_per_range = 1.2;
static const double max_drift_fraction = 0.1 / radius_per_range;
// The time between updates while any field is moving.
static const double moving_field_update_seconds = 0.25;

static void list_level_ids(const World *world, Bytes *ids) {
  for (uint32_t page = 0; world->level_count > 0 && page < world->page_count; page++) {
    for (uint32_t left = world->pages[page].alive; left != 0; left &= left - 1) {
      uint32_t index = page * PAGE_SLOTS + (uint32_t)__builtin_ctz(left);
      if (body_record_is_static_level(world_body_record(world, index))) {
        bytes_append(ids, &(uint64_t){world_body_id(world, index)}, sizeof(uint64_t));
      }
    }
  }
}

bool level_list_update(LevelList *list, Sim *sim, const World *world, Status *status) {
  if (list->world == world->id && list->version == world->level_version) {
    return true;
  }
  Bytes found = {0};
  list_level_ids(world, &found);
  const uint64_t *ids = (const uint64_t *)found.data;
  uint32_t count = (uint32_t)(found.size / sizeof *ids);
  bool ok = true;
  list->levels.size = 0;
  for (uint32_t first = 0; ok && first < count; first += SIM_MAX_READBACKS) {
    uint32_t batch_count = (uint32_t)min_int((int32_t)(count - first), SIM_MAX_READBACKS);
    const BodyReadback *readbacks = body_read_back(sim, world, ids + first, batch_count, status);
    ok = readbacks != NULL;
    for (uint32_t i = 0; ok && i < batch_count; i++) {
      PlacedLevel level = {ids[first + i], readbacks[i].state.body, readbacks[i].properties};
      bytes_append(&list->levels, &level, sizeof level);
    }
  }
  bytes_free(&found);
  list->world = ok ? world->id : 0;
  list->version = world->level_version;
  return ok;
}

static bool spheres_overlap(ViewSphere sphere, Point center, double radius) {
  return sphere.radius >= 0 &&
         point_length(point_sub(center, sphere.center)) <= sphere.radius + radius;
}

// Ignores height, since an edit may put the tile at any height.
bool view_sphere_has_tile(ViewSphere sphere, const World *world, uint32_t tile) {
  const Heightmap *map = &world->terrain->map;
  SampleArea area = heightmap_tile_area(map, tile);
  Point from_corner = point_sub(sphere.center, world->terrain_origin);
  Point nearest = from_corner;
  nearest.x = clamp_double(nearest.x, area.column * map->cell_size,
                           (area.column + area.columns - 1) * map->cell_size);
  nearest.z = clamp_double(nearest.z, area.row * map->cell_size,
                           (area.row + area.rows - 1) * map->cell_size);
  return spheres_overlap((ViewSphere){from_corner, sphere.radius}, nearest, 0);
}

bool view_sphere_has_field(ViewSphere sphere, const World *world, const FieldEntry *entry) {
  const FieldDef *def = &entry->def;
  Motion motion = field_motion(world, entry);
  Point middle =
      point_add_scaled(motion.position, point_rotate(motion.orientation, def->middle), 1);
  // An unbounded field reveals no location, so every player may know it.
  return isinf(def->radius) || spheres_overlap(sphere, middle, def->radius + def->field.range);
}

bool view_sphere_has_level(ViewSphere sphere, const PlacedLevel *level) {
  return spheres_overlap(sphere, point_of_position(level->body.position),
                         body_properties_hull_reach(&level->properties));
}

ViewSphere scene_view_make_sphere(Point center, float range) {
  return (ViewSphere){center, radius_per_range * range};
}

static bool has_moving_field(const World *world) {
  bool has_one = false;
  for (uint32_t i = 0; !has_one && i < world->field_count; i++) {
    has_one = world->fields[i].has_moved;
  }
  return has_one;
}

bool scene_view_is_stale(SceneView *view, const World *world, ViewSphere sphere,
                         uint64_t roster_version) {
  bool is_time = (double)(world->tick - view->fields_checked_tick) * world->tick_seconds >=
                 moving_field_update_seconds;
  view->fields_checked_tick = is_time ? world->tick : view->fields_checked_tick;
  return sphere.radius != view->sphere.radius || roster_version != view->roster_version ||
         (sphere.radius >= 0 && point_length(point_sub(sphere.center, view->sphere.center)) >
                                    max_drift_fraction * sphere.radius) ||
         (is_time && has_moving_field(world));
}

enum { DIGEST_TILE = 1, DIGEST_FIELD, DIGEST_LEVEL, DIGEST_KINDS };

static uint64_t digest_tiles_and_fields(const World *world, ViewSphere sphere) {
  uint64_t digest = 0;
  for (uint32_t i = 0; i < world->edits.count; i++) {
    uint64_t tile = world->edits.tiles[i].tile;
    digest += view_sphere_has_tile(sphere, world, tile) *
              hash_mix(hash_mix(DIGEST_KINDS * tile + DIGEST_TILE));
  }
  for (const FieldEntry *entry = world->fields; entry < world->fields + world->field_count;
       entry++) {
    digest += view_sphere_has_field(sphere, world, entry) *
              hash_mix(hash_mix(DIGEST_KINDS * (uint64_t)entry->id + DIGEST_FIELD));
  }
  return digest;
}

static uint64_t digest_levels(const LevelList *list, ViewSphere sphere, const Fog *fog) {
  uint64_t digest = 0;
  for (size_t i = 0; i < list->levels.size / sizeof(PlacedLevel); i++) {
    const PlacedLevel *level = (const PlacedLevel *)list->levels.data + i;
    digest += (view_sphere_has_level(sphere, level) && !fog_hides(fog, level->id)) *
              hash_mix(hash_mix(DIGEST_KINDS * level->id + DIGEST_LEVEL));
  }
  return digest;
}

// The first step is random, so that a version from before a restart is not mistaken for a current
// one.
static void advance_version(SceneView *view) {
  if (view->version_offset == 0) {
    secret_fill(&view->version_offset, sizeof view->version_offset);
    view->version_offset >>= 2U;
  }
  view->version_offset++;
}

void scene_view_update(SceneView *view, const World *world, const LevelList *levels,
                       ViewSphere sphere, const Fog *fog, uint64_t roster_version) {
  view->level_digest = digest_levels(levels, sphere, fog);
  uint64_t digest = view->level_digest + digest_tiles_and_fields(world, sphere);
  // If the player was last told an older version than the current one, it will ask for the scene
  // anyway.
  uint32_t last_sent_version = view->history[0].version;
  if (digest != view->digest &&
      (last_sent_version == 0 ||
       last_sent_version == world->scene_version + view->version_offset)) {
    advance_version(view);
  }
  view->digest = digest;
  view->sphere = sphere;
  view->roster_version = roster_version;
}

KnownScene scene_view_record_reply(SceneView *view, const World *world, uint32_t since) {
  KnownScene known = {0};
  for (size_t i = 0; since != 0 && i < SCENE_VIEW_HISTORY; i++) {
    known = view->history[i].version == since ? view->history[i] : known;
  }
  KnownScene now = {world->scene_version + view->version_offset, world->scene_version,
                    view->level_digest, view->sphere};
  if (view->history[0].version != now.version) {
    memmove(view->history + 1, view->history, sizeof view->history - sizeof now);
  }
  view->history[0] = now;
  return known;
}

void scene_view_invalidate(SceneView *view) {
  memset(view->history, 0, sizeof view->history);
  advance_version(view);
}
