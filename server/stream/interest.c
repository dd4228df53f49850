#include "stream/interest.h"

#include <stdlib.h>

enum {
  // So many of the nearest bodies go out this often ahead of all others, and with their wheels.
  NEAR_BODIES = 24,
  NEAR_RATE = 30,
  // Of a view that holds far more than a snapshot can, a survey looks at those around the nearest,
  // and at one stripe of the others, in turn. A stripe has at least this many snapshots' worth.
  STRIPE_SNAPSHOTS = 2,
  STRIPE_LEAST_BODIES = 16,
};
static const float near_boost = 4096;
// A body that has waited this long goes ahead of nearer ones, and gains on them ever faster.
static const float overdue_seconds = 0.35f;
static const float overdue_boost = 8;
// A body leaves the view only this much further out than it enters, so that it does not flicker.
static const float hysteresis = 1.1f;
// Priority is multiplied by 1 and the change of its velocities in m/s and rad/s, up to this.
static const float most_change = 3;

void survey_free(Survey *survey) {
  bytes_free(&survey->sightings);
  bytes_free(&survey->handles);
  bytes_free(&survey->ranks);
  bytes_free(&survey->changes);
  bytes_free(&survey->departures);
}

// Hoare's selection. The ranks are distinct.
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
static uint64_t rank_of(float value, uint32_t number) {
  uint32_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return (uint64_t)bits << 32U | number;
}

static uint32_t count_sightings(const Survey *survey) {
  return (uint32_t)(survey->sightings.size / sizeof(Sighting));
}

// The distance of the farthest of the `wanted` nearest among some sightings.
static float distance_of_nearest(Survey *survey, uint32_t first, uint32_t end, uint32_t wanted) {
  const Sighting *sightings = (const Sighting *)survey->sightings.data + first;
  uint32_t count = end - first;
  survey->ranks.size = 0;
  uint64_t *ranks = (uint64_t *)bytes_extend(&survey->ranks, count * sizeof *ranks);
  for (uint32_t i = 0; i < count; i++) {
    ranks[i] = ~rank_of(sightings[i].distance, i);
  }
  ranks_select(ranks, count, wanted);
  float distance = 0;
  for (uint32_t i = 0; i < wanted && i < count; i++) {
    distance = max_float(distance, sightings[(uint32_t)~ranks[i]].distance);
  }
  return distance;
}

static uint32_t count_stripes(const Interest *interest, const Ledger *ledger) {
  uint32_t least = STRIPE_SNAPSHOTS * interest->bodies_sent + STRIPE_LEAST_BODIES;
  uint32_t stripes = 1;
  while (2 * stripes <= interest->most_stripes && 2 * stripes * least <= ledger->handles.count) {
    stripes *= 2;
  }
  return stripes;
}

static void scan_unhidden(const Interest *interest, const Section *section, const Grid *grid,
                          Sight sight, Survey *survey) {
  uint32_t kept = count_sightings(survey);
  view_scan(section, grid, sight, &survey->sightings);
  if (interest->fog.rules == NULL) {
    return;
  }
  Sighting *sightings = (Sighting *)survey->sightings.data;
  for (uint32_t i = kept; i < count_sightings(survey); i++) {
    sightings[kept] = sightings[i];
    kept += !fog_hides(&interest->fog, pose_id(&section->poses[sightings[i].pose]));
  }
  survey->sightings.size = kept * sizeof *sightings;
}

// Appends the sightings of `sight`, and returns the distance within which bodies enter the view. In
// a crowd that is less than the range, and the scan is kept short.
static float scan_far(Interest *interest, const Section *section, const Grid *grid, Sight sight,
                      Survey *survey) {
  uint32_t first = count_sightings(survey);
  uint32_t room = first < VIEW_MAX_BODIES ? (VIEW_MAX_BODIES - first) / sight.stripes : 0;
  Sight shorter = sight;
  shorter.range = fminf(sight.range, interest->crowd_range * hysteresis);
  if (interest->is_budgeted && shorter.range > 0) {
    scan_unhidden(interest, section, grid, shorter, survey);
  }
  if (count_sightings(survey) - first <= room) {
    survey->sightings.size = first * sizeof(Sighting);
    scan_unhidden(interest, section, grid, sight, survey);
  }
  bool is_crowd = interest->is_budgeted && count_sightings(survey) - first > room;
  interest->crowd_range =
      is_crowd ? distance_of_nearest(survey, first, count_sightings(survey), room + 1) : 0;
  return is_crowd ? fminf(interest->range, interest->crowd_range / hysteresis) : interest->range;
}

// What one survey looks at.
typedef struct Sweep {
  uint32_t stripes;
  float zone;  // within which it looks at every body
  float range; // within which bodies enter
} Sweep;

static Sweep scan(Interest *interest, const Section *section, const Grid *grid,
                  const Ledger *ledger, Survey *survey) {
  float limit = interest->range * hysteresis;
  Sweep sweep = {count_stripes(interest, ledger), fminf(2 * interest->near + 2, limit), 0};
  survey->sightings.size = 0;
  if (sweep.stripes > 1) {
    scan_unhidden(interest, section, grid, (Sight){interest->center, -1, sweep.zone, 1, 0}, survey);
  }
  uint32_t close = count_sightings(survey);
  if (close < NEAR_BODIES || close > VIEW_MAX_BODIES / 2) {
    sweep = (Sweep){1, -1, 0};
    survey->sightings.size = close = 0;
  }
  Sight far = {interest->center, sweep.zone, limit, sweep.stripes,
               interest->surveys++ % sweep.stripes};
  sweep.range = scan_far(interest, section, grid, far, survey);
  interest->near =
      interest->is_budgeted && interest->has_center
          ? distance_of_nearest(survey, 0, close > 0 ? close : count_sightings(survey), NEAR_BODIES)
          : INFINITY;
  return sweep;
}

// A sum of products, which the processor works out side by side.
uint64_t interest_digest(Scale scale, const Pose *pose, bool has_wheels) {
  const Bearing *bearing = &pose->bearing;
  Int3 position = scale_position(scale, bearing->position);
  const uint32_t words[] = {(uint32_t)position.x,
                            (uint32_t)position.y,
                            (uint32_t)position.z,
                            bearing->orientation[0],
                            bearing->orientation[1],
                            bearing->velocities[0],
                            bearing->velocities[1],
                            bearing->velocities[2],
                            bearing->marks,
                            has_wheels * pose->compressions,
                            has_wheels * pose->slips[0],
                            has_wheels * pose->slips[1]};
  uint64_t digest = 0;
#pragma GCC unroll 12
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    digest += words[i] * table_mix(table_mix(i + 1));
  }
  return digest | 1U;
}

static float change_of(const Known *known, const Bearing *bearing) {
  int32_t steps = 0;
  for (uint32_t i = 0; i < 6; i++) {
    steps += abs(pairs_get(bearing->velocities, i) - pairs_get(known->sent_velocities, i));
  }
  return known->digest == 0 ? most_change
                            : min_float(1 + (float)steps / POSE_VELOCITY_STEPS, most_change);
}

// `nearness` is 1 for the nearest, and falls with the distance.
static float priority_of(const Interest *interest, const Known *known, const Bearing *bearing,
                         uint64_t tick, float nearness) {
  if (known->id == interest->favourites[0] || known->id == interest->favourites[1]) {
    return INFINITY;
  }
  float seconds = ((float)(tick - known->sent_tick) + 0.5f) / (float)interest->scale.tick_rate;
  bool is_due = nearness == 1 && interest->has_center && seconds * NEAR_RATE > 1;
  float boost = seconds > overdue_seconds ? overdue_boost * seconds / overdue_seconds : 1;
  return seconds * nearness * change_of(known, bearing) * (is_due ? near_boost : boost);
}

static void list_departures(const Interest *interest, const Section *section, Sweep sweep,
                            Ledger *ledger, Survey *survey) {
  survey->departures.size = 0;
  for (uint32_t handle = 0; handle < ledger->handle_end; handle++) {
    if (ledger->leases[handle] > 0) {
      ledger->leases[handle]--;
      continue;
    }
    const Known *known = &ledger->known[handle];
    const Pose *pose =
        known->presence == PRESENCE_IN_VIEW ? section_find(section, known->id) : NULL;
    if (known->presence == PRESENCE_FREE) {
      ledger->leases[handle] = UINT8_MAX;
    } else if (known->presence == PRESENCE_IN_VIEW &&
               (pose == NULL || view_distance(interest->center, pose) > sweep.range * hysteresis ||
                fog_hides(&interest->fog, known->id))) {
      ledger_dismiss(ledger, handle, pose != NULL ? PRESENCE_LEFT : PRESENCE_REMOVED);
    }
    if (known->presence > PRESENCE_IN_VIEW && known->digest == 0) {
      bytes_append(&survey->departures, &handle, sizeof handle);
    }
  }
}

// A client's records are cold, since a thousand others' come between two of its snapshots. Finding
// all the handles first lets the records be fetched side by side.
static const uint32_t *find_handles(const Section *section, const Ledger *ledger, Survey *survey) {
  const Sighting *sightings = (const Sighting *)survey->sightings.data;
  uint32_t count = count_sightings(survey);
  survey->handles.size = 0;
  uint32_t *handles = (uint32_t *)bytes_extend(&survey->handles, count * sizeof *handles);
  for (uint32_t i = 0; i < count; i++) {
    table_prefetch(&ledger->handles, pose_id(&section->poses[sightings[i].pose]));
  }
  for (uint32_t i = 0; i < count; i++) {
    handles[i] = table_get(&ledger->handles, pose_id(&section->poses[sightings[i].pose]));
    if (handles[i] != TABLE_NONE) {
      __builtin_prefetch(&ledger->known[handles[i]].digest);
      __builtin_prefetch(&ledger->known[handles[i]].id);
    }
  }
  return handles;
}

// Returns TABLE_NONE unless the body is in view.
static uint32_t keep_in_view(Interest *interest, const Section *section, Sweep sweep,
                             Sighting sighting, uint32_t handle, Ledger *ledger) {
  if (sighting.distance > (handle == TABLE_NONE ? sweep.range : sweep.range * hysteresis)) {
    return TABLE_NONE;
  }
  // One that is on its way out comes back once the client has heard that.
  if (handle == TABLE_NONE ? interest->is_budgeted && ledger->handles.count >= VIEW_MAX_BODIES
                           : ledger->known[handle].presence != PRESENCE_IN_VIEW) {
    interest->has_waiting = true;
    return TABLE_NONE;
  }
  if (handle == TABLE_NONE) {
    handle = ledger_admit(ledger, pose_id(&section->poses[sighting.pose]), section->tick);
  }
  ledger->leases[handle] = (uint8_t)(sighting.distance <= sweep.zone ? 1 : sweep.stripes);
  return handle;
}

void interest_survey(Interest *interest, const Section *section, const Grid *grid, Ledger *ledger,
                     Survey *survey) {
  Sweep sweep = scan(interest, section, grid, ledger, survey);
  if (sweep.stripes == 1 && ledger->handle_end > 0) {
    memset(ledger->leases, 0, ledger->handle_end);
  }
  const Sighting *sightings = (const Sighting *)survey->sightings.data;
  const uint32_t *handles = find_handles(section, ledger, survey);
  uint32_t count = count_sightings(survey);
  survey->ranks.size = survey->changes.size = 0;
  uint64_t *rank = (uint64_t *)bytes_extend(&survey->ranks, count * sizeof *rank);
  Change *changes =
      (Change *)bytes_extend(&survey->changes, (ledger->handle_end + count) * sizeof *changes);
  interest->has_waiting = false;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t handle = keep_in_view(interest, section, sweep, sightings[i], handles[i], ledger);
    if (handle == TABLE_NONE) {
      continue;
    }
    const Known *known = &ledger->known[handle];
    float distance = sightings[i].distance;
    float nearness = distance <= interest->near ? 1 : (interest->near + 1) / (distance + 1.01f);
    bool has_wheels = !interest->is_budgeted || (interest->has_center && nearness == 1);
    const Pose *pose = &section->poses[sightings[i].pose];
    if (known->look != pose->look && interest->seen_looks != NULL) {
      table_put(interest->seen_looks, pose->look, 0);
    }
    ledger_see_look(ledger, handle, pose->look);
    if (interest_digest(interest->scale, pose, has_wheels) != known->digest) {
      changes[handle] = (Change){sightings[i].pose, has_wheels};
      *rank++ =
          rank_of(priority_of(interest, known, &pose->bearing, section->tick, nearness), handle);
    }
  }
  survey->ranks.size = (size_t)((uint8_t *)rank - survey->ranks.data);
  list_departures(interest, section, sweep, ledger, survey);
}
