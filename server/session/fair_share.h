// Shares the simulation thread's time among the worlds once they need more than there is. The
// shares are max-min fair: each world gets what it needs up to a common limit, and the worlds that
// need more are slowed to that limit for as long as the clock is behind.
#ifndef JOUNCE_SERVER_SESSION_FAIR_SHARE_H
#define JOUNCE_SERVER_SESSION_FAIR_SHARE_H

#include "server/session/session.h"

typedef struct LongRequest {
  const char *kind; // NULL for none
  char world[MAX_NAME_BYTES + 1];
  double seconds;
  uint64_t ended_ns;
} LongRequest;

// A zeroed FairShare is a new one.
typedef struct FairShare {
  uint64_t rebalanced_ns;
  uint64_t slowed_ns; // when a world was last slowed
  uint64_t logged_ns;
  LongRequest longest; // the longest recent request
} FairShare;

// Returns the world whose share a call is charged to, or NULL.
World *fair_share_find_payer(const Sim *sim, const Call *call);
// Charges one turn of a call, which began at `start_ns` and has just ended.
void fair_share_charge(FairShare *share, const Sim *sim, const Call *call, uint64_t start_ns);
// Records a tick of stepped, paused worlds that has just ended, in case it is the longest recent
// request.
void fair_share_record_step(FairShare *share, const Sim *sim, uint64_t start_ns);

// Call after each real-time tick, which ran from `start_ns` to `now_ns`. Decides which worlds are
// held back until the next tick. Returns when the next tick is due, which is `next_ns` unless ticks
// have to be dropped.
uint64_t fair_share_rebalance(FairShare *share, const Sim *sim, uint64_t start_ns, uint64_t now_ns,
                              uint64_t next_ns);

#endif
