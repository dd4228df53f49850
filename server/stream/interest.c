#include "stream/interest.h"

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

void survey_free(Survey *update) {
  bytes_free(&update->sightings);
  bytes_free(&update->handles);
  bytes_free(&update->ranks);
  bytes_free(&update->changes);
  bytes_free(&update->departures);
}

// Hoare's quickselect. The ranks are distinct.
void ranks_select(uint64_t *ranks, uint32_t count, uint32_t wanted) {
  for (uint32_t low = 0, high = count; low < wanted && wanted < high;) {
    uint32_t picked = low + (uint32_t)(table_mix(ranks[low] + high) % (high - low));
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

static uint32_t count_hits(const Survey *update) {
  return (uint32_t)(update->sightings.size / sizeof(Sighting));
}

// The distance of the farthest of the `wanted` nearest hits from `first` up to `end`.
static float distance_of_nearest(Survey *update, uint32_t first, uint32_t end, uint32_t wanted) {
  const Sighting *hits = (const Sighting *)update->sightings.data + first;
  uint32_t count = end - first;
  update->ranks.size = 0;
  uint64_t *ranks = (uint64_t *)bytes_extend(&update->ranks, count * sizeof *ranks);
  for (uint32_t i = 0; i < count; i++) {
    ranks[i] = ~make_rank(hits[i].distance, i);
  }
  ranks_select(ranks, count, wanted);
  float distance = 0;
  for (uint32_t i = 0; i < wanted && i < count; i++) {
    distance = max_float(distance, hits[(uint32_t)~ranks[i]].distance);
  }
  return distance;
}

static uint32_t count_stripes(const Interest *interest, const Ledger *baselines) {
  uint32_t least = STRIPE_SNAPSHOTS * interest->bodies_sent + STRIPE_MIN_BODIES;
  uint32_t stripes = 1;
  while (2 * stripes <= interest->most_stripes && 2 * stripes * least <= baselines->handles.count) {
    stripes *= 2;
  }
  return stripes;
}

static void scan_unhidden(const Interest *interest, const Section *world, const Grid *grid,
                          Sight query, Survey *update) {
  uint32_t kept = count_hits(update);
  view_scan(world, grid, query, &update->sightings);
  if (interest->fog.rules == NULL) {
    return;
  }
  Sighting *hits = (Sighting *)update->sightings.data;
  for (uint32_t i = kept; i < count_hits(update); i++) {
    hits[kept] = hits[i];
    kept += !fog_hides(&interest->fog, pose_id(&world->poses[hits[i].pose]));
  }
  update->sightings.size = kept * sizeof *hits;
}

// Appends the hits of `query`, and returns the distance within which bodies enter the view. In a
// crowd of over VIEW_MAX_BODIES that distance is less than the range, and a shorter scan is tried
// first.
static float scan_far(Interest *interest, const Section *world, const Grid *grid, Sight query,
                      Survey *update) {
  uint32_t first = count_hits(update);
  uint32_t room = first < VIEW_MAX_BODIES ? (VIEW_MAX_BODIES - first) / query.stripes : 0;
  Sight shorter = query;
  shorter.range = fminf(query.range, interest->crowd_range * hysteresis);
  if (interest->is_budgeted && shorter.range > 0) {
    scan_unhidden(interest, world, grid, shorter, update);
  }
  if (count_hits(update) - first <= room) {
    update->sightings.size = first * sizeof(Sighting);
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
  float range; // within this distance bodies enter the view
} ViewScan;

static ViewScan scan_view(Interest *interest, const Section *world, const Grid *grid,
                  const Ledger *baselines, Survey *update) {
  float limit = interest->range * hysteresis;
  ViewScan extent = {count_stripes(interest, baselines), fminf(2 * interest->near + 2, limit), 0};
  update->sightings.size = 0;
  if (extent.stripes > 1) {
    scan_unhidden(interest, world, grid, (Sight){interest->center, -1, extent.full_scan_radius, 1, 0}, update);
  }
  uint32_t close = count_hits(update);
  if (close < NEAR_BODIES || close > VIEW_MAX_BODIES / 2) {
    extent = (ViewScan){1, -1, 0};
    update->sightings.size = close = 0;
  }
  Sight far = {interest->center, extent.full_scan_radius, limit, extent.stripes,
               interest->surveys++ % extent.stripes};
  extent.range = scan_far(interest, world, grid, far, update);
  interest->near =
      interest->is_budgeted && interest->has_center
          ? distance_of_nearest(update, 0, close > 0 ? close : count_hits(update), NEAR_BODIES)
          : INFINITY;
  return extent;
}

// The hash is a sum of independent products, which the processor can compute in parallel.
uint64_t interest_digest(Scale scale, const Pose *packed, bool has_wheels) {
  const Bearing *state = &packed->bearing;
  Int3 position = scale_position(scale, state->position);
  const uint32_t words[] = {(uint32_t)position.x,
                            (uint32_t)position.y,
                            (uint32_t)position.z,
                            state->orientation[0],
                            state->orientation[1],
                            state->velocities[0],
                            state->velocities[1],
                            state->velocities[2],
                            state->marks,
                            has_wheels * packed->compressions,
                            has_wheels * packed->slips[0],
                            has_wheels * packed->slips[1]};
  uint64_t digest = 0;
#pragma GCC unroll 12
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    digest += words[i] * table_mix(table_mix(i + 1));
  }
  return digest | 1U;
}

static float velocity_factor(const Known *body, const Bearing *state) {
  int32_t steps = 0;
  for (uint32_t i = 0; i < 6; i++) {
    steps += abs(pairs_get(state->velocities, i) - pairs_get(body->sent_velocities, i));
  }
  return body->digest == 0 ? max_velocity_factor
                            : min_float(1 + (float)steps / POSE_VELOCITY_STEPS, max_velocity_factor);
}

// `nearness` is 1 for the nearest bodies, and falls with distance.
static float compute_priority(const Interest *interest, const Known *body, const Bearing *state,
                         uint64_t tick, float nearness) {
  if (body->id == interest->favourites[0] || body->id == interest->favourites[1]) {
    return INFINITY;
  }
  float seconds = ((float)(tick - body->sent_tick) + 0.5f) / (float)interest->scale.tick_rate;
  bool is_due = nearness == 1 && interest->has_center && seconds * NEAR_RATE > 1;
  float boost = seconds > overdue_seconds ? overdue_boost * seconds / overdue_seconds : 1;
  return seconds * nearness * velocity_factor(body, state) * (is_due ? near_boost : boost);
}

static void list_departures(const Interest *interest, const Section *world, ViewScan extent,
                            Ledger *baselines, Survey *update) {
  update->departures.size = 0;
  for (uint32_t handle = 0; handle < baselines->handle_end; handle++) {
    if (baselines->leases[handle] > 0) {
      baselines->leases[handle]--;
      continue;
    }
    const Known *body = &baselines->known[handle];
    const Pose *packed =
        body->presence == PRESENCE_IN_VIEW ? section_find(world, body->id) : NULL;
    if (body->presence == PRESENCE_FREE) {
      baselines->leases[handle] = UINT8_MAX;
    } else if (body->presence == PRESENCE_IN_VIEW &&
               (packed == NULL || view_distance(interest->center, packed) > extent.range * hysteresis ||
                fog_hides(&interest->fog, body->id))) {
      ledger_dismiss(baselines, handle, packed != NULL ? PRESENCE_LEFT : PRESENCE_REMOVED);
    }
    if (body->presence > PRESENCE_IN_VIEW && body->digest == 0) {
      bytes_append(&update->departures, &handle, sizeof handle);
    }
  }
}

// A client's records are out of the cache, since a thousand other clients are served between two of
// its snapshots. Looking up all the handles first lets the records be prefetched in parallel.
static const uint32_t *find_handles(const Section *world, const Ledger *baselines, Survey *update) {
  const Sighting *hits = (const Sighting *)update->sightings.data;
  uint32_t count = count_hits(update);
  update->handles.size = 0;
  uint32_t *handles = (uint32_t *)bytes_extend(&update->handles, count * sizeof *handles);
  for (uint32_t i = 0; i < count; i++) {
    table_prefetch(&baselines->handles, pose_id(&world->poses[hits[i].pose]));
  }
  for (uint32_t i = 0; i < count; i++) {
    handles[i] = table_get(&baselines->handles, pose_id(&world->poses[hits[i].pose]));
    if (handles[i] != TABLE_NONE) {
      __builtin_prefetch(&baselines->known[handles[i]].digest);
      __builtin_prefetch(&baselines->known[handles[i]].id);
    }
  }
  return handles;
}

// Returns the body's handle, adding the body if it is new, or HASH_MAP_NONE if it is not in view.
static uint32_t keep_in_view(Interest *interest, const Section *world, ViewScan extent,
                             Sighting hit, uint32_t handle, Ledger *baselines) {
  if (hit.distance > (handle == TABLE_NONE ? extent.range : extent.range * hysteresis)) {
    return TABLE_NONE;
  }
  // A body that is leaving the view can enter again only once the client has acknowledged its
  // departure.
  if (handle == TABLE_NONE ? interest->is_budgeted && baselines->handles.count >= VIEW_MAX_BODIES
                           : baselines->known[handle].presence != PRESENCE_IN_VIEW) {
    interest->has_waiting = true;
    return TABLE_NONE;
  }
  if (handle == TABLE_NONE) {
    handle = ledger_admit(baselines, pose_id(&world->poses[hit.pose]), world->tick);
  }
  baselines->leases[handle] = (uint8_t)(hit.distance <= extent.full_scan_radius ? 1 : extent.stripes);
  return handle;
}

void interest_survey(Interest *interest, const Section *world, const Grid *grid, Ledger *baselines,
                     Survey *update) {
  ViewScan extent = scan_view(interest, world, grid, baselines, update);
  if (extent.stripes == 1 && baselines->handle_end > 0) {
    memset(baselines->leases, 0, baselines->handle_end);
  }
  const Sighting *hits = (const Sighting *)update->sightings.data;
  const uint32_t *handles = find_handles(world, baselines, update);
  uint32_t count = count_hits(update);
  update->ranks.size = update->changes.size = 0;
  uint64_t *rank = (uint64_t *)bytes_extend(&update->ranks, count * sizeof *rank);
  Change *changes =
      (Change *)bytes_extend(&update->changes, (baselines->handle_end + count) * sizeof *changes);
  interest->has_waiting = false;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t handle = keep_in_view(interest, world, extent, hits[i], handles[i], baselines);
    if (handle == TABLE_NONE) {
      continue;
    }
    const Known *body = &baselines->known[handle];
    float distance = hits[i].distance;
    float nearness = distance <= interest->near ? 1 : (interest->near + 1) / (distance + 1.01f);
    bool has_wheels = !interest->is_budgeted || (interest->has_center && nearness == 1);
    const Pose *packed = &world->poses[hits[i].pose];
    if (body->look != packed->look && interest->seen_looks != NULL) {
      table_put(interest->seen_looks, packed->look, 0);
    }
    ledger_see_look(baselines, handle, packed->look);
    if (interest_digest(interest->scale, packed, has_wheels) != body->digest) {
      changes[handle] = (Change){hits[i].pose, has_wheels};
      *rank++ =
          make_rank(compute_priority(interest, body, &packed->bearing, world->tick, nearness), handle);
    }
  }
  update->ranks.size = (size_t)((uint8_t *)rank - update->ranks.data);
  list_departures(interest, world, extent, baselines, update);
}
