// The requests that start and stop snapshots. The I/O thread does the streaming.
#include <stdlib.h>

#include "api/handlers.h"
#include "api/player_view.h"
#include "api/values.h"

enum { DEFAULT_POSITION_STEPS = 512 };

static Watching *find_subscription(const Session *session, uint32_t world) {
  for (uint32_t i = 0; i < session->watch_count; i++) {
    if (session->watches[i].world == world) {
      return &session->watches[i];
    }
  }
  return NULL;
}

static void remove_subscription(Host *host, Session *session, Watching *subscription) {
  World *world = world_at(host->sim, subscription->place, subscription->world);
  if (world != NULL) {
    world->watchers--;
    news_unsubscribe(&host->news, world, session);
  }
  *subscription = session->watches[--session->watch_count];
}

// First drops the subscriptions whose worlds are gone, so that the list stays short.
static Watching *add_subscription(Host *host, Session *session, World *world) {
  for (uint32_t i = session->watch_count; i-- > 0;) {
    if (world_at(host->sim, session->watches[i].place, session->watches[i].world) == NULL) {
      remove_subscription(host, session, &session->watches[i]);
    }
  }
  session->watches = memory_resize(session->watches, session->watch_count + 1, sizeof(Watching));
  session->watches[session->watch_count] = (Watching){.world = world->id, .place = world->place};
  world->watchers++;
  news_subscribe(&host->news, world, session);
  return &session->watches[session->watch_count++];
}

static bool read_view(const Pb(Subscribe) * request, const Grant *grant, StreamSettings *settings,
                      Status *status) {
  Point point = {0};
  settings->has_point = request->center_case == PB(SUBSCRIBE__CENTER_POINT);
  settings->follow = request->center_case == PB(SUBSCRIBE__CENTER_FOLLOW) ? request->follow : 0;
  if (!read_point(settings->has_point ? request->point : NULL, "point", -MAX_COORDINATE,
                  MAX_COORDINATE, &point, status) ||
      !status_check_float(status, "range", request->range, 0, 4 * (float)MAX_COORDINATE)) {
    return false;
  }
  point = point_scaled(point, POSE_STEPS_PER_METRE);
  settings->point = (Int3){(int32_t)point.x, (int32_t)point.y, (int32_t)point.z};
  bool is_logic = grant->access == ACCESS_LOGIC;
  bool sees_all = is_logic && !settings->has_point && settings->follow == 0;
  settings->blind_range = is_logic ? INFINITY : (float)grant->range;
  settings->range = fminf(request->range > 0 ? request->range
                          : sees_all         ? INFINITY
                                             : DEFAULT_VIEW_RANGE,
                          settings->blind_range);
  return true;
}

// The permission check comes first, so that a player learns nothing about a body that it may not
// follow.
static bool check_center(Host *host, Call *call, const World *world,
                         const StreamSettings *settings) {
  Status *status = &call->status;
  bool is_player = call->session->grant.access == ACCESS_PLAYER;
  return (!is_player || player_view_permit(host, call, world, settings)) &&
         (settings->follow == 0 || body_check(world, settings->follow, status) ||
          status_fail(status, status->code, "follow", "%s", status->message));
}

static bool read_rate_and_budget(const Pb(Subscribe) * request, const Grant *grant, StreamSettings *settings,
                      Status *status) {
  uint32_t steps = request->position_steps > 0 ? request->position_steps : DEFAULT_POSITION_STEPS;
  if (steps < 16 || steps >= POSE_STEPS_PER_METRE || (steps & (steps - 1)) != 0) {
    return status_fail(status, STATUS_INVALID, "position_steps",
                       "%u is not a power of two from 16 to 1024", steps);
  }
  uint32_t bits = request->budget_bits_per_second;
  uint32_t rate = request->rate;
  uint32_t tick_rate = settings->scale.tick_rate;
  if (bits > 0 &&
      !status_check_range(status, "budget_bits_per_second", bits, LEAST_BUDGET_BITS, UINT32_MAX)) {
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

Progress handle_subscribe(Host *host, Call *call) {
  const Pb(Subscribe) *request = call->request->subscribe;
  Session *session = call->session;
  StreamSettings *settings = &call->stream;
  World *world = world_by_id(host->sim, request->world, &call->status);
  settings->scale.tick_rate = host->sim->config.tick_rate;
  if (world == NULL || !read_view(request, &session->grant, settings, &call->status) ||
      !check_center(host, call, world, settings) ||
      !read_rate_and_budget(request, &session->grant, settings, &call->status)) {
    return PROGRESS_FAILED;
  }
  if (session->grant.access == ACCESS_PLAYER) {
    settings->range =
        player_view_subscribe(host, session->seat, world, request->range, settings->follow);
  }
  settings->world = world->id;
  settings->place = world->place;
  settings->is_lossless = session->lane.id == 0 || settings->bits_per_second == 0;
  Watching *subscription = find_subscription(session, world->id);
  subscription = subscription != NULL ? subscription : add_subscription(host, session, world);
  if (subscription->position_steps != settings->scale.position_steps ||
      subscription->is_lossless != settings->is_lossless) {
    *subscription = (Watching){world->id, world->place, ++session->last_subscription,
                        settings->scale.position_steps, settings->is_lossless};
  }
  settings->number = subscription->number;

  Pb(Subscribed) granted = PB(SUBSCRIBED__INIT);
  granted.subscription = settings->number;
  granted.rate = settings->rate;
  granted.budget_bits_per_second = settings->bits_per_second;
  granted.range = settings->range;
  granted.position_steps = settings->scale.position_steps;
  granted.history = settings->is_lossless ? 1 : LEDGER_HISTORY;
  SERVER_MESSAGE(message, SUBSCRIBED, subscribed, &granted);
  return call_reply(call, &message);
}

Progress handle_unsubscribe(Host *host, Call *call) {
  const World *world = world_by_id(host->sim, call->request->unsubscribe->world, &call->status);
  if (world == NULL) {
    return PROGRESS_FAILED;
  }
  Watching *subscription = find_subscription(call->session, world->id);
  if (subscription != NULL) {
    remove_subscription(host, call->session, subscription);
  }
  return call_reply_done(call);
}

void session_unwatch_all(Host *host, Session *session) {
  while (session->watch_count > 0) {
    remove_subscription(host, session, session->watches);
  }
  free(session->watches);
  session->watches = NULL;
}
