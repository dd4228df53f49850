// One client as the I/O thread sees it, whatever carries its bytes: the handshake, the calls in
// flight, the subscriptions and the output that waits. Its memory is bounded whatever it does.
#ifndef JOUNCE_API_PEER_H
#define JOUNCE_API_PEER_H

#include "api/service.h"
#include "base/crew.h"
#include "stream/parcel.h"
#include "stream/subscription.h"

// The first frame, which holds a token of at most MAX_TEXT_BYTES.
#define MAX_HELLO_BYTES 8192

typedef struct Peer Peer;

// What a peer asks of whatever carries it.
typedef struct Carriage {
  // The peer has output, can take input again, or has said goodbye.
  void (*stir)(void *carrier);
  // Whether all that it was given has left this machine.
  bool (*is_idle)(void *carrier);
  // Fills in `keys`, if it can have a lane.
  void (*open_lane)(void *carrier, LaneKeys *keys);
  // Threads may do these two for different peers at once. The first sends what of the output it can
  // without waiting, and returns whether that was all. The second is only for while `lane_is_up`.
  bool (*flush)(void *carrier);
  void (*send_datagram)(void *carrier, const uint8_t *message, size_t size);
} Carriage;

// Since the start. Any thread adds to these.
typedef struct Traffic {
  atomic_ullong stream_in; // bytes, like the next three
  atomic_ullong stream_out;
  atomic_ullong datagrams_in;
  atomic_ullong datagrams_out;
  atomic_ullong refusals[STATUS_KICKED + 1];
} Traffic;

// All the peers of one service. Zeros but for the first two members are a new one.
typedef struct Hub {
  Service *service;
  const Carriage *carriage;
  Crew *crew;
  Desk desks[CREW_MAX_HANDS];

  Peer *peers;
  Peer *stirred; // those whose carriers have yet to be told
  Peer *holding; // those that have notes waiting for the log
  bool failed;   // the device is lost
  Traffic traffic;

  Bytes due_peers; // these three are for one frame at a time
  Bytes grids;
  Bytes places;

  Parcel *parcels;
  Queue fetchers; // the peers that have fetches, in the order of their turns
} Hub;

// A subscription, and its part in the frame at hand.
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

// The bytes of a peer's output that cannot be skipped.
typedef struct Dues {
  size_t bytes;   // replies and events
  size_t backlog; // what it has asked to be sent again, which it has had no time to read
} Dues;

struct Peer {
  Session session;
  Hub *hub;
  Peer *previous;
  Peer *next;
  Peer *next_stirred;
  void *carrier; // NULL once closed

  Queue held; // notes that wait for the log
  size_t held_bytes;
  Peer *next_holding;
  bool is_holding;

  bool is_stirred;
  bool has_spoken; // since its welcome
  bool greeted;
  bool admitted;
  bool leaving; // a goodbye is the last of the output
  uint32_t calls;
  size_t call_bytes;
  Bucket messages;
  Bucket datagrams;
  Bucket requests;

  Fetcher fetcher;
  Feed *feeds;
  Bucket last_budget;     // of the last to end, so that subscribing anew buys nothing
  const Cockpit *cockpit; // these two are in the frame at hand
  const Vantage *vantage;
  Table seen_looks; // by a player
  uint32_t feed_count;
  bool has_leftovers; // of its snapshots, for the I/O thread to send

  // The carrier sets it when the client has answered a challenge. Either side may clear it.
  bool lane_is_up;
  uint64_t lane_waits_ns; // since when snapshots on it have had no answer; 0 if none are waiting

  // The carrier takes whole runs of length-prefixed messages from `output`, and then zeroes
  // `owed`. It keeps `blocked` set while the network is not taking what it was given.
  Bytes output;
  Dues owed;
  bool blocked;
};

// ---- For carriers

Peer *peer_create(Hub *hub, void *carrier);
// The peer frees itself once the simulation thread has let go of it.
void peer_close(Peer *peer);

// While this is false the carrier holds frames back, which in time stops the client's sending.
bool peer_wants_input(const Peer *peer);
// Once peers are admitted, the crew may run it for different ones at once.
void peer_receive(Peer *peer, const uint8_t *frame, size_t size);
// Counts something that cost work and is no frame, such as a WebSocket ping.
void peer_count_message(Peer *peer);
void peer_say_goodbye(Peer *peer, const Status *reason);

// Gives a call with a sound Input, which the caller destroys, or else NULL. For datagrams, the crew
// may run these two for different peers at once.
Call *peer_read_datagram(Peer *peer, const uint8_t *message, size_t size);
void peer_take_input(Peer *peer, const Pb(Input) * input, bool by_datagram);

// Starts the threads that help with snapshots. The I/O thread counts as one of the hands.
bool hub_hire(Hub *hub, uint32_t hands, Status *status);
// Hands out everything in the service's outbox.
void hub_deliver(Hub *hub);
// Works for about a millisecond at most. Call it every few while there are `fetchers`.
void hub_send_chunks(Hub *hub);
// Those that are admitted and connected.
uint32_t hub_count_clients(const Hub *hub, Access access);
static inline bool hub_is_stopping(const Hub *hub) {
  return atomic_load(&hub->service->host.seats.is_closed);
}
// Whether new matches and players should go elsewhere: it is stopping, or cannot write its log.
static inline bool hub_turns_away(const Hub *hub) {
  return hub_is_stopping(hub) || wal_refuses(hub->service->host.wal);
}
// Every peer must be gone.
void hub_deinit(Hub *hub);

// ---- For the rest of api/

static inline bool peer_can_send(const Peer *peer) {
  return peer->carrier != NULL && !peer->leaving;
}
void peer_stir(Peer *peer);
// These two do not stir. A message by datagram must fit in one.
void peer_send(Peer *peer, const Pb(ServerMessage) * message, size_t size, bool by_datagram);
void peer_send_last(Peer *peer, const Bytes *goodbye);
void peer_send_owed(Peer *peer, const Note *note);
void peer_finish_call(Peer *peer, Call *call);
void peer_destroy(Peer *peer);

// feeds.c
Feed *peer_find_feed(const Peer *peer, uint32_t world);
void peer_subscribe(Peer *peer, const StreamSettings *settings);
void peer_unsubscribe(Peer *peer, uint32_t world);
// Takes out of a player's request the looks that it has not had in view.
void peer_screen_looks(const Peer *peer, Pb(GetLooks) * request);
// If it `is_stale`, a later frame of every running world is waiting, so only paused ones are sent.
void hub_send_frame(Hub *hub, const Frame *frame, bool is_stale);

// fetches.c
bool peer_fetch(Peer *peer, Call *call);
void peer_drop_fetches(Peer *peer);

#endif
