// A peer's subscriptions: the snapshots that go out, and the inputs that come back.
#include "api/controls.h"
#include "api/peer.h"
#include "stream/own_state.h"

// Sorting a world's bodies by place pays once it has so many, and so many views share them.
enum { GRID_LEAST_BODIES = 1024, GRID_LEAST_VIEWS = 3 };
// A lane whose snapshots have had no answer for this long gives way to the stream.
static const uint64_t lane_patience_ns = NS_PER_SECOND;
// After a snapshot of a running world that took long, a client with no budget waits this many times
// as long, which leaves the thread to the others.
enum { REST_FACTOR = 3 };
// With so many, a player's seen looks are cut down to those in its view.
enum { MOST_SEEN_LOOKS = 1 << 16 };

Feed *peer_find_feed(const Peer *peer, uint32_t world) {
  for (uint32_t i = 0; i < peer->feed_count; i++) {
    if (peer->feeds[i].subscription.settings.world == world) {
      return &peer->feeds[i];
    }
  }
  return NULL;
}

static Subscription *find_numbered(const Peer *peer, uint32_t number) {
  for (uint32_t i = 0; i < peer->feed_count; i++) {
    if (peer->feeds[i].subscription.settings.number == number) {
      return &peer->feeds[i].subscription;
    }
  }
  return NULL;
}

void peer_subscribe(Peer *peer, const StreamSettings *settings) {
  Feed *feed = peer_find_feed(peer, settings->world);
  if (feed == NULL) {
    peer->feeds = memory_resize(peer->feeds, peer->feed_count + 1, sizeof *feed);
    feed = memset(&peer->feeds[peer->feed_count++], 0, sizeof *feed);
    feed->subscription.budget = peer->last_budget;
  }
  subscription_set(&feed->subscription, settings);
}

void peer_unsubscribe(Peer *peer, uint32_t world) {
  Feed *feed = peer_find_feed(peer, world);
  if (feed != NULL) {
    peer->last_budget = feed->subscription.budget;
    subscription_free(&feed->subscription);
    *feed = peer->feeds[--peer->feed_count];
    peer->lane_waits_ns = 0;
  }
}

static bool is_player(const Peer *peer) { return peer->session.grant.access == ACCESS_PLAYER; }

void peer_screen_looks(const Peer *peer, Pb(GetLooks) * request) {
  // One that is too long is left to be refused.
  if (!is_player(peer) || request->n_looks > MAX_ASKED_LOOKS) {
    return;
  }
  size_t kept = 0;
  for (size_t i = 0; i < request->n_looks; i++) {
    uint32_t look = request->looks[kept] = request->looks[i];
    kept += look != 0 && table_get(&peer->seen_looks, look) != TABLE_NONE;
  }
  request->n_looks = kept;
}

static void tend_seen_looks(Peer *peer, const Ledger *ledger) {
  if (peer->seen_looks.count >= MOST_SEEN_LOOKS) {
    table_free(&peer->seen_looks);
    for (const Known *it = ledger->known; it < ledger->known + ledger->handle_end; it++) {
      if (it->presence != PRESENCE_FREE && it->look != 0) {
        table_put(&peer->seen_looks, it->look, 0);
      }
    }
  }
  if (peer->cockpit != NULL && peer->cockpit->look != 0) {
    table_put(&peer->seen_looks, peer->cockpit->look, 0);
  }
}

static void answer_ping(Peer *peer, const Pb(Ping) * ping, bool by_datagram) {
  const Subscription *subscription = find_numbered(peer, ping->subscription);
  Pb(Pong) pong = PB(PONG__INIT);
  pong.stamp = ping->stamp;
  if (subscription != NULL && subscription->tick_due_ns != 0) {
    // A frame comes some way into its tick, so the next tick may have begun unseen.
    double ticks = (double)(clock_now_ns() - subscription->tick_due_ns) / NS_PER_SECOND *
                   subscription->settings.scale.tick_rate;
    pong.subscription = ping->subscription;
    pong.tick = subscription->tick;
    pong.fraction = subscription->paused ? 0 : (float)fmin(ticks, 2);
    pong.paused = subscription->paused;
  }
  SERVER_MESSAGE(message, PONG, pong, &pong);
  if (by_datagram ? peer->lane_is_up : !peer->blocked) {
    peer_send(peer, &message, jounce__v1__server_message__get_packed_size(&message), by_datagram);
  }
}

void peer_take_input(Peer *peer, const Pb(Input) * input, bool by_datagram) {
  for (size_t i = 0; i < input->n_controls; i++) {
    pilot_offer(&peer->session.pilot, input->controls[i]->tick,
                controls_read(input->controls[i]->controls));
  }
  for (size_t i = 0; i < input->n_acks; i++) {
    const Pb(Ack) *ack = input->acks[i];
    Subscription *subscription = find_numbered(peer, ack->subscription);
    if (subscription != NULL &&
        ledger_acknowledge(&subscription->ledger, ack->sequence, ack->missing) &&
        !subscription->settings.is_lossless) {
      peer->lane_waits_ns = 0;
    }
  }
  if (input->ping != NULL) {
    answer_ping(peer, input->ping, by_datagram);
  }
}

// What the views of one world share in a frame.
typedef struct Place {
  uint32_t views;
  uint32_t grid; // its number, plus 1; 0 for none
} Place;

typedef struct Round {
  Hub *hub;
  uint64_t now_ns;
  bool is_stale;
} Round;

static bool goes_by_datagram(const Peer *peer, const Feed *feed) {
  return peer->lane_is_up && !feed->subscription.settings.is_lossless;
}

// Returns whether any of the peer's snapshots is due.
static bool mark_due_feeds(Peer *peer, const Frame *frame, Place *places, const Round *round) {
  uint64_t now_ns = round->now_ns;
  if (peer->lane_waits_ns != 0 && now_ns - peer->lane_waits_ns > lane_patience_ns) {
    peer->lane_is_up = false;
    peer->lane_waits_ns = 0;
  }
  bool any = false;
  for (Feed *feed = peer->feeds; feed < peer->feeds + peer->feed_count; feed++) {
    bool by_datagram = goes_by_datagram(peer, feed);
    feed->due = subscription_meet(&feed->subscription, frame, by_datagram);
    if (feed->due == NULL || (peer->blocked && !by_datagram) ||
        ((round->is_stale || now_ns < feed->rests_until_ns) && !feed->due->paused)) {
      feed->due = NULL;
      continue;
    }
    places[feed->subscription.settings.place].views += isfinite(feed->subscription.settings.range);
    any = true;
  }
  return any;
}

static void build_grids(Hub *hub, const Frame *frame, Place *places) {
  uint32_t count = 0;
  for (uint32_t place = 0; place < frame->section_count; place++) {
    if (places[place].views >= GRID_LEAST_VIEWS &&
        frame->sections[place].pose_count >= GRID_LEAST_BODIES) {
      if (count == hub->grids.size / sizeof(Grid)) {
        bytes_extend_zeroed(&hub->grids, sizeof(Grid));
      }
      grid_build((Grid *)hub->grids.data + count, &frame->sections[place]);
      places[place].grid = ++count;
    }
  }
}

static void send_on_stream(void *peer, const Pb(ServerMessage) * message, size_t size) {
  peer_send(peer, message, size, false);
}

static void send_on_lane(void *peer, const Pb(ServerMessage) * message, size_t size) {
  peer_send(peer, message, size, true);
}

static void send_feed(const Round *round, Peer *peer, Feed *feed, Desk *desk) {
  const StreamSettings *settings = &feed->subscription.settings;
  bool by_datagram = goes_by_datagram(peer, feed);
  Outlet outlet = {by_datagram, NULL,          by_datagram ? send_on_lane : send_on_stream,
                   peer,        peer->vantage, NULL};
  if (peer->vantage != NULL) {
    outlet.seen_looks = &peer->seen_looks;
    tend_seen_looks(peer, &feed->subscription.ledger);
  }
  OwnReport own;
  if (peer->cockpit != NULL && peer->cockpit->world == settings->world) {
    outlet.own = own_state_write(peer->cockpit, &own);
    if (pilot_take_slack(&peer->session.pilot, &own.state.input_slack)) {
      own.state.feedback_case = PB(OWN_STATE__FEEDBACK_INPUT_SLACK);
    }
  }
  uint32_t number = ((const Place *)round->hub->places.data)[settings->place].grid;
  const Grid *grid = number > 0 ? (const Grid *)round->hub->grids.data + number - 1 : NULL;
  uint64_t start_ns = settings->bits_per_second == 0 ? clock_now_ns() : 0;
  bool sent = subscription_send(&feed->subscription, feed->due, grid, &outlet, round->now_ns, desk);
  if (sent && by_datagram && peer->lane_waits_ns == 0) {
    peer->lane_waits_ns = round->now_ns;
  }
  if (start_ns != 0) {
    feed->rests_until_ns = start_ns + (1 + REST_FACTOR) * (clock_now_ns() - start_ns);
  }
}

static void send_to_peer(void *user, uint32_t item, uint32_t hand) {
  const Round *round = user;
  Peer *peer = ((Peer **)round->hub->due_peers.data)[item];
  for (Feed *feed = peer->feeds; feed < peer->feeds + peer->feed_count; feed++) {
    if (feed->due != NULL) {
      send_feed(round, peer, feed, &round->hub->desks[hand]);
    }
  }
  peer->has_leftovers = peer->output.size > 0 && !round->hub->carriage->flush(peer->carrier);
}

static void hand_out_vantages(const Frame *frame, bool gives) {
  for (size_t i = 0; i < frame->vantages.size / sizeof(Vantage); i++) {
    const Vantage *vantage = (const Vantage *)frame->vantages.data + i;
    ((Peer *)vantage->viewer)->vantage = gives ? vantage : NULL;
  }
}

// The I/O thread works along with the crew and waits for it, so a peer needs no lock.
void hub_send_frame(Hub *hub, const Frame *frame, bool is_stale) {
  Round round = {hub, clock_now_ns(), is_stale};
  hub->places.size = hub->due_peers.size = 0;
  Place *places = bytes_extend_zeroed(&hub->places, frame->section_count * sizeof *places);
  uint32_t count = 0;
  hand_out_vantages(frame, true);
  for (Peer *peer = hub->peers; peer != NULL; peer = peer->next) {
    peer->cockpit = NULL;
    if (peer->feed_count > 0 && peer_can_send(peer) &&
        (peer->vantage != NULL || !is_player(peer)) &&
        mark_due_feeds(peer, frame, places, &round)) {
      bytes_append(&hub->due_peers, &peer, sizeof(void *));
      count++;
    }
  }
  for (size_t i = 0; i < frame->cockpits.size / sizeof(Cockpit); i++) {
    const Cockpit *cockpit = (const Cockpit *)frame->cockpits.data + i;
    ((Peer *)cockpit->driver)->cockpit = cockpit;
  }
  build_grids(hub, frame, places);
  crew_run(hub->crew, send_to_peer, &round, count);
  hand_out_vantages(frame, false);
  for (uint32_t i = 0; i < count; i++) {
    Peer *peer = ((Peer **)hub->due_peers.data)[i];
    if (peer->has_leftovers) {
      peer_stir(peer);
    }
  }
}
