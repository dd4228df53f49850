#include "server/session/fair_share.h"

#include "platform/clock.h"
#include "platform/log.h"

// A short stall is made up by ticking back to back. Once the clock is this many ticks behind,
// worlds are slowed. If every world would be slowed, the lost time is dropped and the clock runs
// slow.
enum { MAX_TICKS_BEHIND = 4 };
// The most lost time that is made up while some worlds are slowed.
static const uint64_t max_debt_ns = NS_PER_SECOND;
// For this long after a world was slowed, any lateness slows it again. That keeps the other worlds'
// ticks even.
static const uint64_t cooldown_ns = 2 * NS_PER_SECOND;
// The fraction of the thread's time that is shared out. The rest lets the worlds that are within
// their shares catch up.
static const double capacity = 0.8;
// The time constant of the moving averages of the loads.
static const double load_seconds = 0.25;
static const uint64_t recent_ns = 2 * NS_PER_SECOND;
static const uint64_t log_interval_ns = 10 * NS_PER_SECOND;

#define FOR_WORLDS(cursor)                                                                         \
  for (World *const *(cursor) = sim->worlds; (cursor) < sim->worlds + sim->world_end; (cursor)++)  \
    if (*(cursor) != NULL)

World *fair_share_find_payer(const Sim *sim, const Call *call) {
  const Grant *grant = &call->session->grant;
  if (grant->world != 0) {
    return world_at(sim, grant->world_index, grant->world);
  }
  const uint32_t *id = call->status.code == STATUS_OK ? request_world(call->request) : NULL;
  return id != NULL ? world_find(sim, *id) : NULL;
}

static void record_request(FairShare *share, const World *world, const char *kind, double seconds,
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
  World *world = fair_share_find_payer(sim, call);
  if (world != NULL) {
    world->cost.new_request_seconds += seconds;
  }
  if (call->request->kind_case != PB(REQUEST__KIND__NOT_SET)) {
    record_request(share, world, request_kind(call->request)->name, seconds, now_ns);
  }
}

void fair_share_record_step(FairShare *share, const Sim *sim, uint64_t start_ns) {
  const World *costliest = NULL;
  FOR_WORLDS(cursor) {
    if ((*cursor)->paused && (costliest == NULL || (*cursor)->cost.new_request_seconds >
                                                       costliest->cost.new_request_seconds)) {
      costliest = *cursor;
    }
  }
  uint64_t now_ns = clock_now_ns();
  record_request(share, costliest, "step", (double)(now_ns - start_ns) / NS_PER_SECOND, now_ns);
}

// A world has credit only while the thread is overloaded.
static void update_loads(const Sim *sim, double elapsed_seconds, bool is_overloaded) {
  double decay = exp(-elapsed_seconds / load_seconds);
  double per_second = elapsed_seconds > 0 ? (1 - decay) / elapsed_seconds : 0;
  FOR_WORLDS(cursor) {
    WorldCost *cost = &(*cursor)->cost;
    cost->tick_load = decay * cost->tick_load + per_second * cost->new_tick_seconds;
    cost->request_load = decay * cost->request_load + per_second * cost->new_request_seconds;
    cost->credit =
        is_overloaded ? cost->credit - cost->new_tick_seconds - cost->new_request_seconds : 0;
    cost->new_tick_seconds = cost->new_request_seconds = 0;
    cost->holds_ticks = cost->holds_requests = false;
  }
}

static bool is_running(const World *world) { return !world->paused && world->body_count > 0; }

// The fraction of the thread's time that the world would take at full speed.
static double demand_of(const World *world) {
  const WorldCost *cost = &world->cost;
  return cost->request_load + (is_running(world) ? cost->tick_seconds / world->tick_seconds : 0);
}

// Finds the max-min fair share by water-filling. Returns infinity if all demands fit.
static double find_share_limit(const Sim *sim) {
  for (double share_limit = 0;;) {
    double left = capacity;
    uint32_t over = 0;
    FOR_WORLDS(cursor) {
      double demand = demand_of(*cursor);
      over += demand > share_limit;
      left -= demand > share_limit ? 0 : demand;
    }
    if (over == 0 || left / over <= share_limit) {
      return over > 0 ? share_limit : INFINITY;
    }
    share_limit = left / over;
  }
}

// Whether some running world is behind because of other worlds, and could catch up. That is so if
// others are over the fair share, or if a request for another world has stalled the thread.
static bool has_world_to_protect(const FairShare *share, const Sim *sim, double share_limit,
                                 uint64_t now_ns) {
  const LongRequest *longest = &share->longest;
  bool has_stalled = now_ns - longest->ended_ns <= recent_ns &&
                     longest->seconds * sim->config.tick_rate > MAX_TICKS_BEHIND;
  FOR_WORLDS(cursor) {
    if (is_running(*cursor) && demand_of(*cursor) <= share_limit &&
        (isfinite(share_limit) || (has_stalled && strcmp((*cursor)->name, longest->world) != 0))) {
      return true;
    }
  }
  return false;
}

// Each world earns credit at the rate of its share, and may save it for as long as it could be kept
// waiting.
static void add_credit(const Sim *sim, double share_limit, double elapsed_seconds) {
  double max_credit = share_limit * (double)max_debt_ns / NS_PER_SECOND;
  FOR_WORLDS(cursor) {
    WorldCost *cost = &(*cursor)->cost;
    cost->credit =
        isfinite(share_limit)
            ? clamp_double(cost->credit + share_limit * elapsed_seconds, -max_credit, max_credit)
            : 0;
  }
}

// Ticks and requests may each take half of a running world's share, so that neither starves.
static void throttle_worlds(FairShare *share, const Sim *sim, double share_limit, uint64_t now_ns) {
  FOR_WORLDS(cursor) {
    WorldCost *cost = &(*cursor)->cost;
    if (demand_of(*cursor) > share_limit && cost->credit < 0) {
      cost->holds_requests = !is_running(*cursor) || cost->request_load > share_limit / 2;
      cost->holds_ticks =
          is_running(*cursor) && (!cost->holds_requests || cost->tick_load > share_limit / 2);
      share->slowed_ns = now_ns;
    }
  }
}

static void log_overload(FairShare *share, const Sim *sim, const char *outcome, uint64_t start_ns,
                         uint64_t now_ns) {
  const World *costliest = NULL;
  FOR_WORLDS(cursor) {
    costliest =
        costliest == NULL || demand_of(*cursor) > demand_of(costliest) ? *cursor : costliest;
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

uint64_t fair_share_rebalance(FairShare *share, const Sim *sim, uint64_t start_ns, uint64_t now_ns,
                              uint64_t next_ns) {
  bool is_far_behind = now_ns > next_ns + MAX_TICKS_BEHIND * NS_PER_SECOND / sim->config.tick_rate;
  bool is_overloaded = is_far_behind || now_ns - share->slowed_ns <= cooldown_ns;
  double elapsed_seconds = (double)(now_ns - share->rebalanced_ns) / NS_PER_SECOND;
  share->rebalanced_ns = now_ns;
  update_loads(sim, elapsed_seconds, is_overloaded);
  if (!is_overloaded) {
    return next_ns;
  }
  double share_limit = find_share_limit(sim);
  add_credit(sim, share_limit, elapsed_seconds);
  bool protects = has_world_to_protect(share, sim, share_limit, now_ns);
  if (is_far_behind && now_ns - share->logged_ns > log_interval_ns) {
    log_overload(share, sim,
                 !protects            ? "the clock is running slow"
                 : isinf(share_limit) ? "the worlds are catching up"
                                      : "the worlds over their share are slowed",
                 start_ns, now_ns);
  }
  if (!protects) {
    return is_far_behind ? now_ns : next_ns;
  }
  if (now_ns > next_ns) {
    throttle_worlds(share, sim, share_limit, now_ns);
  }
  return now_ns > next_ns + max_debt_ns ? now_ns - max_debt_ns : next_ns;
}
