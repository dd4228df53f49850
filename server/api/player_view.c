#include "api/player_view.h"

#include <inttypes.h>

#include "api/permits.h"
#include "base/clock.h"
#include "stream/vantage.h"

// A request for the scene reuses the view's centre if that is at most this old.
static const uint64_t max_center_age_ns = 100 * NS_PER_MS;

// What a view should be centred on. With neither a body nor a point, the view stays where it was.
typedef struct ViewTarget {
  uint64_t body;
  bool has_point;
  Point point;
  bool is_assigned; // logic has chosen the centre
  bool is_free;
  float range; // the farthest that the player may see
  float default_range; // the range if the player requests none
} ViewTarget;

// A view is centred on a body's origin. A player's own mesh could put its origin anywhere, so such
// a prop is followed only if its origin is near it.
static bool can_follow(const Seat *seat, const World *world, const Holding *owned_body) {
  return owned_body != NULL && body_lives(world, owned_body->body) &&
         (!owned_body->is_own_spawn || entry_is_vehicle(body_entry(world, owned_body->body)) ||
          v3_length(looks_find(&world->looks, body_entry(world, owned_body->body)->look)->solid.origin) <=
              seat->grant.prop_size);
}

static uint64_t choose_own_body(const Seat *seat, const World *world) {
  const uint64_t preferred[] = {seat->view.follow, seat->session->driven.body};
  for (size_t i = 0; i < COUNT_OF(preferred); i++) {
    if (can_follow(seat, world, seat_find_holding(seat, preferred[i]))) {
      return preferred[i];
    }
  }
  uint64_t prop = 0;
  for (const Holding *owned_body = seat->holdings; owned_body < seat->holdings + seat->holding_count; owned_body++) {
    if (body_lives(world, owned_body->body) && entry_is_vehicle(body_entry(world, owned_body->body))) {
      return owned_body->body;
    }
    prop = prop == 0 && can_follow(seat, world, owned_body) ? owned_body->body : prop;
  }
  return prop;
}

static ViewTarget choose_target(const Roster *roster, const Seat *seat, const World *world) {
  const Grant *grant = &seat->grant;
  AssignedView assigned = roster_view(roster, seat->audience);
  float range = assigned.range > 0 ? assigned.range : (float)grant->range;
  ViewTarget target = {.body = assigned.body,
             .has_point = assigned.center == CENTER_POINT,
             .point = assigned.point,
             .is_assigned = assigned.center != CENTER_OWN,
             .is_free = assigned.center == CENTER_OWN && grant->free_view != 0,
             .range = range,
             .default_range = assigned.range > 0 ? range : fminf(DEFAULT_VIEW_RANGE, range)};
  if (target.is_assigned || target.is_free) {
    return target;
  }
  target.body = choose_own_body(seat, world);
  // The player could spawn a body at the spawn point and look from there, so this reveals nothing
  // more.
  if (target.body == 0 && !seat->view.is_on_own && grant->vehicles + grant->props > 0) {
    target.has_point = true;
    target.point = roster_spawn_point(roster, world, seat->audience);
  }
  return target;
}

// `body_position` is NULL if the target has no body, or if that body is gone.
static void move_view(PlayerView *view, const ViewTarget *target, const Point *body_position) {
  const Point *position = target->has_point ? &target->point : body_position;
  if (position != NULL) {
    view->center = *position;
    view->has_center = true;
    view->is_on_own = !target->is_assigned && !target->has_point;
  } else if (!target->is_assigned && !view->is_on_own) {
    view->has_center = false;
  }
  view->body = target->body;
  view->moved_ns = clock_now_ns();
}

static float stream_range(const PlayerView *view, const ViewTarget *target) {
  return view->asked_range > 0 ? fminf(view->asked_range, target->range) : target->default_range;
}

static Ball scene_sphere(const PlayerView *view, const ViewTarget *target) {
  return target->is_free ? (Ball){.radius = INFINITY}
                      : scene_view_ball(view->center, view->has_center ? target->range : SEES_NOTHING);
}

bool player_view_permit(Host *host, Call *call, const World *world,
                        const StreamSettings *settings) {
  static const char advice[] = "a player's view follows what it owns or what logic has set, unless "
                               "its token's quota has `free_view`";
  Seat *seat = call->session->seat;
  ViewTarget target = choose_target(&host->rosters[world->place], seat, world);
  if (seat->grant.free_view == 0 && settings->has_point) {
    return FORBID("point", "%s", advice);
  }
  if (seat->grant.free_view == 0 && settings->follow != 0 && settings->follow != target.body &&
      seat_find_holding(seat, settings->follow) == NULL) {
    return FORBID("follow", "body %" PRIu64 " is not this player's: %s", settings->follow, advice);
  }
  return true;
}

float player_view_subscribe(Host *host, Seat *seat, const World *world, float range,
                            uint64_t follow) {
  seat->view.follow = follow;
  seat->view.asked_range = range;
  ViewTarget target = choose_target(&host->rosters[world->place], seat, world);
  return stream_range(&seat->view, &target);
}

// Appends to `owned` the seat's bodies that the fog would hide, and sets fog->owned_count.
static void exempt_own_bodies(const Seat *seat, Fog *fog, Bytes *owned) {
  uint32_t count = 0;
  for (uint32_t i = 0; fog->rules != NULL && i < seat->holding_count; i++) {
    if (fog_hides(fog, seat->holdings[i].body)) {
      bytes_append(owned, &seat->holdings[i].body, sizeof(uint64_t));
      count++;
    }
  }
  fog->owned_count = count;
}

static Fog fog_of(Host *host, const Seat *seat, const World *world) {
  Fog fog = roster_fog(&host->rosters[world->place], seat->audience, NULL);
  host->owned_in_fog.size = 0;
  exempt_own_bodies(seat, &fog, &host->owned_in_fog);
  fog.owned = (const uint64_t *)host->owned_in_fog.data;
  return fog;
}

static bool update_scene_view(Host *host, Seat *seat, const World *world, Ball sphere, Status *status) {
  LevelList *levels = &host->level_lists[world->place];
  if (!level_list_update(levels, host->sim, world, status)) {
    return false;
  }
  Fog fog = fog_of(host, seat, world);
  scene_view_review(&seat->view.scene, world, levels, sphere, &fog,
                    host->rosters[world->place].version);
  return true;
}

static Vantage update_view_from_frame(Host *host, Seat *seat, const World *world, Frame *frame) {
  Roster *roster = &host->rosters[world->place];
  PlayerView *view = &seat->view;
  ViewTarget target = choose_target(roster, seat, world);
  const Pose *packed = section_find(&frame->sections[world->place], target.body);
  Int3 steps = packed != NULL ? packed->bearing.position : (Int3){0};
  Point position = point_scaled((Point){steps.x, steps.y, steps.z}, 1.0 / POSE_STEPS_PER_METRE);
  move_view(view, &target, packed != NULL ? &position : NULL);
  Ball sphere = scene_sphere(view, &target);
  Status ignored;
  if (scene_view_is_stale(&view->scene, world, sphere, roster->version)) {
    update_scene_view(host, seat, world, sphere, &ignored);
  }
  Point center = point_scaled(view->center, POSE_STEPS_PER_METRE);
  Vantage visibility = {.viewer = seat->session,
                     .is_free = target.is_free,
                     .center = {(int32_t)center.x, (int32_t)center.y, (int32_t)center.z},
                     .follow = target.body,
                     .range =
                         target.is_free || view->has_center ? stream_range(view, &target) : SEES_NOTHING,
                     .blind_range = target.range,
                     .scene_offset = view->scene.offset,
                     .fog = roster_fog(roster, seat->audience, frame)};
  exempt_own_bodies(seat, &visibility.fog, &frame->owned_in_fog);
  return visibility;
}

void player_views_aim(Host *host, Frame *frame) {
  frame->vantages.size = frame->owned_in_fog.size = 0;
  for (Seat *seat = host->seats.first; seat != NULL; seat = seat->next) {
    const Grant *grant = &seat->grant;
    if (grant->access == ACCESS_PLAYER && seat->session != NULL && seat->session->watch_count > 0 &&
        grant->world_place < frame->section_count &&
        frame->sections[grant->world_place].world == grant->world) {
      Vantage visibility = update_view_from_frame(host, seat, host->sim->worlds[grant->world_place], frame);
      bytes_append(&frame->vantages, &visibility, sizeof visibility);
    }
  }
  // The pointers are set only now, since appending may have moved the list.
  const uint64_t *owned = (const uint64_t *)bytes_extend(&frame->owned_in_fog, 0);
  for (size_t i = frame->vantages.size / sizeof(Vantage); i-- > 0;) {
    Fog *fog = &((Vantage *)frame->vantages.data)[i].fog;
    owned -= fog->owned_count;
    fog->owned = owned;
  }
}

static bool update_view_between_ticks(Host *host, Seat *seat, const World *world, const ViewTarget *target,
                              Status *status) {
  PlayerView *view = &seat->view;
  Status ignored;
  if (target->body == 0 || !body_check(world, target->body, &ignored)) {
    move_view(view, target, NULL);
  } else if (view->body != target->body || clock_now_ns() - view->moved_ns > max_center_age_ns) {
    const Inspection *readback = body_inspect(host->sim, world, &target->body, 1, status);
    if (readback == NULL) {
      return false;
    }
    Motion motion = motion_of_body(readback->state.body, &readback->solid);
    move_view(view, target, &motion.position);
  }
  return true;
}

bool player_view_scene(Host *host, Call *call, const World *world, SceneAccess *access) {
  Seat *seat = call->session->seat;
  LevelList *levels = &host->level_lists[world->place];
  *access = (SceneAccess){.ball.radius = INFINITY, .levels = levels};
  if (call->session->grant.access != ACCESS_PLAYER) {
    return level_list_update(levels, host->sim, world, &call->status);
  }
  ViewTarget target = choose_target(&host->rosters[world->place], seat, world);
  if (!update_view_between_ticks(host, seat, world, &target, &call->status) ||
      !update_scene_view(host, seat, world, scene_sphere(&seat->view, &target), &call->status)) {
    return false;
  }
  *access =
      (SceneAccess){&seat->view.scene, seat->view.scene.ball, fog_of(host, seat, world), levels};
  return true;
}
