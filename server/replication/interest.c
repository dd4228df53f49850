#include "server/replication/interest.h"

#include <stdlib.h>

enum {
  // The NEAR_BODIES nearest bodies are sent NEAR_RATE times a second, ahead of all others and with
  // their wheels.
  NEAR_BODIES = 24,
  NEAR_RATE = 30,
  // A view that holds far more than fits in a snapshot is striped: each update scans the region
  // around the nearest bodies, and one stripe of the other bodies in turn. A stripe has at least
  // STRIPE_SNAPSHOTS snapshots' worth of bodies.
  STRIPE_SNAPSHOTS = 2,
  STRIPE_MIN_BODIES = 16,
};
static const float near_boost = 4096;
// A body that has waited this long goes ahead of nearer ones, and its priority then grows
// quadratically.
static const float overdue_seconds = 0.35f;
static const float overdue_boost = 8;
// A body leaves the view at this multiple of the distance at which it enters, so that it does not
// flicker.
static const float hysteresis = 1.1f;
// A priority is multiplied by 1 plus the change in the body's velocities (m/s and rad/s), up to
// this factor.
static const float max_velocity_factor = 3;

void view_update_free(ViewUpdate *update) {
  bytes_free(&update->hits);
  bytes_free(&update->handles);
  bytes_free(&update->ranks);
  bytes_free(&update->changes);
  bytes_free(&update->departures);
}

// Hoare's quickselect. The ranks are distinct.
void ranks_select_largest(uint64_t *ranks, uint32_t count, uint32_t wanted) {
  for (uint32_t low = 0, high = count; low < wanted && wanted < high;) {
    uint32_t picked = low + (uint32_t)(hash_mix(ranks[low] + high) % (high - low));
    uint64_t pivot = ranks[picked];
    ranks[picked] = ranks[high - 1];
    uint32_t larger = low;
    for (uint32_t i = low; i + 1 < high; i++) {
      uint64_t rank = ranks[i];
      ranks[i] = ranks[larger];
      ranks[larger] = rank;
      larger += rank > pivot;
    }
    ranks[high - 1] = ranks[larger];
    ranks[larger] = pivot;
    if (larger < wanted) {
      low = larger + 1;
    } else {
      high = larger;
    }
  }
}

// Floats that are not negative sort as their bits do.
static uint64_t make_rank(float value, uint32_t number) {
  uint32_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return (uint64_t)bits << 32U | number;
}

static uint32_t count_hits(const ViewUpdate *update) {
  return (uint32_t)(update->hits.size / sizeof(ViewHit));
}

// The distance of the farthest of the `wanted` nearest hits from `first` up to `end`.
static float distance_of_nearest(ViewUpdate *update, uint32_t first, uint32_t end,
                                 uint32_t wanted) {
  const ViewHit *hits = (const ViewHit *)update->hits.data + first;
  uint32_t count = end - first;
  update->ranks.size = 0;
  uint64_t *ranks = (uint64_t *)bytes_extend(&update->ranks, count * sizeof *ranks);
  for (uint32_t i = 0; i < count; i++) {
    ranks[i] = ~make_rank(hits[i].distance, i);
  }
  ranks_select_largest(ranks, count, wanted);
  float distance = 0;
  for (uint32_t i = 0; i < wanted && i < count; i++) {
    distance = max_float(distance, hits[(uint32_t)~ranks[i]].distance);
  }
  return distance;
}

static uint32_t count_stripes(const Interest *interest, const Baselines *baselines) {
  uint32_t least = STRIPE_SNAPSHOTS * interest->bodies_sent + STRIPE_MIN_BODIES;
  uint32_t stripes = 1;
  while (2 * stripes <= interest->max_stripes && 2 * stripes * least <= baselines->handles.count) {
    stripes *= 2;
  }
  return stripes;
}

static void scan_unhidden(const Interest *interest, const FrameWorld *world, const ViewGrid *grid,
                          ViewQuery query, ViewUpdate *update) {
  uint32_t kept = count_hits(update);
  view_query_bodies(world, grid, query, &update->hits);
  if (interest->fog.rules == NULL) {
    return;
  }
  ViewHit *hits = (ViewHit *)update->hits.data;
  for (uint32_t i = kept; i < count_hits(update); i++) {
    hits[kept] = hits[i];
    kept += !fog_hides(&interest->fog, packed_body_id(&world->packed_bodies[hits[i].packed_index]));
  }
  update->hits.size = kept * sizeof *hits;
}

// Appends the hits of `query`, and returns the distance within which bodies enter the view. In a
// crowd of over VIEW_MAX_BODIES that distance is less than the range, and a shorter scan is tried
// first.
static float scan_far(Interest *interest, const FrameWorld *world, const ViewGrid *grid,
                      ViewQuery query, ViewUpdate *update) {
  uint32_t first = count_hits(update);
  uint32_t room = first < VIEW_MAX_BODIES ? (VIEW_MAX_BODIES - first) / query.stripes : 0;
  ViewQuery shorter = query;
  shorter.range = fminf(query.range, interest->crowd_range * hysteresis);
  if (interest->is_budgeted && shorter.range > 0) {
    scan_unhidden(interest, world, grid, shorter, update);
  }
  if (count_hits(update) - first <= room) {
    update->hits.size = first * sizeof(ViewHit);
    scan_unhidden(interest, world, grid, query, update);
  }
  bool is_crowd = interest->is_budgeted && count_hits(update) - first > room;
  interest->crowd_range =
      is_crowd ? distance_of_nearest(update, first, count_hits(update), room + 1) : 0;
  return is_crowd ? fminf(interest->range, interest->crowd_range / hysteresis) : interest->range;
}

// The extent of one update's scan.
typedef struct ViewScan {
  uint32_t stripes;
  float full_scan_radius; // within this distance every body is scanned, whatever its stripe
  float range;            // within this distance bodies enter the view
} ViewScan;

static ViewScan scan_view(Interest *interest, const FrameWorld *world, const ViewGrid *grid,
                          const Baselines *baselines, ViewUpdate *update) {
  float limit = interest->range * hysteresis;
  ViewScan extent = {count_stripes(interest, baselines),
                     fminf(2 * interest->near_distance + 2, limit), 0};
  update->hits.size = 0;
  if (extent.stripes > 1) {
    scan_unhidden(interest, world, grid,
                  (ViewQuery){interest->center, -1, extent.full_scan_radius, 1, 0}, update);
  }
  uint32_t close = count_hits(update);
  if (close < NEAR_BODIES || close > VIEW_MAX_BODIES / 2) {
    extent = (ViewScan){1, -1, 0};
    update->hits.size = close = 0;
  }
  ViewQuery far = {interest->center, extent.full_scan_radius, limit, extent.stripes,
                   interest->update_count++ % extent.stripes};
  extent.range = scan_far(interest, world, grid, far, update);
  interest->near_distance =
      interest->is_budgeted && interest->has_center
          ? distance_of_nearest(update, 0, close > 0 ? close : count_hits(update), NEAR_BODIES)
          : INFINITY;
  return extent;
}

// The hash is a sum of independent products, which the processor can compute in parallel.
uint64_t interest_digest_state(SnapshotScale scale, const PackedBody *packed, bool has_wheels) {
  const QuantizedState *state = &packed->state;
  Int3 position = snapshot_quantize_position(scale, state->position);
  const uint32_t words[] = {(uint32_t)position.x,          (uint32_t)position.y,
                            (uint32_t)position.z,          state->orientation[0],
                            state->orientation[1],         state->velocities[0],
                            state->velocities[1],          state->velocities[2],
                            state->flags_and_steer,        has_wheels * packed->compressions,
                            has_wheels * packed->slips[0], has_wheels * packed->slips[1]};
  uint64_t digest = 0;
#pragma GCC unroll 12
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    digest += words[i] * hash_mix(hash_mix(i + 1));
  }
  return digest | 1U;
}

static float velocity_factor(const BodyBaseline *body, const QuantizedState *state) {
  int32_t steps = 0;
  for (uint32_t i = 0; i < 6; i++) {
    steps += abs(int16_pairs_get(state->velocities, i) - int16_pairs_get(body->sent_velocities, i));
  }
  return body->digest == 0
             ? max_velocity_factor
             : min_float(1 + (float)steps / QUANTIZED_VELOCITY_STEPS, max_velocity_factor);
}

// `nearness` is 1 for the nearest bodies, and falls with distance.
static float compute_priority(const Interest *interest, const BodyBaseline *body,
                              const QuantizedState *state, uint64_t tick, float nearness) {
  if (body->id == interest->always_first[0] || body->id == interest->always_first[1]) {
    return INFINITY;
  }
  float seconds = ((float)(tick - body->sent_tick) + 0.5f) / (float)interest->scale.tick_rate;
  bool is_due = nearness == 1 && interest->has_center && seconds * NEAR_RATE > 1;
  float boost = seconds > overdue_seconds ? overdue_boost * seconds / overdue_seconds : 1;
  return seconds * nearness * velocity_factor(body, state) * (is_due ? near_boost : boost);
}

static void list_departures(const Interest *interest, const FrameWorld *world, ViewScan extent,
                            Baselines *baselines, ViewUpdate *update) {
  update->departures.size = 0;
  for (uint32_t handle = 0; handle < baselines->handle_end; handle++) {
    if (baselines->recheck_countdowns[handle] > 0) {
      baselines->recheck_countdowns[handle]--;
      continue;
    }
    const BodyBaseline *body = &baselines->bodies[handle];
    const PackedBody *packed =
        body->status == VIEW_STATUS_IN_VIEW ? frame_world_find_body(world, body->id) : NULL;
    if (body->status == VIEW_STATUS_FREE) {
      baselines->recheck_countdowns[handle] = UINT8_MAX;
    } else if (body->status == VIEW_STATUS_IN_VIEW &&
               (packed == NULL ||
                view_distance(interest->center, packed) > extent.range * hysteresis ||
                fog_hides(&interest->fog, body->id))) {
      baselines_remove_body(baselines, handle,
                            packed != NULL ? VIEW_STATUS_LEFT : VIEW_STATUS_REMOVED);
    }
    if (body->status > VIEW_STATUS_IN_VIEW && body->digest == 0) {
      bytes_append(&update->departures, &handle, sizeof handle);
    }
  }
}

// A client's records are out of the cache, since a thousand other clients are served between two of
// its snapshots. Looking up all the handles first lets the records be prefetched in parallel.
static const uint32_t *find_handles(const FrameWorld *world, const Baselines *baselines,
                                    ViewUpdate *update) {
  const ViewHit *hits = (const ViewHit *)update->hits.data;
  uint32_t count = count_hits(update);
  update->handles.size = 0;
  uint32_t *handles = (uint32_t *)bytes_extend(&update->handles, count * sizeof *handles);
  for (uint32_t i = 0; i < count; i++) {
    hash_map_prefetch(&baselines->handles,
                      packed_body_id(&world->packed_bodies[hits[i].packed_index]));
  }
  for (uint32_t i = 0; i < count; i++) {
    handles[i] = hash_map_get(&baselines->handles,
                              packed_body_id(&world->packed_bodies[hits[i].packed_index]));
    if (handles[i] != HASH_MAP_NONE) {
      __builtin_prefetch(&baselines->bodies[handles[i]].digest);
      __builtin_prefetch(&baselines->bodies[handles[i]].id);
    }
  }
  return handles;
}

// Returns the body's handle, adding the body if it is new, or HASH_MAP_NONE if it is not in view.
static uint32_t keep_in_view(Interest *interest, const FrameWorld *world, ViewScan extent,
                             ViewHit hit, uint32_t handle, Baselines *baselines) {
  if (hit.distance > (handle == HASH_MAP_NONE ? extent.range : extent.range * hysteresis)) {
    return HASH_MAP_NONE;
  }
  // A body that is leaving the view can enter again only once the client has acknowledged its
  // departure.
  if (handle == HASH_MAP_NONE ? interest->is_budgeted && baselines->handles.count >= VIEW_MAX_BODIES
                              : baselines->bodies[handle].status != VIEW_STATUS_IN_VIEW) {
    interest->has_waiting = true;
    return HASH_MAP_NONE;
  }
  if (handle == HASH_MAP_NONE) {
    handle = baselines_add_body(baselines, packed_body_id(&world->packed_bodies[hit.packed_index]),
                                world->tick);
  }
  baselines->recheck_countdowns[handle] =
      (uint8_t)(hit.distance <= extent.full_scan_radius ? 1 : extent.stripes);
  return handle;
}

void interest_update_view(Interest *interest, const FrameWorld *world, const ViewGrid *grid,
                          Baselines *baselines, ViewUpdate *update) {
  ViewScan extent = scan_view(interest, world, grid, baselines, update);
  if (extent.stripes == 1 && baselines->handle_end > 0) {
    memset(baselines->recheck_countdowns, 0, baselines->handle_end);
  }
  const ViewHit *hits = (const ViewHit *)update->hits.data;
  const uint32_t *handles = find_handles(world, baselines, update);
  uint32_t count = count_hits(update);
  update->ranks.size = update->changes.size = 0;
  uint64_t *rank = (uint64_t *)bytes_extend(&update->ranks, count * sizeof *rank);
  ChangedBody *changes = (ChangedBody *)bytes_extend(
      &update->changes, (baselines->handle_end + count) * sizeof *changes);
  interest->has_waiting = false;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t handle = keep_in_view(interest, world, extent, hits[i], handles[i], baselines);
    if (handle == HASH_MAP_NONE) {
      continue;
    }
    const BodyBaseline *body = &baselines->bodies[handle];
    float distance = hits[i].distance;
    float nearness = distance <= interest->near_distance
                         ? 1
                         : (interest->near_distance + 1) / (distance + 1.01f);
    bool has_wheels = !interest->is_budgeted || (interest->has_center && nearness == 1);
    const PackedBody *packed = &world->packed_bodies[hits[i].packed_index];
    if (body->look != packed->look && interest->seen_looks != NULL) {
      hash_map_put(interest->seen_looks, packed->look, 0);
    }
    baselines_set_look(baselines, handle, packed->look);
    if (interest_digest_state(interest->scale, packed, has_wheels) != body->digest) {
      changes[handle] = (ChangedBody){hits[i].packed_index, has_wheels};
      *rank++ = make_rank(compute_priority(interest, body, &packed->state, world->tick, nearness),
                          handle);
    }
  }
  update->ranks.size = (size_t)((uint8_t *)rank - update->ranks.data);
  list_departures(interest, world, extent, baselines, update);
}
