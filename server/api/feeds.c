// A peer's subscriptions: sends its snapshots, and takes its inputs, acks and pings.
#include "api/controls.h"
#include "api/peer.h"
#include "stream/own_state.h"

// Building a ViewGrid pays off once a world has this many bodies and this many ranged views.
enum { GRID_MIN_BODIES = 1024, GRID_MIN_VIEWS = 3 };
// If a lane's snapshots go unacknowledged for this long, the peer falls back to the stream.
static const uint64_t lane_timeout_ns = NS_PER_SECOND;
// A client with no bandwidth budget waits this many times as long as its last snapshot of a running
// world took to send, which leaves the thread to other clients.
enum { THROTTLE_FACTOR = 3 };
// At this count, a player's seen looks are reset to those in its view.
enum { MAX_SEEN_LOOKS = 1 << 16 };

Feed *peer_find_feed(const Peer *peer, uint32_t world) {
  for (uint32_t i = 0; i < peer->feed_count; i++) {
    if (peer->feeds[i].subscription.settings.world == world) {
      return &peer->feeds[i];
    }
  }
  return NULL;
}

static Subscription *find_by_number(const Peer *peer, uint32_t number) {
  for (uint32_t i = 0; i < peer->feed_count; i++) {
    if (peer->feeds[i].subscription.settings.number == number) {
      return &peer->feeds[i].subscription;
    }
  }
  return NULL;
}

void peer_subscribe(Peer *peer, const StreamSettings *settings) {
  Feed *entry = peer_find_feed(peer, settings->world);
  if (entry == NULL) {
    peer->feeds = memory_resize(peer->feeds, peer->feed_count + 1, sizeof *entry);
    entry = memset(&peer->feeds[peer->feed_count++], 0, sizeof *entry);
    entry->subscription.budget = peer->last_budget;
  }
  subscription_set(&entry->subscription, settings);
}

void peer_unsubscribe(Peer *peer, uint32_t world) {
  Feed *entry = peer_find_feed(peer, world);
  if (entry != NULL) {
    peer->last_budget = entry->subscription.budget;
    subscription_free(&entry->subscription);
    *entry = peer->feeds[--peer->feed_count];
    peer->lane_waits_ns = 0;
  }
}

static bool is_player(const Peer *peer) { return peer->session.grant.access == ACCESS_PLAYER; }

void peer_screen_looks(const Peer *peer, Pb(GetLooks) * request) {
  // A list that is too long is left for the handler to refuse.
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

static void update_seen_looks(Peer *peer, const Ledger *baselines) {
  if (peer->seen_looks.count >= MAX_SEEN_LOOKS) {
    table_free(&peer->seen_looks);
    for (const Known *body = baselines->known; body < baselines->known + baselines->handle_end; body++) {
      if (body->presence != PRESENCE_FREE && body->look != 0) {
        table_put(&peer->seen_looks, body->look, 0);
      }
    }
  }
  if (peer->cockpit != NULL && peer->cockpit->look != 0) {
    table_put(&peer->seen_looks, peer->cockpit->look, 0);
  }
}

static void answer_ping(Peer *peer, const Pb(Ping) * ping, bool by_datagram) {
  const Subscription *subscription = find_by_number(peer, ping->subscription);
  Pb(Pong) pong = PB(PONG__INIT);
  pong.stamp = ping->stamp;
  if (subscription != NULL && subscription->tick_due_ns != 0) {
    // A frame arrives partway through its tick, so the next tick may already have begun.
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
    Subscription *subscription = find_by_number(peer, ack->subscription);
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
typedef struct WorldViews {
  uint32_t views;
  uint32_t grid; // index in PeerSet.grids plus 1; 0 for none
} WorldViews;

typedef struct SendContext {
  Hub *hub;
  uint64_t now_ns;
  bool is_stale;
} SendContext;

static bool uses_lane(const Peer *peer, const Feed *entry) {
  return peer->lane_is_up && !entry->subscription.settings.is_lossless;
}

// Returns whether any of the peer's snapshots is due.
static bool mark_due_subscriptions(Peer *peer, const Frame *frame, WorldViews *world_views, const SendContext *context) {
  uint64_t now_ns = context->now_ns;
  if (peer->lane_waits_ns != 0 && now_ns - peer->lane_waits_ns > lane_timeout_ns) {
    peer->lane_is_up = false;
    peer->lane_waits_ns = 0;
  }
  bool any = false;
  for (Feed *entry = peer->feeds; entry < peer->feeds + peer->feed_count; entry++) {
    bool by_datagram = uses_lane(peer, entry);
    entry->due = subscription_meet(&entry->subscription, frame, by_datagram);
    if (entry->due == NULL || (peer->blocked && !by_datagram) ||
        ((context->is_stale || now_ns < entry->rests_until_ns) && !entry->due->paused)) {
      entry->due = NULL;
      continue;
    }
    world_views[entry->subscription.settings.place].views += isfinite(entry->subscription.settings.range);
    any = true;
  }
  return any;
}

static void build_grids(Hub *hub, const Frame *frame, WorldViews *world_views) {
  uint32_t count = 0;
  for (uint32_t world_index = 0; world_index < frame->section_count; world_index++) {
    if (world_views[world_index].views >= GRID_MIN_VIEWS &&
        frame->sections[world_index].pose_count >= GRID_MIN_BODIES) {
      if (count == hub->grids.size / sizeof(Grid)) {
        bytes_extend_zeroed(&hub->grids, sizeof(Grid));
      }
      grid_build((Grid *)hub->grids.data + count, &frame->sections[world_index]);
      world_views[world_index].grid = ++count;
    }
  }
}

static void send_on_stream(void *peer, const Pb(ServerMessage) * message, size_t size) {
  peer_send(peer, message, size, false);
}

static void send_on_lane(void *peer, const Pb(ServerMessage) * message, size_t size) {
  peer_send(peer, message, size, true);
}

static void send_snapshot(const SendContext *context, Peer *peer, Feed *entry, Desk *workspace) {
  const StreamSettings *settings = &entry->subscription.settings;
  bool by_datagram = uses_lane(peer, entry);
  Outlet sink = {by_datagram, NULL,          by_datagram ? send_on_lane : send_on_stream,
                   peer,        peer->vantage, NULL};
  if (peer->vantage != NULL) {
    sink.seen_looks = &peer->seen_looks;
    update_seen_looks(peer, &entry->subscription.ledger);
  }
  OwnReport own;
  if (peer->cockpit != NULL && peer->cockpit->world == settings->world) {
    sink.own = own_state_write(peer->cockpit, &own);
    if (pilot_take_slack(&peer->session.pilot, &own.state.input_slack)) {
      own.state.feedback_case = PB(OWN_STATE__FEEDBACK_INPUT_SLACK);
    }
  }
  uint32_t number = ((const WorldViews *)context->hub->places.data)[settings->place].grid;
  const Grid *grid = number > 0 ? (const Grid *)context->hub->grids.data + number - 1 : NULL;
  uint64_t start_ns = settings->bits_per_second == 0 ? clock_now_ns() : 0;
  bool sent = subscription_send(&entry->subscription, entry->due, grid, &sink, context->now_ns, workspace);
  if (sent && by_datagram && peer->lane_waits_ns == 0) {
    peer->lane_waits_ns = context->now_ns;
  }
  if (start_ns != 0) {
    entry->rests_until_ns = start_ns + (1 + THROTTLE_FACTOR) * (clock_now_ns() - start_ns);
  }
}

static void send_to_peer(void *user, uint32_t item, uint32_t thread_index) {
  const SendContext *context = user;
  Peer *peer = ((Peer **)context->hub->due_peers.data)[item];
  for (Feed *entry = peer->feeds; entry < peer->feeds + peer->feed_count; entry++) {
    if (entry->due != NULL) {
      send_snapshot(context, peer, entry, &context->hub->desks[thread_index]);
    }
  }
  peer->has_leftovers = peer->output.size > 0 && !context->hub->carriage->flush(peer->carrier);
}

static void assign_visibilities(const Frame *frame, bool is_set) {
  for (size_t i = 0; i < frame->vantages.size / sizeof(Vantage); i++) {
    const Vantage *visibility = (const Vantage *)frame->vantages.data + i;
    ((Peer *)visibility->viewer)->vantage = is_set ? visibility : NULL;
  }
}

// The I/O thread works alongside the thread pool and waits for it, so a peer needs no lock.
void hub_send_frame(Hub *hub, const Frame *frame, bool is_stale) {
  SendContext context = {hub, clock_now_ns(), is_stale};
  hub->places.size = hub->due_peers.size = 0;
  WorldViews *world_views = bytes_extend_zeroed(&hub->places, frame->section_count * sizeof *world_views);
  uint32_t count = 0;
  assign_visibilities(frame, true);
  for (Peer *peer = hub->peers; peer != NULL; peer = peer->next) {
    peer->cockpit = NULL;
    if (peer->feed_count > 0 && peer_can_send(peer) &&
        (peer->vantage != NULL || !is_player(peer)) &&
        mark_due_subscriptions(peer, frame, world_views, &context)) {
      bytes_append(&hub->due_peers, &peer, sizeof(void *));
      count++;
    }
  }
  for (size_t i = 0; i < frame->cockpits.size / sizeof(Cockpit); i++) {
    const Cockpit *driven_state = (const Cockpit *)frame->cockpits.data + i;
    ((Peer *)driven_state->driver)->cockpit = driven_state;
  }
  build_grids(hub, frame, world_views);
  crew_run(hub->crew, send_to_peer, &context, count);
  assign_visibilities(frame, false);
  for (uint32_t i = 0; i < count; i++) {
    Peer *peer = ((Peer **)hub->due_peers.data)[i];
    if (peer->has_leftovers) {
      peer_stir(peer);
    }
  }
}
