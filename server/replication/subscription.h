// One client's subscription to one world: when a snapshot is due, and how much fits in it.
//
// Nothing is queued here. A client that cannot take a snapshot misses it, and gets the state of a
// later frame instead. One thread at a time may use a subscription, and the caller supplies the
// time.
#ifndef JOUNCE_SERVER_REPLICATION_SUBSCRIPTION_H
#define JOUNCE_SERVER_REPLICATION_SUBSCRIPTION_H

#include "common/base/token_bucket.h"
#include "server/replication/player_visibility.h"
#include "server/replication/snapshot_builder.h"

// Each message is charged this much of the budget for the headers of IPv4, UDP and the lane.
#define ENVELOPE_BYTES 52
#define DATAGRAM_MESSAGE_BYTES 1176
// Some engines' sockets take no more than 16 KiB.
#define STREAM_MESSAGE_BYTES 16000
// With this many snapshots on the stream unacknowledged, the next one waits.
#define STREAM_WINDOW 64

typedef struct SubscriptionSettings {
  uint32_t number;
  uint32_t world;
  uint32_t world_index;
  SnapshotScale scale;
  uint32_t rate;
  uint32_t bits_per_second; // 0 for no limit
  bool is_lossless;
  uint64_t follow;
  bool has_point;
  Int3 point; // in a PackedBody's position steps
  float range;
  float origin_range; // the range, measured from the origin, while the view has no centre
} SubscriptionSettings;

// A zeroed subscription is ready for subscription_set.
typedef struct Subscription {
  SubscriptionSettings settings;
  Interest interest;
  Baselines baselines;
  TokenBucket budget;
  float bytes_per_body; // a running mean over recent messages

  uint64_t version;               // the world's version at the last view update
  bool has_backlog;               // changes may remain that the last snapshot did not carry
  uint64_t last_change_sequence;  // of the last message that had anything new
  uint64_t due_at;                // in ticks times the rate
  uint64_t window[STREAM_WINDOW]; // the last sequence of each snapshot on the stream
  uint32_t window_index;

  // The world's clock, from the latest frame.
  uint64_t tick;
  uint64_t tick_due_ns; // 0 before the first frame
  bool paused;
} Subscription;

// Buffers that one thread uses for all of its subscriptions. A zeroed workspace is ready for use.
typedef struct SnapshotWorkspace {
  ViewUpdate view_update;
  SnapshotBuilder builder;
} SnapshotWorkspace;

// Where a snapshot is sent, and the data of that client that go with it.
typedef struct SnapshotSink {
  bool by_datagram;
  Pb(OwnState) * own; // may be NULL
  void (*send)(void *user, const Pb(ServerMessage) * message, size_t size);
  void *user;
  const PlayerVisibility *visibility; // NULL unless the client is a player
  // Gains the looks of the bodies that are sent. NULL unless the client is a player.
  HashMap *seen_looks;
} SnapshotSink;

void snapshot_workspace_free(SnapshotWorkspace *workspace);

// Settings with a new `number` reset the subscription, except for the budget that it has spent.
void subscription_set(Subscription *subscription, const SubscriptionSettings *settings);
void subscription_free(Subscription *subscription);

// Updates the subscription's clock from a frame. Returns the frame's part for the subscribed world
// if a snapshot is due, and otherwise NULL.
const FrameWorld *subscription_check_due(Subscription *subscription, const Frame *frame,
                                         bool by_datagram);

// Sends one snapshot. `grid` may be NULL. Returns false if the budget allowed nothing to be sent.
bool subscription_send(Subscription *subscription, const FrameWorld *world, const ViewGrid *grid,
                       const SnapshotSink *sink, uint64_t now_ns, SnapshotWorkspace *workspace);

#endif
