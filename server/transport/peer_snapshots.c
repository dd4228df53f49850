// A peer's subscriptions: sends its snapshots, and takes its inputs, acks and pings.
#include "platform/clock.h"
#include "server/protocol/controls.h"
#include "server/replication/own_state.h"
#include "server/transport/peer.h"

// Building a ViewGrid pays off once a world has this many bodies and this many ranged views.
enum { GRID_MIN_BODIES = 1024, GRID_MIN_VIEWS = 3 };
// If a lane's snapshots go unacknowledged for this long, the peer falls back to the stream.
static const uint64_t lane_timeout_ns = NS_PER_SECOND;
// A client with no bandwidth budget waits this many times as long as its last snapshot of a running
// world took to send, which leaves the thread to other clients.
enum { THROTTLE_FACTOR = 3 };
// At this count, a player's seen looks are reset to those in its view.
enum { MAX_SEEN_LOOKS = 1 << 16 };

PeerSubscription *peer_find_subscription(const Peer *peer, uint32_t world) {
  for (uint32_t i = 0; i < peer->subscription_count; i++) {
    if (peer->subscriptions[i].subscription.settings.world == world) {
      return &peer->subscriptions[i];
    }
  }
  return NULL;
}

static Subscription *find_by_number(const Peer *peer, uint32_t number) {
  for (uint32_t i = 0; i < peer->subscription_count; i++) {
    if (peer->subscriptions[i].subscription.settings.number == number) {
      return &peer->subscriptions[i].subscription;
    }
  }
  return NULL;
}

void peer_subscribe(Peer *peer, const SubscriptionSettings *settings) {
  PeerSubscription *entry = peer_find_subscription(peer, settings->world);
  if (entry == NULL) {
    peer->subscriptions =
        memory_resize(peer->subscriptions, peer->subscription_count + 1, sizeof *entry);
    entry = memset(&peer->subscriptions[peer->subscription_count++], 0, sizeof *entry);
    entry->subscription.budget = peer->last_budget;
  }
  subscription_set(&entry->subscription, settings);
}

void peer_unsubscribe(Peer *peer, uint32_t world) {
  PeerSubscription *entry = peer_find_subscription(peer, world);
  if (entry != NULL) {
    peer->last_budget = entry->subscription.budget;
    subscription_free(&entry->subscription);
    *entry = peer->subscriptions[--peer->subscription_count];
    peer->lane_unacked_since_ns = 0;
  }
}

static bool is_player(const Peer *peer) { return peer->session.grant.access == ACCESS_PLAYER; }

void peer_filter_looks(const Peer *peer, Pb(GetLooks) * request) {
  // A list that is too long is left for the handler to refuse.
  if (!is_player(peer) || request->n_looks > MAX_REQUESTED_LOOKS) {
    return;
  }
  size_t kept = 0;
  for (size_t i = 0; i < request->n_looks; i++) {
    uint32_t look = request->looks[kept] = request->looks[i];
    kept += look != 0 && hash_map_get(&peer->seen_looks, look) != HASH_MAP_NONE;
  }
  request->n_looks = kept;
}

static void update_seen_looks(Peer *peer, const Baselines *baselines) {
  if (peer->seen_looks.count >= MAX_SEEN_LOOKS) {
    hash_map_free(&peer->seen_looks);
    for (const BodyBaseline *body = baselines->bodies;
         body < baselines->bodies + baselines->handle_end; body++) {
      if (body->status != VIEW_STATUS_FREE && body->look != 0) {
        hash_map_put(&peer->seen_looks, body->look, 0);
      }
    }
  }
  if (peer->driven_state != NULL && peer->driven_state->look != 0) {
    hash_map_put(&peer->seen_looks, peer->driven_state->look, 0);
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
    input_buffer_add(&peer->session.input_buffer, input->controls[i]->tick,
                     controls_read(input->controls[i]->controls));
  }
  for (size_t i = 0; i < input->n_acks; i++) {
    const Pb(Ack) *ack = input->acks[i];
    Subscription *subscription = find_by_number(peer, ack->subscription);
    if (subscription != NULL &&
        baselines_acknowledge(&subscription->baselines, ack->sequence, ack->missing) &&
        !subscription->settings.is_lossless) {
      peer->lane_unacked_since_ns = 0;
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
  PeerSet *peer_set;
  uint64_t now_ns;
  bool is_stale;
} SendContext;

static bool uses_lane(const Peer *peer, const PeerSubscription *entry) {
  return peer->lane_is_up && !entry->subscription.settings.is_lossless;
}

// Returns whether any of the peer's snapshots is due.
static bool mark_due_subscriptions(Peer *peer, const Frame *frame, WorldViews *world_views,
                                   const SendContext *context) {
  uint64_t now_ns = context->now_ns;
  if (peer->lane_unacked_since_ns != 0 && now_ns - peer->lane_unacked_since_ns > lane_timeout_ns) {
    peer->lane_is_up = false;
    peer->lane_unacked_since_ns = 0;
  }
  bool any = false;
  for (PeerSubscription *entry = peer->subscriptions;
       entry < peer->subscriptions + peer->subscription_count; entry++) {
    bool by_datagram = uses_lane(peer, entry);
    entry->due = subscription_check_due(&entry->subscription, frame, by_datagram);
    if (entry->due == NULL || (peer->blocked && !by_datagram) ||
        ((context->is_stale || now_ns < entry->throttled_until_ns) && !entry->due->paused)) {
      entry->due = NULL;
      continue;
    }
    world_views[entry->subscription.settings.world_index].views +=
        isfinite(entry->subscription.settings.range);
    any = true;
  }
  return any;
}

static void build_grids(PeerSet *peer_set, const Frame *frame, WorldViews *world_views) {
  uint32_t count = 0;
  for (uint32_t world_index = 0; world_index < frame->world_count; world_index++) {
    if (world_views[world_index].views >= GRID_MIN_VIEWS &&
        frame->worlds[world_index].packed_count >= GRID_MIN_BODIES) {
      if (count == peer_set->grids.size / sizeof(ViewGrid)) {
        bytes_extend_zeroed(&peer_set->grids, sizeof(ViewGrid));
      }
      view_grid_build((ViewGrid *)peer_set->grids.data + count, &frame->worlds[world_index]);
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

static void send_snapshot(const SendContext *context, Peer *peer, PeerSubscription *entry,
                          SnapshotWorkspace *workspace) {
  const SubscriptionSettings *settings = &entry->subscription.settings;
  bool by_datagram = uses_lane(peer, entry);
  SnapshotSink sink = {by_datagram,      NULL, by_datagram ? send_on_lane : send_on_stream, peer,
                       peer->visibility, NULL};
  if (peer->visibility != NULL) {
    sink.seen_looks = &peer->seen_looks;
    update_seen_looks(peer, &entry->subscription.baselines);
  }
  OwnStateStorage own;
  if (peer->driven_state != NULL && peer->driven_state->world == settings->world) {
    sink.own = own_state_write(peer->driven_state, &own);
    if (input_buffer_take_slack(&peer->session.input_buffer, &own.state.input_slack)) {
      own.state.feedback_case = PB(OWN_STATE__FEEDBACK_INPUT_SLACK);
    }
  }
  uint32_t number =
      ((const WorldViews *)context->peer_set->world_views.data)[settings->world_index].grid;
  const ViewGrid *grid =
      number > 0 ? (const ViewGrid *)context->peer_set->grids.data + number - 1 : NULL;
  uint64_t start_ns = settings->bits_per_second == 0 ? clock_now_ns() : 0;
  bool sent =
      subscription_send(&entry->subscription, entry->due, grid, &sink, context->now_ns, workspace);
  if (sent && by_datagram && peer->lane_unacked_since_ns == 0) {
    peer->lane_unacked_since_ns = context->now_ns;
  }
  if (start_ns != 0) {
    entry->throttled_until_ns = start_ns + (1 + THROTTLE_FACTOR) * (clock_now_ns() - start_ns);
  }
}

static void send_to_peer(void *user, uint32_t item, uint32_t thread_index) {
  const SendContext *context = user;
  Peer *peer = ((Peer **)context->peer_set->due_peers.data)[item];
  for (PeerSubscription *entry = peer->subscriptions;
       entry < peer->subscriptions + peer->subscription_count; entry++) {
    if (entry->due != NULL) {
      send_snapshot(context, peer, entry, &context->peer_set->workspaces[thread_index]);
    }
  }
  peer->has_unsent_snapshots =
      peer->output.size > 0 && !context->peer_set->transport->flush(peer->connection);
}

static void assign_visibilities(const Frame *frame, bool is_set) {
  for (size_t i = 0; i < frame->visibilities.size / sizeof(PlayerVisibility); i++) {
    const PlayerVisibility *visibility = (const PlayerVisibility *)frame->visibilities.data + i;
    ((Peer *)visibility->viewer)->visibility = is_set ? visibility : NULL;
  }
}

// The I/O thread works alongside the thread pool and waits for it, so a peer needs no lock.
void peer_set_send_frame(PeerSet *peer_set, const Frame *frame, bool is_stale) {
  SendContext context = {peer_set, clock_now_ns(), is_stale};
  peer_set->world_views.size = peer_set->due_peers.size = 0;
  WorldViews *world_views =
      bytes_extend_zeroed(&peer_set->world_views, frame->world_count * sizeof *world_views);
  uint32_t count = 0;
  assign_visibilities(frame, true);
  for (Peer *peer = peer_set->peers; peer != NULL; peer = peer->next) {
    peer->driven_state = NULL;
    if (peer->subscription_count > 0 && peer_can_send(peer) &&
        (peer->visibility != NULL || !is_player(peer)) &&
        mark_due_subscriptions(peer, frame, world_views, &context)) {
      bytes_append(&peer_set->due_peers, &peer, sizeof(void *));
      count++;
    }
  }
  for (size_t i = 0; i < frame->driven_bodies.size / sizeof(DrivenBodyState); i++) {
    const DrivenBodyState *driven_state = (const DrivenBodyState *)frame->driven_bodies.data + i;
    ((Peer *)driven_state->driver)->driven_state = driven_state;
  }
  build_grids(peer_set, frame, world_views);
  thread_pool_run(peer_set->thread_pool, send_to_peer, &context, count);
  assign_visibilities(frame, false);
  for (uint32_t i = 0; i < count; i++) {
    Peer *peer = ((Peer **)peer_set->due_peers.data)[i];
    if (peer->has_unsent_snapshots) {
      peer_notify(peer);
    }
  }
}
