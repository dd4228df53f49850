// A Peer is one client as the I/O thread sees it, on any transport: its handshake, calls in flight,
// subscriptions and queued output. Its memory is bounded whatever the client does.
#ifndef JOUNCE_SERVER_TRANSPORT_PEER_H
#define JOUNCE_SERVER_TRANSPORT_PEER_H

#include "platform/thread_pool.h"
#include "server/loop/sim_loop.h"
#include "server/replication/asset_chunks.h"
#include "server/replication/subscription.h"

// The limit on the first frame, which holds a token of at most MAX_TEXT_BYTES.
#define MAX_HELLO_BYTES 8192

typedef struct Peer Peer;

// The operations that a peer needs from its connection.
typedef struct Transport {
  // Tells the connection that the peer has output, can take input again, or has said goodbye.
  void (*notify)(void *connection);
  // Whether the kernel has sent all bytes that the connection was given.
  bool (*is_idle)(void *connection);
  // Opens a UDP lane and fills in `keys`, if the connection supports one.
  void (*open_lane)(void *connection, LaneKeys *keys);
  // Threads may call the next two for different peers at once. `flush` sends as much output as it
  // can without blocking, and returns whether that was all. `send_datagram` requires `lane_is_up`.
  bool (*flush)(void *connection);
  void (*send_datagram)(void *connection, const uint8_t *message, size_t size);
} Transport;

// Totals since the start, updated from any thread.
typedef struct TrafficCounters {
  atomic_ullong stream_in; // in bytes, as are the next three
  atomic_ullong stream_out;
  atomic_ullong datagrams_in;
  atomic_ullong datagrams_out;
  atomic_ullong refusals[STATUS_KICKED + 1];
} TrafficCounters;

// All the peers of one SimLoop. To initialize it, set the first two members and zero the rest.
typedef struct PeerSet {
  SimLoop *sim_loop;
  const Transport *transport;
  ThreadPool *thread_pool;
  SnapshotWorkspace workspaces[THREAD_POOL_MAX_THREADS];

  Peer *peers;
  Peer *to_notify; // peers whose connections have yet to be notified
  Peer *holding;   // peers that have messages waiting for the write-ahead log
  bool failed;     // the device is lost
  TrafficCounters traffic;

  Bytes due_peers; // scratch for the frame being sent, as are the next two
  Bytes grids;
  Bytes world_views;

  AssetChunks *asset_chunks;
  Queue fetchers; // peers with asset fetches, in round-robin order
} PeerSet;

// A subscription, and its state for the frame being sent.
typedef struct PeerSubscription {
  Subscription subscription;
  const FrameWorld *due;
  uint64_t throttled_until_ns;
} PeerSubscription;

typedef struct AssetFetch {
  QueueLink link;
  uint32_t number;
  uint32_t next_chunk;
  AssetChunks *chunks;
} AssetFetch;

typedef struct AssetFetcher {
  QueueLink link;
  Peer *peer;
  Queue fetches;
  double bytes_per_second;
  TokenBucket budget;
} AssetFetcher;

// The size of a peer's queued output that cannot be dropped.
typedef struct ReliableBytes {
  size_t bytes;   // replies and events
  size_t backlog; // resends that the client asked for, and has had no time to read
} ReliableBytes;

struct Peer {
  Session session;
  PeerSet *peer_set;
  Peer *previous;
  Peer *next;
  Peer *next_to_notify;
  void *connection; // NULL once closed

  Queue held; // thread messages that wait for the write-ahead log
  size_t held_bytes;
  Peer *next_holding;
  bool is_holding;

  bool needs_notify;
  bool has_sent_request; // since its welcome
  bool greeted;
  bool admitted;
  bool leaving; // the output ends with a goodbye
  uint32_t calls;
  size_t call_bytes;
  TokenBucket messages;
  TokenBucket datagrams;
  TokenBucket requests;

  AssetFetcher fetcher;
  PeerSubscription *subscriptions;
  TokenBucket last_budget; // of the last subscription to end, so that resubscribing gains no budget
  const DrivenBodyState *driven_state; // This and `visibility` point into the frame being sent.
  const PlayerVisibility *visibility;
  HashMap seen_looks; // the looks that a player has had in view
  uint32_t subscription_count;
  bool has_unsent_snapshots; // snapshot bytes remain for the I/O thread to send

  // The connection sets this when the client answers a challenge. The connection or the peer may
  // clear it.
  bool lane_is_up;
  uint64_t lane_unacked_since_ns; // when the lane's oldest unanswered snapshot was sent, or 0

  // The connection takes whole runs of length-prefixed messages from `output`, and then zeroes
  // `unsent`. It keeps `blocked` set while a write is incomplete.
  Bytes output;
  ReliableBytes unsent;
  bool blocked;
};

// ---- For connections

Peer *peer_create(PeerSet *peer_set, void *connection);
// The peer frees itself once the simulation thread has released its session.
void peer_close(Peer *peer);

// While this is false the connection holds frames back, which applies backpressure to the client.
bool peer_wants_input(const Peer *peer);
// Handles one frame. Pool threads may call it for different admitted peers at once.
void peer_receive(Peer *peer, const uint8_t *frame, size_t size);
// Counts work other than a frame, such as a WebSocket ping, against the rate limit.
void peer_count_message(Peer *peer);
void peer_say_goodbye(Peer *peer, const Status *reason);

// Returns a call with a valid Input, which the caller destroys, or else NULL. For datagrams, pool
// threads may call this and peer_take_input for different peers at once.
Call *peer_read_datagram(Peer *peer, const uint8_t *message, size_t size);
void peer_take_input(Peer *peer, const Pb(Input) * input, bool by_datagram);

// Starts the thread pool that encodes snapshots. `thread_count` includes the I/O thread.
bool peer_set_start_threads(PeerSet *peer_set, uint32_t thread_count, Status *status);
// Delivers everything in the simulation thread's outbox.
void peer_set_deliver(PeerSet *peer_set);
// Sends asset chunks for up to about 1 ms. Call it every few ms while there are `fetchers`.
void peer_set_send_chunks(PeerSet *peer_set);
// Counts the clients of one role that are admitted and connected.
uint32_t peer_set_count_clients(const PeerSet *peer_set, AccessRole access);
static inline bool peer_set_is_stopping(const PeerSet *peer_set) {
  return atomic_load(&peer_set->sim_loop->server.seats.is_closed);
}
// Whether new matches and players should go elsewhere, because the server is stopping or cannot
// write its log.
static inline bool peer_set_is_refusing(const PeerSet *peer_set) {
  return peer_set_is_stopping(peer_set) || wal_refuses(peer_set->sim_loop->server.wal);
}
// Every peer must have been destroyed.
void peer_set_deinit(PeerSet *peer_set);

// ---- For the files that implement peers

static inline bool peer_can_send(const Peer *peer) {
  return peer->connection != NULL && !peer->leaving;
}
void peer_notify(Peer *peer);
// The next two do not notify the connection. A message sent `by_datagram` must fit in one.
void peer_send(Peer *peer, const Pb(ServerMessage) * message, size_t size, bool by_datagram);
void peer_send_packed_goodbye(Peer *peer, const Bytes *goodbye);
void peer_send_reliable(Peer *peer, const ThreadMessage *message);
void peer_finish_call(Peer *peer, Call *call);
void peer_destroy(Peer *peer);

// ---- server/transport/peer_snapshots.c
PeerSubscription *peer_find_subscription(const Peer *peer, uint32_t world);
void peer_subscribe(Peer *peer, const SubscriptionSettings *settings);
void peer_unsubscribe(Peer *peer, uint32_t world);
// Removes from a player's request the looks that the player has not had in view.
void peer_filter_looks(const Peer *peer, Pb(GetLooks) * request);
// `is_stale` means that a later frame of every running world is queued, so only paused worlds are
// sent.
void peer_set_send_frame(PeerSet *peer_set, const Frame *frame, bool is_stale);

// ---- server/transport/peer_assets.c
bool peer_start_fetch(Peer *peer, Call *call);
void peer_drop_fetches(Peer *peer);

#endif
