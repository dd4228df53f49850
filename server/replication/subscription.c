#include "server/replication/subscription.h"

// A snapshot is started only if the budget leaves MIN_BODY_BYTES for bodies.
enum { MIN_BODY_BYTES = 96, MIN_BUCKET_BYTES = 600, HEADER_BYTES = 40, HANDLE_BYTES = 4 };
// However a view is striped, all of it is scanned FULL_SCANS_PER_SECOND times a second.
enum { FULL_SCANS_PER_SECOND = 3, MAX_STRIPES = 16 };
// Unused budget is kept for this many snapshots, so a pause buys no burst.
static const double burst_snapshots = 1.5;
// The fraction of the room that a message aims to fill. Aiming low spares most messages a second
// build, and the rest stays in the budget.
static const float target_fill = 0.87f;
static const float arrival_bytes = 20;

void snapshot_workspace_free(SnapshotWorkspace *workspace) {
  view_update_free(&workspace->view_update);
  snapshot_builder_free(&workspace->builder);
}

void subscription_free(Subscription *subscription) { baselines_free(&subscription->baselines); }

void subscription_set(Subscription *subscription, const SubscriptionSettings *settings) {
  if (subscription->settings.number != settings->number) {
    subscription_free(subscription);
    *subscription = (Subscription){.baselines.is_lossless = settings->is_lossless,
                                   .budget = subscription->budget,
                                   .bytes_per_body = arrival_bytes};
  }
  if (subscription->settings.rate != settings->rate) {
    subscription->due_at = 0;
  }
  subscription->settings = *settings;
  subscription->version = 0;
  Interest *interest = &subscription->interest;
  interest->scale = settings->scale;
  interest->is_budgeted = settings->bits_per_second > 0;
  interest->has_center = settings->has_point;
  interest->center = settings->point;
}

// A paused world sends nothing once the client is known to have all of it.
static bool has_changes(const Subscription *subscription, const FrameWorld *world) {
  const Baselines *baselines = &subscription->baselines;
  return world->version != subscription->version || subscription->has_backlog ||
         baselines->has_losses ||
         (!baselines->is_lossless && baselines->acked < subscription->last_change_sequence);
}

const FrameWorld *subscription_check_due(Subscription *subscription, const Frame *frame,
                                         bool by_datagram) {
  const SubscriptionSettings *settings = &subscription->settings;
  if (settings->world_index >= frame->world_count ||
      frame->worlds[settings->world_index].world != settings->world) {
    return NULL;
  }
  const FrameWorld *world = &frame->worlds[settings->world_index];
  subscription->tick = world->tick;
  subscription->tick_due_ns = frame->due_ns;
  subscription->paused = world->paused;
  bool is_due = world->paused ? has_changes(subscription, world)
                              : world->tick * settings->rate >= subscription->due_at;
  bool has_room = by_datagram ||
                  subscription->window[subscription->window_index] <= subscription->baselines.acked;
  return is_due && has_room ? world : NULL;
}

// A view whose body has gone stays where it was.
static void place_free_view(const SubscriptionSettings *settings,
                            const PlayerVisibility *visibility, const PackedBody *followed,
                            Interest *interest) {
  bool is_hidden = followed != NULL && visibility != NULL &&
                   fog_hides(&visibility->fog, packed_body_id(followed));
  if (settings->has_point || (followed != NULL && !is_hidden)) {
    interest->has_center = true;
    interest->center = settings->has_point ? settings->point : followed->state.position;
  }
  float range = visibility != NULL ? visibility->range : settings->range;
  float origin_range = visibility != NULL ? visibility->origin_range : settings->origin_range;
  interest->range = interest->has_center ? range : origin_range;
  interest->always_first[0] = settings->follow;
}

static void place_view(Subscription *subscription, const FrameWorld *world,
                       const SnapshotSink *sink) {
  const SubscriptionSettings *settings = &subscription->settings;
  Interest *interest = &subscription->interest;
  uint64_t own = sink->own != NULL ? sink->own->body : 0;
  const PlayerVisibility *visibility = sink->visibility;
  if (visibility != NULL && !visibility->is_free) {
    interest->has_center = true;
    interest->center = visibility->center;
    interest->range = visibility->range;
    interest->always_first[0] = visibility->follow;
  } else {
    place_free_view(settings, visibility,
                    frame_world_find_body(world, settings->follow != 0 ? settings->follow : own),
                    interest);
  }
  interest->fog = visibility != NULL ? visibility->fog : (Fog){0};
  interest->seen_looks = sink->seen_looks;
  interest->always_first[1] = own;
  bool is_striped = interest->is_budgeted && interest->has_center && !world->paused;
  interest->max_stripes =
      is_striped ? (uint32_t)min_int((int32_t)settings->rate / FULL_SCANS_PER_SECOND, MAX_STRIPES)
                 : 1;
}

// The departures and changed bodies of a view update that have yet to go into a message.
typedef struct SnapshotBacklog {
  const uint32_t *departures;
  uint32_t departure_count;
  uint64_t *ranks;
  uint32_t rank_count;
} SnapshotBacklog;

// Builds a message from as much of the backlog as fits in `room`, removes that from the backlog,
// and returns the message's size.
static size_t build_message(Subscription *subscription, const FrameWorld *world,
                            SnapshotBacklog *backlog, size_t room,
                            const Pb(ServerMessage) * message, SnapshotWorkspace *workspace) {
  SnapshotBuilder *builder = &workspace->builder;
  const ChangedBody *changes = (const ChangedBody *)workspace->view_update.changes.data;
  const Interest *interest = &subscription->interest;
  size_t fixed = jounce__v1__server_message__get_packed_size(message);
  uint32_t departures = (uint32_t)((room - fixed) / 2 / HANDLE_BYTES);
  departures = departures < backlog->departure_count ? departures : backlog->departure_count;
  snapshot_builder_set_departures(builder, &subscription->baselines, backlog->departures,
                                  departures);
  backlog->departures += departures;
  backlog->departure_count -= departures;
  fixed = jounce__v1__server_message__get_packed_size(message);

  size_t size = 0;
  uint32_t count = 0;
  for (uint32_t most = backlog->rank_count;; most = count - 1) {
    count = (uint32_t)clamp_float(
        target_fill * (float)(room - fixed) / subscription->bytes_per_body, 1, (float)most);
    if (interest->is_budgeted) {
      ranks_select_largest(backlog->ranks, backlog->rank_count, count);
    }
    snapshot_builder_set_bodies(builder, interest, world, &subscription->baselines, changes,
                                backlog->ranks, count);
    size = jounce__v1__server_message__get_packed_size(message);
    if (count > 0 && (size > room || count < backlog->rank_count)) {
      float each = (float)(size - fixed) / (float)count;
      subscription->bytes_per_body = size > room ? each : (each + subscription->bytes_per_body) / 2;
    }
    if (size <= room) {
      break;
    }
  }
  backlog->ranks += count;
  backlog->rank_count -= count;
  return size;
}

static double available_bytes(Subscription *subscription, uint64_t now_ns) {
  const SubscriptionSettings *settings = &subscription->settings;
  double per_second = settings->bits_per_second / 8.0;
  double size = fmax(burst_snapshots * per_second / settings->rate, MIN_BUCKET_BYTES);
  return per_second > 0 ? token_bucket_refill(&subscription->budget, per_second, size, now_ns)
                        : INFINITY;
}

// Sends one message. Returns whether the snapshot continues in another.
static bool send_message(Subscription *subscription, const FrameWorld *world,
                         const SnapshotSink *sink, SnapshotBacklog *backlog, bool is_first,
                         uint64_t now_ns, SnapshotWorkspace *workspace) {
  Pb(Snapshot) *snapshot = &workspace->builder.snapshot;
  *snapshot = (Pb(Snapshot))PB(SNAPSHOT__INIT);
  snapshot->subscription = subscription->settings.number;
  snapshot->sequence = subscription->baselines.sequence + 1;
  snapshot->tick = world->tick;
  snapshot->more = true;
  snapshot->own = is_first ? sink->own : NULL;
  snapshot->body_count = world->body_count;
  snapshot->scene_version =
      world->scene_version + (sink->visibility != NULL ? sink->visibility->scene_offset : 0);
  SERVER_MESSAGE(message, SNAPSHOT, snapshot, snapshot);
  double credit = available_bytes(subscription, now_ns) - ENVELOPE_BYTES;
  double most = sink->by_datagram ? DATAGRAM_MESSAGE_BYTES : STREAM_MESSAGE_BYTES;
  size_t size =
      build_message(subscription, world, backlog, (size_t)fmin(credit, most), &message, workspace);

  // A message has fixed costs, so another is begun only if the budget covers half a datagram.
  subscription->has_backlog = backlog->rank_count + backlog->departure_count > 0;
  snapshot->more =
      subscription->has_backlog && credit - (double)size >= DATAGRAM_MESSAGE_BYTES / 2.0;
  size = jounce__v1__server_message__get_packed_size(&message);
  subscription->budget.spent += isinf(credit) ? 0 : (double)size + ENVELOPE_BYTES;
  snapshot_builder_commit(&workspace->builder, &subscription->baselines, now_ns);
  sink->send(sink->user, &message, size);
  return snapshot->more;
}

bool subscription_send(Subscription *subscription, const FrameWorld *world, const ViewGrid *grid,
                       const SnapshotSink *sink, uint64_t now_ns, SnapshotWorkspace *workspace) {
  size_t own = sink->own != NULL ? jounce__v1__own_state__get_packed_size(sink->own) : 0;
  if (available_bytes(subscription, now_ns) <
      (double)own + ENVELOPE_BYTES + HEADER_BYTES + MIN_BODY_BYTES) {
    return false;
  }
  Baselines *baselines = &subscription->baselines;
  ViewUpdate *update = &workspace->view_update;
  place_view(subscription, world, sink);
  baselines->has_losses = false;
  interest_update_view(&subscription->interest, world, grid, baselines, update);
  bytes_extend(&update->departures, 0);
  SnapshotBacklog backlog = {(const uint32_t *)update->departures.data,
                             (uint32_t)(update->departures.size / sizeof(uint32_t)),
                             (uint64_t *)update->ranks.data,
                             (uint32_t)(update->ranks.size / sizeof(uint64_t))};
  uint32_t changed = backlog.rank_count;
  bool has_new_data =
      world->version != subscription->version || backlog.rank_count + backlog.departure_count > 0;
  for (bool is_first = true;
       send_message(subscription, world, sink, &backlog, is_first, now_ns, workspace);) {
    is_first = false;
  }
  subscription->interest.bodies_sent = changed - backlog.rank_count;
  // If the world is paused next, the stripes that this update skipped must still be scanned.
  subscription->has_backlog =
      subscription->has_backlog || subscription->interest.has_waiting || !world->paused;
  subscription->version = world->version;
  subscription->last_change_sequence =
      has_new_data ? baselines->sequence : subscription->last_change_sequence;
  if (!sink->by_datagram) {
    subscription->window[subscription->window_index] = baselines->sequence;
    subscription->window_index = (subscription->window_index + 1) % STREAM_WINDOW;
  }
  // Each subscription keeps the phase that it began with, which spreads the clients over the ticks.
  uint64_t period = subscription->settings.scale.tick_rate;
  uint64_t now = world->tick * subscription->settings.rate;
  uint64_t behind = subscription->due_at != 0 && now > subscription->due_at
                        ? (now - subscription->due_at) % period
                        : 0;
  subscription->due_at = now + period - behind;
  return true;
}
