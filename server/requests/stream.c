// The requests that start and stop snapshots. The I/O thread does the streaming.
#include <stdlib.h>

#include "server/protocol/checks.h"
#include "server/requests/handlers.h"
#include "server/state/player_view.h"

enum { DEFAULT_POSITION_STEPS = 512 };

static SessionSubscription *find_subscription(const Session *session, uint32_t world) {
  for (uint32_t i = 0; i < session->subscription_count; i++) {
    if (session->subscriptions[i].world == world) {
      return &session->subscriptions[i];
    }
  }
  return NULL;
}

static void remove_subscription(ServerState *server, Session *session,
                                SessionSubscription *subscription) {
  World *world = world_at(server->sim, subscription->world_index, subscription->world);
  if (world != NULL) {
    world->watchers--;
    event_bus_unsubscribe(&server->event_bus, world, session);
  }
  *subscription = session->subscriptions[--session->subscription_count];
}

// First drops the subscriptions whose worlds are gone, so that the list stays short.
static SessionSubscription *add_subscription(ServerState *server, Session *session, World *world) {
  for (uint32_t i = session->subscription_count; i-- > 0;) {
    if (world_at(server->sim, session->subscriptions[i].world_index,
                 session->subscriptions[i].world) == NULL) {
      remove_subscription(server, session, &session->subscriptions[i]);
    }
  }
  session->subscriptions = memory_resize(session->subscriptions, session->subscription_count + 1,
                                         sizeof(SessionSubscription));
  session->subscriptions[session->subscription_count] =
      (SessionSubscription){.world = world->id, .world_index = world->index};
  world->watchers++;
  event_bus_subscribe(&server->event_bus, world, session);
  return &session->subscriptions[session->subscription_count++];
}

static bool read_view(const Pb(Subscribe) * request, const Grant *grant,
                      SubscriptionSettings *settings, Status *status) {
  Point point = {0};
  settings->has_point = request->center_case == PB(SUBSCRIBE__CENTER_POINT);
  settings->follow = request->center_case == PB(SUBSCRIBE__CENTER_FOLLOW) ? request->follow : 0;
  if (!read_point(settings->has_point ? request->point : NULL, "point", -MAX_COORDINATE,
                  MAX_COORDINATE, &point, status) ||
      !status_check_float(status, "range", request->range, 0, 4 * (float)MAX_COORDINATE)) {
    return false;
  }
  point = point_scaled(point, QUANTIZED_STEPS_PER_METRE);
  settings->point = (Int3){(int32_t)point.x, (int32_t)point.y, (int32_t)point.z};
  bool is_logic = grant->access == ACCESS_LOGIC;
  bool sees_all = is_logic && !settings->has_point && settings->follow == 0;
  settings->origin_range = is_logic ? INFINITY : (float)grant->range;
  settings->range = fminf(request->range > 0 ? request->range
                          : sees_all         ? INFINITY
                                             : DEFAULT_VIEW_RANGE,
                          settings->origin_range);
  return true;
}

// The permission check comes first, so that a player learns nothing about a body that it may not
// follow.
static bool check_center(ServerState *server, Call *call, const World *world,
                         const SubscriptionSettings *settings) {
  Status *status = &call->status;
  bool is_player = call->session->grant.access == ACCESS_PLAYER;
  return (!is_player || player_view_check_center(server, call, world, settings)) &&
         (settings->follow == 0 || body_check(world, settings->follow, status) ||
          status_fail(status, status->code, "follow", "%s", status->message));
}

static bool read_rate_and_budget(const Pb(Subscribe) * request, const Grant *grant,
                                 SubscriptionSettings *settings, Status *status) {
  uint32_t steps = request->position_steps > 0 ? request->position_steps : DEFAULT_POSITION_STEPS;
  if (steps < 16 || steps >= QUANTIZED_STEPS_PER_METRE || (steps & (steps - 1)) != 0) {
    return status_fail(status, STATUS_INVALID, "position_steps",
                       "%u is not a power of two from 16 to 1024", steps);
  }
  uint32_t bits = request->budget_bits_per_second;
  uint32_t rate = request->rate;
  uint32_t tick_rate = settings->scale.tick_rate;
  if (bits > 0 &&
      !status_check_range(status, "budget_bits_per_second", bits, MIN_BUDGET_BITS, UINT32_MAX)) {
    return false;
  }
  if (grant->access != ACCESS_LOGIC) {
    bits = (uint32_t)fmin(bits > 0 ? bits : DEFAULT_BUDGET_BITS, grant->budget);
    rate = rate > 0 ? rate : DEFAULT_SNAPSHOT_RATE;
  }
  settings->scale.position_steps = steps;
  settings->bits_per_second = bits;
  settings->rate = rate > 0 && rate < tick_rate ? rate : tick_rate;
  return true;
}

Progress handle_subscribe(ServerState *server, Call *call) {
  const Pb(Subscribe) *request = call->request->subscribe;
  Session *session = call->session;
  SubscriptionSettings *settings = &call->stream;
  World *world = world_by_id(server->sim, request->world, &call->status);
  settings->scale.tick_rate = server->sim->config.tick_rate;
  if (world == NULL || !read_view(request, &session->grant, settings, &call->status) ||
      !check_center(server, call, world, settings) ||
      !read_rate_and_budget(request, &session->grant, settings, &call->status)) {
    return PROGRESS_FAILED;
  }
  if (session->grant.access == ACCESS_PLAYER) {
    settings->range =
        player_view_subscribe(server, session->seat, world, request->range, settings->follow);
  }
  settings->world = world->id;
  settings->world_index = world->index;
  settings->is_lossless = session->lane.id == 0 || settings->bits_per_second == 0;
  SessionSubscription *subscription = find_subscription(session, world->id);
  subscription = subscription != NULL ? subscription : add_subscription(server, session, world);
  if (subscription->position_steps != settings->scale.position_steps ||
      subscription->is_lossless != settings->is_lossless) {
    *subscription = (SessionSubscription){world->id, world->index, ++session->last_subscription,
                                          settings->scale.position_steps, settings->is_lossless};
  }
  settings->number = subscription->number;

  Pb(Subscribed) granted = PB(SUBSCRIBED__INIT);
  granted.subscription = settings->number;
  granted.rate = settings->rate;
  granted.budget_bits_per_second = settings->bits_per_second;
  granted.range = settings->range;
  granted.position_steps = settings->scale.position_steps;
  granted.history = settings->is_lossless ? 1 : BASELINE_HISTORY;
  SERVER_MESSAGE(message, SUBSCRIBED, subscribed, &granted);
  return call_reply(call, &message);
}

Progress handle_unsubscribe(ServerState *server, Call *call) {
  const World *world = world_by_id(server->sim, call->request->unsubscribe->world, &call->status);
  if (world == NULL) {
    return PROGRESS_FAILED;
  }
  SessionSubscription *subscription = find_subscription(call->session, world->id);
  if (subscription != NULL) {
    remove_subscription(server, call->session, subscription);
  }
  return call_reply_done(call);
}

void session_unsubscribe_all(ServerState *server, Session *session) {
  while (session->subscription_count > 0) {
    remove_subscription(server, session, session->subscriptions);
  }
  free(session->subscriptions);
  session->subscriptions = NULL;
}
