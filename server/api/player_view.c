#include "api/player_view.h"

#include <inttypes.h>

#include "api/permits.h"
#include "base/clock.h"
#include "stream/vantage.h"

// A centre from a frame this recent serves a request for the scene.
static const uint64_t fresh_ns = 100 * NS_PER_MS;

// What a view is to be centred on. With neither, it stays where it was.
typedef struct Aim {
  uint64_t body;
  bool has_point;
  Point point;
  bool is_assigned; // by logic
  bool is_free;
  float range;       // the most that the player may see
  float usual_range; // where it asks for none
} Aim;

// A view is centred on a body's origin, and a player's own mesh could have that anywhere.
static bool can_follow(const Seat *seat, const World *world, const Holding *held) {
  return held != NULL && body_lives(world, held->body) &&
         (!held->is_own_spawn || entry_is_vehicle(body_entry(world, held->body)) ||
          v3_length(looks_find(&world->looks, body_entry(world, held->body)->look)->solid.origin) <=
              seat->grant.prop_size);
}

static uint64_t choose_own_body(const Seat *seat, const World *world) {
  const uint64_t wishes[] = {seat->view.follow, seat->session->driven.body};
  for (size_t i = 0; i < COUNT_OF(wishes); i++) {
    if (can_follow(seat, world, seat_find_holding(seat, wishes[i]))) {
      return wishes[i];
    }
  }
  uint64_t prop = 0;
  for (const Holding *held = seat->holdings; held < seat->holdings + seat->holding_count; held++) {
    if (body_lives(world, held->body) && entry_is_vehicle(body_entry(world, held->body))) {
      return held->body;
    }
    prop = prop == 0 && can_follow(seat, world, held) ? held->body : prop;
  }
  return prop;
}

static Aim choose_aim(const Roster *roster, const Seat *seat, const World *world) {
  const Grant *grant = &seat->grant;
  AssignedView assigned = roster_view(roster, seat->audience);
  float range = assigned.range > 0 ? assigned.range : (float)grant->range;
  Aim aim = {.body = assigned.body,
             .has_point = assigned.center == CENTER_POINT,
             .point = assigned.point,
             .is_assigned = assigned.center != CENTER_OWN,
             .is_free = assigned.center == CENTER_OWN && grant->free_view != 0,
             .range = range,
             .usual_range = assigned.range > 0 ? range : fminf(DEFAULT_VIEW_RANGE, range)};
  if (aim.is_assigned || aim.is_free) {
    return aim;
  }
  aim.body = choose_own_body(seat, world);
  // It could spawn there and look, so this shows it nothing more.
  if (aim.body == 0 && !seat->view.is_on_own && grant->vehicles + grant->props > 0) {
    aim.has_point = true;
    aim.point = roster_spawn_point(roster, world, seat->audience);
  }
  return aim;
}

// `body_place` is NULL if the aim has no body, or if that is gone.
static void move_view(PlayerView *view, const Aim *aim, const Point *body_place) {
  const Point *place = aim->has_point ? &aim->point : body_place;
  if (place != NULL) {
    view->center = *place;
    view->has_center = true;
    view->is_on_own = !aim->is_assigned && !aim->has_point;
  } else if (!aim->is_assigned && !view->is_on_own) {
    view->has_center = false;
  }
  view->body = aim->body;
  view->moved_ns = clock_now_ns();
}

static float stream_range(const PlayerView *view, const Aim *aim) {
  return view->asked_range > 0 ? fminf(view->asked_range, aim->range) : aim->usual_range;
}

static Ball scene_ball(const PlayerView *view, const Aim *aim) {
  return aim->is_free ? (Ball){.radius = INFINITY}
                      : scene_view_ball(view->center, view->has_center ? aim->range : SEES_NOTHING);
}

bool player_view_permit(Host *host, Call *call, const World *world,
                        const StreamSettings *settings) {
  static const char advice[] = "a player's view follows what it owns or what logic has set, unless "
                               "its token's quota has `free_view`";
  Seat *seat = call->session->seat;
  Aim aim = choose_aim(&host->rosters[world->place], seat, world);
  if (seat->grant.free_view == 0 && settings->has_point) {
    return FORBID("point", "%s", advice);
  }
  if (seat->grant.free_view == 0 && settings->follow != 0 && settings->follow != aim.body &&
      seat_find_holding(seat, settings->follow) == NULL) {
    return FORBID("follow", "body %" PRIu64 " is not this player's: %s", settings->follow, advice);
  }
  return true;
}

float player_view_subscribe(Host *host, Seat *seat, const World *world, float range,
                            uint64_t follow) {
  seat->view.follow = follow;
  seat->view.asked_range = range;
  Aim aim = choose_aim(&host->rosters[world->place], seat, world);
  return stream_range(&seat->view, &aim);
}

// Appends to `owned` those of the seat's bodies that the fog would hide, and counts them in it.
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

static bool review_scene(Host *host, Seat *seat, const World *world, Ball ball, Status *status) {
  LevelList *levels = &host->level_lists[world->place];
  if (!level_list_update(levels, host->sim, world, status)) {
    return false;
  }
  Fog fog = fog_of(host, seat, world);
  scene_view_review(&seat->view.scene, world, levels, ball, &fog,
                    host->rosters[world->place].version);
  return true;
}

static Vantage aim_at_frame(Host *host, Seat *seat, const World *world, Frame *frame) {
  Roster *roster = &host->rosters[world->place];
  PlayerView *view = &seat->view;
  Aim aim = choose_aim(roster, seat, world);
  const Pose *pose = section_find(&frame->sections[world->place], aim.body);
  Int3 steps = pose != NULL ? pose->bearing.position : (Int3){0};
  Point place = point_scaled((Point){steps.x, steps.y, steps.z}, 1.0 / POSE_STEPS_PER_METRE);
  move_view(view, &aim, pose != NULL ? &place : NULL);
  Ball ball = scene_ball(view, &aim);
  Status kept_in_sim;
  if (scene_view_is_stale(&view->scene, world, ball, roster->version)) {
    review_scene(host, seat, world, ball, &kept_in_sim);
  }
  Point center = point_scaled(view->center, POSE_STEPS_PER_METRE);
  Vantage vantage = {.viewer = seat->session,
                     .is_free = aim.is_free,
                     .center = {(int32_t)center.x, (int32_t)center.y, (int32_t)center.z},
                     .follow = aim.body,
                     .range =
                         aim.is_free || view->has_center ? stream_range(view, &aim) : SEES_NOTHING,
                     .blind_range = aim.range,
                     .scene_offset = view->scene.offset,
                     .fog = roster_fog(roster, seat->audience, frame)};
  exempt_own_bodies(seat, &vantage.fog, &frame->owned_in_fog);
  return vantage;
}

void player_views_aim(Host *host, Frame *frame) {
  frame->vantages.size = frame->owned_in_fog.size = 0;
  for (Seat *seat = host->seats.first; seat != NULL; seat = seat->next) {
    const Grant *grant = &seat->grant;
    if (grant->access == ACCESS_PLAYER && seat->session != NULL && seat->session->watch_count > 0 &&
        grant->world_place < frame->section_count &&
        frame->sections[grant->world_place].world == grant->world) {
      Vantage vantage = aim_at_frame(host, seat, host->sim->worlds[grant->world_place], frame);
      bytes_append(&frame->vantages, &vantage, sizeof vantage);
    }
  }
  // Now that the list has stopped moving.
  const uint64_t *owned = (const uint64_t *)bytes_extend(&frame->owned_in_fog, 0);
  for (size_t i = frame->vantages.size / sizeof(Vantage); i-- > 0;) {
    Fog *fog = &((Vantage *)frame->vantages.data)[i].fog;
    owned -= fog->owned_count;
    fog->owned = owned;
  }
}

static bool aim_between_ticks(Host *host, Seat *seat, const World *world, const Aim *aim,
                              Status *status) {
  PlayerView *view = &seat->view;
  Status gone;
  if (aim->body == 0 || !body_check(world, aim->body, &gone)) {
    move_view(view, aim, NULL);
  } else if (view->body != aim->body || clock_now_ns() - view->moved_ns > fresh_ns) {
    const Inspection *read = body_inspect(host->sim, world, &aim->body, 1, status);
    if (read == NULL) {
      return false;
    }
    Motion motion = motion_of_body(read->state.body, &read->solid);
    move_view(view, aim, &motion.position);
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
  Aim aim = choose_aim(&host->rosters[world->place], seat, world);
  if (!aim_between_ticks(host, seat, world, &aim, &call->status) ||
      !review_scene(host, seat, world, scene_ball(&seat->view, &aim), &call->status)) {
    return false;
  }
  *access =
      (SceneAccess){&seat->view.scene, seat->view.scene.ball, fog_of(host, seat, world), levels};
  return true;
}
