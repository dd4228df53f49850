// A Peer is one client as the I/O thread sees it, on any transport: its handshake, calls in flight,
// subscriptions and queued output. Its memory is bounded whatever the client does.
#ifndef JOUNCE_API_PEER_H
#define JOUNCE_API_PEER_H

#include "api/service.h"
#include "base/crew.h"
#include "stream/parcel.h"
#include "stream/subscription.h"

// The limit on the first frame, which holds a token of at most MAX_TEXT_BYTES.
#define MAX_HELLO_BYTES 8192

typedef struct Peer Peer;

// The operations that a peer needs from its connection.
typedef struct Carriage {
  // Tells the connection that the peer has output, can take input again, or has said goodbye.
  void (*stir)(void *connection);
  // Whether the kernel has sent all bytes that the connection was given.
  bool (*is_idle)(void *connection);
  // Opens a UDP lane and fills in `keys`, if the connection supports one.
  void (*open_lane)(void *connection, LaneKeys *keys);
  // Threads may call the next two for different peers at once. `flush` sends as much output as it
  // can without blocking, and returns whether that was all. `send_datagram` requires `lane_is_up`.
  bool (*flush)(void *connection);
  void (*send_datagram)(void *connection, const uint8_t *message, size_t size);
} Carriage;

// Totals since the start, updated from any thread.
typedef struct Traffic {
  atomic_ullong stream_in; // in bytes, as are the next three
  atomic_ullong stream_out;
  atomic_ullong datagrams_in;
  atomic_ullong datagrams_out;
  atomic_ullong refusals[STATUS_KICKED + 1];
} Traffic;

// All the peers of one SimLoop. To initialize it, set the first two members and zero the rest.
typedef struct Hub {
  Service *service;
  const Carriage *carriage;
  Crew *crew;
  Desk desks[CREW_MAX_HANDS];

  Peer *peers;
  Peer *stirred; // peers whose connections have yet to be notified
  Peer *holding; // peers that have messages waiting for the write-ahead log
  bool failed;   // the device is lost
  Traffic traffic;

  Bytes due_peers; // scratch for the frame being sent, as are the next two
  Bytes grids;
  Bytes places;

  Parcel *parcels;
  Queue fetchers; // peers with asset fetches, in round-robin order
} Hub;

// A subscription, and its state for the frame being sent.
typedef struct Feed {
  Subscription subscription;
  const Section *due;
  uint64_t rests_until_ns;
} Feed;

typedef struct Fetch {
  Link link;
  uint32_t number;
  uint32_t next_chunk;
  Parcel *parcel;
} Fetch;

typedef struct Fetcher {
  Link link;
  Peer *peer;
  Queue fetches;
  double bytes_per_second;
  Bucket budget;
} Fetcher;

// The size of a peer's queued output that cannot be dropped.
typedef struct Dues {
  size_t bytes;   // replies and events
  size_t backlog; // resends that the client asked for, and has had no time to read
} Dues;

struct Peer {
  Session session;
  Hub *hub;
  Peer *previous;
  Peer *next;
  Peer *next_stirred;
  void *carrier; // NULL once closed

  Queue held; // thread messages that wait for the write-ahead log
  size_t held_bytes;
  Peer *next_holding;
  bool is_holding;

  bool is_stirred;
  bool has_spoken; // since its welcome
  bool greeted;
  bool admitted;
  bool leaving; // the output ends with a goodbye
  uint32_t calls;
  size_t call_bytes;
  Bucket messages;
  Bucket datagrams;
  Bucket requests;

  Fetcher fetcher;
  Feed *feeds;
  Bucket last_budget; // of the last subscription to end, so that resubscribing gains no budget
  const Cockpit *cockpit; // This and `visibility` point into the frame being sent.
  const Vantage *vantage;
  Table seen_looks; // the looks that a player has had in view
  uint32_t feed_count;
  bool has_leftovers; // snapshot bytes remain for the I/O thread to send

  // The connection sets this when the client answers a challenge. The connection or the peer may
  // clear it.
  bool lane_is_up;
  uint64_t lane_waits_ns; // when the lane's oldest unanswered snapshot was sent, or 0

  // The connection takes whole runs of length-prefixed messages from `output`, and then zeroes
  // `unsent`. It keeps `blocked` set while a write is incomplete.
  Bytes output;
  Dues owed;
  bool blocked;
};

// ---- For connections

Peer *peer_create(Hub *hub, void *connection);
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
bool hub_hire(Hub *hub, uint32_t thread_count, Status *status);
// Delivers everything in the simulation thread's outbox.
void hub_deliver(Hub *hub);
// Sends asset chunks for up to about 1 ms. Call it every few ms while there are `fetchers`.
void hub_send_chunks(Hub *hub);
// Counts the clients of one role that are admitted and connected.
uint32_t hub_count_clients(const Hub *hub, Access access);
static inline bool hub_is_stopping(const Hub *hub) {
  return atomic_load(&hub->service->host.seats.is_closed);
}
// Whether new matches and players should go elsewhere, because the server is stopping or cannot
// write its log.
static inline bool hub_turns_away(const Hub *hub) {
  return hub_is_stopping(hub) || wal_refuses(hub->service->host.wal);
}
// Every peer must have been destroyed.
void hub_deinit(Hub *hub);

// ---- For the files that implement peers

static inline bool peer_can_send(const Peer *peer) {
  return peer->carrier != NULL && !peer->leaving;
}
void peer_stir(Peer *peer);
// The next two do not notify the connection. A message sent `by_datagram` must fit in one.
void peer_send(Peer *peer, const Pb(ServerMessage) * message, size_t size, bool by_datagram);
void peer_send_last(Peer *peer, const Bytes *goodbye);
void peer_send_owed(Peer *peer, const Note *message);
void peer_finish_call(Peer *peer, Call *call);
void peer_destroy(Peer *peer);

// ---- server/api/feeds.c
Feed *peer_find_feed(const Peer *peer, uint32_t world);
void peer_subscribe(Peer *peer, const StreamSettings *settings);
void peer_unsubscribe(Peer *peer, uint32_t world);
// Removes from a player's request the looks that the player has not had in view.
void peer_screen_looks(const Peer *peer, Pb(GetLooks) * request);
// `is_stale` means that a later frame of every running world is queued, so only paused worlds are
// sent.
void hub_send_frame(Hub *hub, const Frame *frame, bool is_stale);

// ---- server/api/fetches.c
bool peer_fetch(Peer *peer, Call *call);
void peer_drop_fetches(Peer *peer);

#endif
