// What one client is told of one world: when a snapshot is due, and how much fits in it.
//
// Nothing is queued here. A client that cannot take a snapshot misses it, and gets the state of a
// later frame instead. One thread at a time may use a subscription, and the caller supplies the
// time.
#ifndef JOUNCE_STREAM_SUBSCRIPTION_H
#define JOUNCE_STREAM_SUBSCRIPTION_H

#include "base/bucket.h"
#include "stream/draft.h"
#include "stream/vantage.h"

// A budget pays this for each message: the headers of IPv4, UDP and the lane.
#define ENVELOPE_BYTES 52
#define DATAGRAM_MESSAGE_BYTES 1176
// Some engines' sockets take no more than 16 KiB.
#define STREAM_MESSAGE_BYTES 16000
// With so many snapshots on the stream unacknowledged, the next one waits.
#define STREAM_WINDOW 64

typedef struct StreamSettings {
  uint32_t number;
  uint32_t world;
  uint32_t place;
  Scale scale;
  uint32_t rate;
  uint32_t bits_per_second; // 0 for no limit
  bool is_lossless;
  uint64_t follow;
  bool has_point;
  Int3 point; // in a Pose's steps
  float range;
  float blind_range; // from the origin, for as long as the view has no centre
} StreamSettings;

// Zeros are one that has yet to be set.
typedef struct Subscription {
  StreamSettings settings;
  Interest interest;
  Ledger ledger;
  Bucket budget;
  float bytes_each; // of the bodies in recent messages

  uint64_t version;               // of the world, when it was last surveyed
  bool owes;                      // that survey's changes did not all fit
  uint64_t news_sequence;         // of the last message that had anything new
  uint64_t due_at;                // in ticks times the rate
  uint64_t window[STREAM_WINDOW]; // the last sequence of each snapshot on the stream
  uint32_t window_at;

  // The world's clock, from the latest frame.
  uint64_t tick;
  uint64_t tick_due_ns; // 0 before the first
  bool paused;
} Subscription;

// Buffers that one thread uses for all of its subscriptions. Zeros are a new one.
typedef struct Desk {
  Survey survey;
  Draft draft;
} Desk;

// Where a snapshot goes, and what goes with it.
typedef struct Outlet {
  bool by_datagram;
  Pb(OwnState) * own; // may be NULL
  void (*send)(void *user, const Pb(ServerMessage) * message, size_t size);
  void *user;
  const Vantage *vantage; // these two are NULL for all but a player
  Table *seen_looks;
} Outlet;

void desk_free(Desk *desk);

// Settings of another number start it afresh, but for what it has spent.
void subscription_set(Subscription *subscription, const StreamSettings *settings);
void subscription_free(Subscription *subscription);

// Sets the clock. Returns the frame's section if a snapshot of it is due, and otherwise NULL.
const Section *subscription_meet(Subscription *subscription, const Frame *frame, bool by_datagram);

// `grid` may be NULL. Returns whether the budget allowed anything to be sent.
bool subscription_send(Subscription *subscription, const Section *section, const Grid *grid,
                       const Outlet *outlet, uint64_t now_ns, Desk *desk);

#endif
