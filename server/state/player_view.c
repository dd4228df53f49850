#include "server/state/player_view.h"

#include <inttypes.h>

#include "platform/clock.h"
#include "server/replication/player_visibility.h"
#include "server/session/permissions.h"

// A request for the scene reuses the view's centre if that is at most this old.
static const uint64_t max_center_age_ns = 100 * NS_PER_MS;

// What a view should be centred on. With neither a body nor a point, the view stays where it was.
typedef struct ViewTarget {
  uint64_t body;
  bool has_point;
  Point point;
  bool is_assigned; // logic has chosen the centre
  bool is_free;
  float range;         // the farthest that the player may see
  float default_range; // the range if the player requests none
} ViewTarget;

// A view is centred on a body's origin. A player's own mesh could put its origin anywhere, so such
// a prop is followed only if its origin is near it.
static bool can_follow(const Seat *seat, const World *world, const OwnedBody *owned_body) {
  return owned_body != NULL && body_is_alive(world, owned_body->body) &&
         (!owned_body->is_own_spawn ||
          body_record_is_vehicle(body_record(world, owned_body->body)) ||
          v3_length(looks_find(&world->looks, body_record(world, owned_body->body)->look)
                        ->properties.origin) <= seat->grant.prop_size);
}

static uint64_t choose_own_body(const Seat *seat, const World *world) {
  const uint64_t preferred[] = {seat->view.follow, seat->session->driving.body};
  for (size_t i = 0; i < COUNT_OF(preferred); i++) {
    if (can_follow(seat, world, seat_find_owned_body(seat, preferred[i]))) {
      return preferred[i];
    }
  }
  uint64_t prop = 0;
  for (const OwnedBody *owned_body = seat->owned_bodies;
       owned_body < seat->owned_bodies + seat->owned_body_count; owned_body++) {
    if (body_is_alive(world, owned_body->body) &&
        body_record_is_vehicle(body_record(world, owned_body->body))) {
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
                       .default_range =
                           assigned.range > 0 ? range : fminf(DEFAULT_VIEW_RANGE, range)};
  if (target.is_assigned || target.is_free) {
    return target;
  }
  target.body = choose_own_body(seat, world);
  // The player could spawn a body at the spawn point and look from there, so this reveals nothing
  // more.
  if (target.body == 0 && !seat->view.is_on_owned_body && grant->vehicles + grant->props > 0) {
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
    view->is_on_owned_body = !target->is_assigned && !target->has_point;
  } else if (!target->is_assigned && !view->is_on_owned_body) {
    view->has_center = false;
  }
  view->body = target->body;
  view->moved_ns = clock_now_ns();
}

static float stream_range(const PlayerView *view, const ViewTarget *target) {
  return view->requested_range > 0 ? fminf(view->requested_range, target->range)
                                   : target->default_range;
}

static ViewSphere scene_sphere(const PlayerView *view, const ViewTarget *target) {
  return target->is_free ? (ViewSphere){.radius = INFINITY}
                         : scene_view_make_sphere(
                               view->center, view->has_center ? target->range : RANGE_SEES_NOTHING);
}

bool player_view_check_center(ServerState *server, Call *call, const World *world,
                              const SubscriptionSettings *settings) {
  static const char advice[] = "a player's view follows what it owns or what logic has set, unless "
                               "its token's quota has `free_view`";
  Seat *seat = call->session->seat;
  ViewTarget target = choose_target(&server->rosters[world->index], seat, world);
  if (seat->grant.free_view == 0 && settings->has_point) {
    return FORBID("point", "%s", advice);
  }
  if (seat->grant.free_view == 0 && settings->follow != 0 && settings->follow != target.body &&
      seat_find_owned_body(seat, settings->follow) == NULL) {
    return FORBID("follow", "body %" PRIu64 " is not this player's: %s", settings->follow, advice);
  }
  return true;
}

float player_view_subscribe(ServerState *server, Seat *seat, const World *world, float range,
                            uint64_t follow) {
  seat->view.follow = follow;
  seat->view.requested_range = range;
  ViewTarget target = choose_target(&server->rosters[world->index], seat, world);
  return stream_range(&seat->view, &target);
}

// Appends to `owned` the seat's bodies that the fog would hide, and sets fog->owned_count.
static void exempt_own_bodies(const Seat *seat, Fog *fog, Bytes *owned) {
  uint32_t count = 0;
  for (uint32_t i = 0; fog->rules != NULL && i < seat->owned_body_count; i++) {
    if (fog_hides(fog, seat->owned_bodies[i].body)) {
      bytes_append(owned, &seat->owned_bodies[i].body, sizeof(uint64_t));
      count++;
    }
  }
  fog->owned_count = count;
}

static Fog fog_of(ServerState *server, const Seat *seat, const World *world) {
  Fog fog = roster_fog(&server->rosters[world->index], seat->audience, NULL);
  server->owned_bodies_scratch.size = 0;
  exempt_own_bodies(seat, &fog, &server->owned_bodies_scratch);
  fog.owned = (const uint64_t *)server->owned_bodies_scratch.data;
  return fog;
}

static bool update_scene_view(ServerState *server, Seat *seat, const World *world,
                              ViewSphere sphere, Status *status) {
  LevelList *levels = &server->level_lists[world->index];
  if (!level_list_update(levels, server->sim, world, status)) {
    return false;
  }
  Fog fog = fog_of(server, seat, world);
  scene_view_update(&seat->view.scene, world, levels, sphere, &fog,
                    server->rosters[world->index].version);
  return true;
}

static PlayerVisibility update_view_from_frame(ServerState *server, Seat *seat, const World *world,
                                               Frame *frame) {
  Roster *roster = &server->rosters[world->index];
  PlayerView *view = &seat->view;
  ViewTarget target = choose_target(roster, seat, world);
  const PackedBody *packed = frame_world_find_body(&frame->worlds[world->index], target.body);
  Int3 steps = packed != NULL ? packed->state.position : (Int3){0};
  Point position =
      point_scaled((Point){steps.x, steps.y, steps.z}, 1.0 / QUANTIZED_STEPS_PER_METRE);
  move_view(view, &target, packed != NULL ? &position : NULL);
  ViewSphere sphere = scene_sphere(view, &target);
  Status ignored;
  if (scene_view_is_stale(&view->scene, world, sphere, roster->version)) {
    update_scene_view(server, seat, world, sphere, &ignored);
  }
  Point center = point_scaled(view->center, QUANTIZED_STEPS_PER_METRE);
  PlayerVisibility visibility = {
      .viewer = seat->session,
      .is_free = target.is_free,
      .center = {(int32_t)center.x, (int32_t)center.y, (int32_t)center.z},
      .follow = target.body,
      .range =
          target.is_free || view->has_center ? stream_range(view, &target) : RANGE_SEES_NOTHING,
      .origin_range = target.range,
      .scene_offset = view->scene.version_offset,
      .fog = roster_fog(roster, seat->audience, frame)};
  exempt_own_bodies(seat, &visibility.fog, &frame->owned_in_fog);
  return visibility;
}

void player_views_update(ServerState *server, Frame *frame) {
  frame->visibilities.size = frame->owned_in_fog.size = 0;
  for (Seat *seat = server->seats.first; seat != NULL; seat = seat->next) {
    const Grant *grant = &seat->grant;
    if (grant->access == ACCESS_PLAYER && seat->session != NULL &&
        seat->session->subscription_count > 0 && grant->world_index < frame->world_count &&
        frame->worlds[grant->world_index].world == grant->world) {
      PlayerVisibility visibility =
          update_view_from_frame(server, seat, server->sim->worlds[grant->world_index], frame);
      bytes_append(&frame->visibilities, &visibility, sizeof visibility);
    }
  }
  // The pointers are set only now, since appending may have moved the list.
  const uint64_t *owned = (const uint64_t *)bytes_extend(&frame->owned_in_fog, 0);
  for (size_t i = frame->visibilities.size / sizeof(PlayerVisibility); i-- > 0;) {
    Fog *fog = &((PlayerVisibility *)frame->visibilities.data)[i].fog;
    owned -= fog->owned_count;
    fog->owned = owned;
  }
}

static bool update_view_between_ticks(ServerState *server, Seat *seat, const World *world,
                                      const ViewTarget *target, Status *status) {
  PlayerView *view = &seat->view;
  Status ignored;
  if (target->body == 0 || !body_check(world, target->body, &ignored)) {
    move_view(view, target, NULL);
  } else if (view->body != target->body || clock_now_ns() - view->moved_ns > max_center_age_ns) {
    const BodyReadback *readback = body_read_back(server->sim, world, &target->body, 1, status);
    if (readback == NULL) {
      return false;
    }
    Motion motion = motion_of_body(readback->state.body, &readback->properties);
    move_view(view, target, &motion.position);
  }
  return true;
}

bool player_view_get_scene_access(ServerState *server, Call *call, const World *world,
                                  SceneAccess *access) {
  Seat *seat = call->session->seat;
  LevelList *levels = &server->level_lists[world->index];
  *access = (SceneAccess){.sphere.radius = INFINITY, .levels = levels};
  if (call->session->grant.access != ACCESS_PLAYER) {
    return level_list_update(levels, server->sim, world, &call->status);
  }
  ViewTarget target = choose_target(&server->rosters[world->index], seat, world);
  if (!update_view_between_ticks(server, seat, world, &target, &call->status) ||
      !update_scene_view(server, seat, world, scene_sphere(&seat->view, &target), &call->status)) {
    return false;
  }
  *access = (SceneAccess){&seat->view.scene, seat->view.scene.sphere, fog_of(server, seat, world),
                          levels};
  return true;
}
