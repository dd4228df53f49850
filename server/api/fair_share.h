// Shares the simulation thread's time among the worlds once they ask for more than there is. The
// shares are max-min fair: each world gets what it asks for up to one level, and those that ask for
// more are slowed to that level for as long as the clock is behind.
#ifndef JOUNCE_API_FAIR_SHARE_H
#define JOUNCE_API_FAIR_SHARE_H

#include "api/session.h"

typedef struct LongRequest {
  const char *kind; // NULL for none
  char world[MAX_NAME_BYTES + 1];
  double seconds;
  uint64_t ended_ns;
} LongRequest;

// Zeros are a new one.
typedef struct FairShare {
  uint64_t settled_ns;
  uint64_t slowed_ns; // when a world was last slowed
  uint64_t logged_ns;
  LongRequest longest; // of late
} FairShare;

// The world that pays for a call. NULL for none.
World *fair_share_payer(const Sim *sim, const Call *call);
// For one turn of a call, which has just ended.
void fair_share_charge(FairShare *share, const Sim *sim, const Call *call, uint64_t start_ns);
// For a tick of the paused worlds that were stepped, which has just ended.
void fair_share_note_step(FairShare *share, const Sim *sim, uint64_t start_ns);

// After each tick of the clock, which ran from `start_ns` to `now_ns`: decides which worlds are
// held until the next. Returns when that is due, which is `next_ns` unless ticks have to be given
// up.
uint64_t fair_share_settle(FairShare *share, const Sim *sim, uint64_t start_ns, uint64_t now_ns,
                           uint64_t next_ns);

#endif
