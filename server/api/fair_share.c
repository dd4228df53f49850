#include "api/fair_share.h"

#include "base/clock.h"
#include "base/log.h"

// A short stall is made up by ticking back to back. Past this many ticks, worlds are slowed. If all
// would be, the debt is dropped and the clock runs slow.
enum { MAX_TICKS_BEHIND = 4 };
// The most that is made up for while some worlds are slowed.
static const uint64_t max_debt_ns = NS_PER_SECOND;
// For this long after a world was slowed, any lateness slows it again, which keeps the others even.
static const uint64_t wary_ns = 2 * NS_PER_SECOND;
// Of the thread's time. The rest is for the worlds within their shares to catch up in.
static const double capacity = 0.8;
// The time constant of the loads.
static const double load_seconds = 0.25;
static const uint64_t recent_ns = 2 * NS_PER_SECOND;
static const uint64_t log_interval_ns = 10 * NS_PER_SECOND;

#define FOR_WORLDS(at)                                                                             \
  for (World *const *(at) = sim->worlds; (at) < sim->worlds + sim->world_end; (at)++)              \
    if (*(at) != NULL)

World *fair_share_payer(const Sim *sim, const Call *call) {
  const Grant *grant = &call->session->grant;
  if (grant->world != 0) {
    return world_at(sim, grant->world_place, grant->world);
  }
  const uint32_t *id = call->status.code == STATUS_OK ? request_world(call->request) : NULL;
  return id != NULL ? world_find(sim, *id) : NULL;
}

static void note_request(FairShare *share, const World *world, const char *kind, double seconds,
                         uint64_t now_ns) {
  LongRequest *longest = &share->longest;
  if (seconds > longest->seconds || now_ns - longest->ended_ns > recent_ns) {
    *longest = (LongRequest){.kind = kind, .seconds = seconds, .ended_ns = now_ns};
    snprintf(longest->world, sizeof longest->world, "%s", world != NULL ? world->name : "");
  }
}

void fair_share_charge(FairShare *share, const Sim *sim, const Call *call, uint64_t start_ns) {
  uint64_t now_ns = clock_now_ns();
  double seconds = (double)(now_ns - start_ns) / NS_PER_SECOND;
  World *world = fair_share_payer(sim, call);
  if (world != NULL) {
    world->cost.new_request_seconds += seconds;
  }
  if (call->request->kind_case != PB(REQUEST__KIND__NOT_SET)) {
    note_request(share, world, request_kind(call->request)->name, seconds, now_ns);
  }
}

void fair_share_note_step(FairShare *share, const Sim *sim, uint64_t start_ns) {
  const World *costliest = NULL;
  FOR_WORLDS(at) {
    if ((*at)->paused && (costliest == NULL ||
                          (*at)->cost.new_request_seconds > costliest->cost.new_request_seconds)) {
      costliest = *at;
    }
  }
  uint64_t now_ns = clock_now_ns();
  note_request(share, costliest, "step", (double)(now_ns - start_ns) / NS_PER_SECOND, now_ns);
}

// A world has a credit only while the thread is short of time.
static void update_loads(const Sim *sim, double passed, bool is_short) {
  double kept = exp(-passed / load_seconds);
  double per_second = passed > 0 ? (1 - kept) / passed : 0;
  FOR_WORLDS(at) {
    WorldCost *cost = &(*at)->cost;
    cost->tick_load = kept * cost->tick_load + per_second * cost->new_tick_seconds;
    cost->request_load = kept * cost->request_load + per_second * cost->new_request_seconds;
    cost->credit = is_short ? cost->credit - cost->new_tick_seconds - cost->new_request_seconds : 0;
    cost->new_tick_seconds = cost->new_request_seconds = 0;
    cost->holds_ticks = cost->holds_requests = false;
  }
}

static bool is_running(const World *world) { return !world->paused && world->body_count > 0; }

// The part of the thread's time that it would take at full speed.
static double demand_of(const World *world) {
  const WorldCost *cost = &world->cost;
  return cost->request_load + (is_running(world) ? cost->tick_seconds / world->tick_seconds : 0);
}

// Water-filling. Infinite if all demands fit.
static double find_level(const Sim *sim) {
  for (double level = 0;;) {
    double left = capacity;
    uint32_t over = 0;
    FOR_WORLDS(at) {
      double demand = demand_of(*at);
      over += demand > level;
      left -= demand > level ? 0 : demand;
    }
    if (over == 0 || left / over <= level) {
      return over > 0 ? level : INFINITY;
    }
    level = left / over;
  }
}

// Whether some running world is behind through no fault of its own, and could catch up: others are
// over the level, or one of their requests has stalled the thread.
static bool has_world_to_spare(const FairShare *share, const Sim *sim, double level,
                               uint64_t now_ns) {
  const LongRequest *longest = &share->longest;
  bool has_stalled = now_ns - longest->ended_ns <= recent_ns &&
                     longest->seconds * sim->config.tick_rate > MAX_TICKS_BEHIND;
  FOR_WORLDS(at) {
    if (is_running(*at) && demand_of(*at) <= level &&
        (isfinite(level) || (has_stalled && strcmp((*at)->name, longest->world) != 0))) {
      return true;
    }
  }
  return false;
}

// Each world earns its share as time passes, and may save it for as long as it could be kept
// waiting.
static void pay_shares(const Sim *sim, double level, double passed) {
  double most = level * (double)max_debt_ns / NS_PER_SECOND;
  FOR_WORLDS(at) {
    WorldCost *cost = &(*at)->cost;
    cost->credit = isfinite(level) ? fmax(fmin(cost->credit + level * passed, most), -most) : 0;
  }
}

// Ticks and requests may each take half of a running world's share, so that neither starves.
static void hold_worlds(FairShare *share, const Sim *sim, double level, uint64_t now_ns) {
  FOR_WORLDS(at) {
    WorldCost *cost = &(*at)->cost;
    if (demand_of(*at) > level && cost->credit < 0) {
      cost->holds_requests = !is_running(*at) || cost->request_load > level / 2;
      cost->holds_ticks = is_running(*at) && (!cost->holds_requests || cost->tick_load > level / 2);
      share->slowed_ns = now_ns;
    }
  }
}

static void log_overload(FairShare *share, const Sim *sim, const char *outcome, uint64_t start_ns,
                         uint64_t now_ns) {
  const World *costliest = NULL;
  FOR_WORLDS(at) {
    costliest = costliest == NULL || demand_of(*at) > demand_of(costliest) ? *at : costliest;
  }
  char world[MAX_NAME_BYTES + 96] = "";
  if (costliest != NULL) {
    snprintf(world, sizeof world, "; world \"%s\" costs most, with %.1f ms a tick", costliest->name,
             1000 * demand_of(costliest) * costliest->tick_seconds);
  }
  const LongRequest *longest = &share->longest;
  char request[MAX_NAME_BYTES + 128] = "";
  if (longest->kind != NULL && now_ns - longest->ended_ns <= recent_ns) {
    snprintf(request, sizeof request, "; the longest recent request was `%s`%s%s%s, with %.1f ms",
             longest->kind, longest->world[0] != '\0' ? " for world \"" : "", longest->world,
             longest->world[0] != '\0' ? "\"" : "", 1000 * longest->seconds);
  }
  share->logged_ns = now_ns;
  log_warning("overloaded, so %s: the last tick of %u bodies took %.1f ms of its %.1f%s%s", outcome,
              sim->body_count, (double)(now_ns - start_ns) / NS_PER_MS,
              1000.0 / sim->config.tick_rate, world, request);
}

uint64_t fair_share_settle(FairShare *share, const Sim *sim, uint64_t start_ns, uint64_t now_ns,
                           uint64_t next_ns) {
  bool is_far_behind = now_ns > next_ns + MAX_TICKS_BEHIND * NS_PER_SECOND / sim->config.tick_rate;
  bool is_short = is_far_behind || now_ns - share->slowed_ns <= wary_ns;
  double passed = (double)(now_ns - share->settled_ns) / NS_PER_SECOND;
  share->settled_ns = now_ns;
  update_loads(sim, passed, is_short);
  if (!is_short) {
    return next_ns;
  }
  double level = find_level(sim);
  pay_shares(sim, level, passed);
  bool spares = has_world_to_spare(share, sim, level, now_ns);
  if (is_far_behind && now_ns - share->logged_ns > log_interval_ns) {
    log_overload(share, sim,
                 !spares        ? "the clock is running slow"
                 : isinf(level) ? "the worlds are catching up"
                                : "the worlds over their share are slowed",
                 start_ns, now_ns);
  }
  if (!spares) {
    return is_far_behind ? now_ns : next_ns;
  }
  if (now_ns > next_ns) {
    hold_worlds(share, sim, level, now_ns);
  }
  return now_ns > next_ns + max_debt_ns ? now_ns - max_debt_ns : next_ns;
}
