#include "api/scene_view.h"

#include "base/secret.h"

// A body leaves a view a tenth beyond its range, and the view may move as far between two reviews.
static const double ball_per_range = 1.2;
static const double review_share = 0.1 / ball_per_range;
// While some field moves.
static const double review_seconds = 0.25;

static void list_level_ids(const World *world, Bytes *ids) {
  for (uint32_t page = 0; world->level_count > 0 && page < world->page_count; page++) {
    for (uint32_t left = world->pages[page].alive; left != 0; left &= left - 1) {
      uint32_t index = page * PAGE_SLOTS + (uint32_t)__builtin_ctz(left);
      if (entry_is_static_level(world_entry(world, index))) {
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
  for (uint32_t first = 0; ok && first < count; first += SIM_MAX_INSPECTIONS) {
    uint32_t part = (uint32_t)min_int((int32_t)(count - first), SIM_MAX_INSPECTIONS);
    const Inspection *read = body_inspect(sim, world, ids + first, part, status);
    ok = read != NULL;
    for (uint32_t i = 0; ok && i < part; i++) {
      PlacedLevel level = {ids[first + i], read[i].state.body, read[i].solid};
      bytes_append(&list->levels, &level, sizeof level);
    }
  }
  bytes_free(&found);
  list->world = ok ? world->id : 0;
  list->version = world->level_version;
  return ok;
}

static bool ball_meets(Ball ball, Point center, double radius) {
  return ball.radius >= 0 && point_length(point_sub(center, ball.center)) <= ball.radius + radius;
}

// At any height, since an edit may have any.
bool ball_has_tile(Ball ball, const World *world, uint32_t tile) {
  const Heightmap *map = &world->terrain->map;
  SampleArea area = heightmap_tile_area(map, tile);
  Point from_corner = point_sub(ball.center, world->terrain_origin);
  Point nearest = from_corner;
  nearest.x = fmin(fmax(nearest.x, area.column * map->cell_size),
                   (area.column + area.columns - 1) * map->cell_size);
  nearest.z =
      fmin(fmax(nearest.z, area.row * map->cell_size), (area.row + area.rows - 1) * map->cell_size);
  return ball_meets((Ball){from_corner, ball.radius}, nearest, 0);
}

bool ball_has_field(Ball ball, const World *world, const FieldEntry *entry) {
  const FieldDef *def = &entry->def;
  Motion motion = field_motion(world, entry);
  Point middle =
      point_add_scaled(motion.position, point_rotate(motion.orientation, def->middle), 1);
  // One that is everywhere gives no place away.
  return isinf(def->radius) || ball_meets(ball, middle, def->radius + def->field.range);
}

bool ball_has_level(Ball ball, const PlacedLevel *level) {
  return ball_meets(ball, point_of_position(level->body.position), solid_hull_reach(&level->solid));
}

Ball scene_view_ball(Point center, float range) { return (Ball){center, ball_per_range * range}; }

static bool has_moving_field(const World *world) {
  bool has_one = false;
  for (uint32_t i = 0; !has_one && i < world->field_count; i++) {
    has_one = world->fields[i].has_moved;
  }
  return has_one;
}

bool scene_view_is_stale(SceneView *view, const World *world, Ball ball, uint64_t roster_version) {
  bool is_time = (double)(world->tick - view->checked_tick) * world->tick_seconds >= review_seconds;
  view->checked_tick = is_time ? world->tick : view->checked_tick;
  return ball.radius != view->ball.radius || roster_version != view->reviewed_roster ||
         (ball.radius >= 0 &&
          point_length(point_sub(ball.center, view->ball.center)) > review_share * ball.radius) ||
         (is_time && has_moving_field(world));
}

enum { OF_TILE = 1, OF_FIELD, OF_LEVEL, KINDS };

static uint64_t digest_tiles_and_fields(const World *world, Ball ball) {
  uint64_t digest = 0;
  for (uint32_t i = 0; i < world->edits.count; i++) {
    uint64_t tile = world->edits.tiles[i].tile;
    digest += ball_has_tile(ball, world, tile) * table_mix(table_mix(KINDS * tile + OF_TILE));
  }
  for (const FieldEntry *it = world->fields; it < world->fields + world->field_count; it++) {
    digest +=
        ball_has_field(ball, world, it) * table_mix(table_mix(KINDS * (uint64_t)it->id + OF_FIELD));
  }
  return digest;
}

static uint64_t digest_levels(const LevelList *list, Ball ball, const Fog *fog) {
  uint64_t digest = 0;
  for (size_t i = 0; i < list->levels.size / sizeof(PlacedLevel); i++) {
    const PlacedLevel *level = (const PlacedLevel *)list->levels.data + i;
    digest += (ball_has_level(ball, level) && !fog_hides(fog, level->id)) *
              table_mix(table_mix(KINDS * level->id + OF_LEVEL));
  }
  return digest;
}

// The first step is random, so that no version of before a restart is taken for a later one.
static void advance(SceneView *view) {
  if (view->offset == 0) {
    secret_fill(&view->offset, sizeof view->offset);
    view->offset >>= 2U;
  }
  view->offset++;
}

void scene_view_review(SceneView *view, const World *world, const LevelList *levels, Ball ball,
                       const Fog *fog, uint64_t roster_version) {
  view->level_digest = digest_levels(levels, ball, fog);
  uint64_t digest = view->level_digest + digest_tiles_and_fields(world, ball);
  // A player that has been told an earlier version than this will ask in any case.
  uint32_t told = view->told[0].version;
  if (digest != view->digest && (told == 0 || told == world->scene_version + view->offset)) {
    advance(view);
  }
  view->digest = digest;
  view->ball = ball;
  view->reviewed_roster = roster_version;
}

KnownScene scene_view_tell(SceneView *view, const World *world, uint32_t since) {
  KnownScene known = {0};
  for (size_t i = 0; since != 0 && i < SCENE_VIEW_HISTORY; i++) {
    known = view->told[i].version == since ? view->told[i] : known;
  }
  KnownScene now = {world->scene_version + view->offset, world->scene_version, view->level_digest,
                    view->ball};
  if (view->told[0].version != now.version) {
    memmove(view->told + 1, view->told, sizeof view->told - sizeof now);
  }
  view->told[0] = now;
  return known;
}

void scene_view_forget(SceneView *view) {
  memset(view->told, 0, sizeof view->told);
  advance(view);
}
