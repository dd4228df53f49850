#include "stream/ledger.h"

#include <stdlib.h>

#include "base/clock.h"

// A message that has had no answer for this long counts as lost, which bounds the memory.
static const uint64_t longest_flight_ns = 2 * NS_PER_SECOND;
static const uint64_t oldest_base_ticks = 1U << 30U;

typedef struct Cargo {
  uint32_t handle;
  uint16_t sends;
  Bearing bearing;
} Cargo;

struct Flight {
  Link link;
  uint64_t sequence;
  uint64_t tick;
  uint64_t sent_ns;
  uint32_t count;
  Cargo cargo[];
};

void ledger_free(Ledger *ledger) {
  while (ledger->flights.first != NULL) {
    free(queue_pop(&ledger->flights));
  }
  free(ledger->known);
  free(ledger->leases);
  table_free(&ledger->handles);
}

uint32_t ledger_admit(Ledger *ledger, uint64_t id, uint64_t tick) {
  uint32_t handle = ledger->first_free;
  while (handle < ledger->handle_end && ledger->known[handle].presence != PRESENCE_FREE) {
    handle++;
  }
  if (handle == ledger->room) {
    ledger->room += ledger->room / 4 + 16;
    ledger->known = memory_resize(ledger->known, ledger->room, sizeof *ledger->known);
    ledger->leases = memory_resize(ledger->leases, ledger->room, 1);
  }
  ledger->handle_end += handle == ledger->handle_end;
  ledger->first_free = handle + 1;
  ledger->known[handle] = (Known){.id = id,
                                  .presence = PRESENCE_IN_VIEW,
                                  .sent_tick = tick,
                                  .first_sequence = ledger->sequence + 1};
  table_put(&ledger->handles, id, handle);
  return handle;
}

static void forget(Ledger *ledger, uint32_t handle) {
  table_remove(&ledger->handles, ledger->known[handle].id);
  ledger->known[handle].presence = PRESENCE_FREE;
  ledger->first_free = handle < ledger->first_free ? handle : ledger->first_free;
}

void ledger_dismiss(Ledger *ledger, uint32_t handle, Presence presence) {
  Known *known = &ledger->known[handle];
  known->presence = (uint8_t)presence;
  known->digest = 0;
  known->first_sequence = ledger->sequence + 1;
  if (known->sent_sequence == 0) {
    forget(ledger, handle);
  }
}

// A paused world can change within one tick, and a client tells its states apart by their ticks.
static bool repeats_tick(const Known *known, uint64_t tick) {
  return known->sent_sequence != 0 && known->sent_tick == tick;
}

bool ledger_has_base(const Ledger *ledger, const Known *known, uint64_t tick) {
  return known->has_base && tick - known->base_tick < oldest_base_ticks &&
         (ledger->is_lossless || !repeats_tick(known, tick));
}

static void land(Ledger *ledger, bool arrived) {
  Flight *flight = queue_pop(&ledger->flights);
  for (const Cargo *cargo = flight->cargo; cargo < flight->cargo + flight->count; cargo++) {
    Known *known = &ledger->known[cargo->handle];
    if (known->presence == PRESENCE_FREE || flight->sequence < known->first_sequence) {
      continue;
    }
    if (!arrived && known->sent_sequence == flight->sequence) {
      known->digest = 0;
      ledger->has_losses = true;
    } else if (arrived && known->presence != PRESENCE_IN_VIEW) {
      forget(ledger, cargo->handle);
    } else if (arrived) {
      known->base = cargo->bearing;
      known->base_tick = flight->tick;
      known->base_sends = cargo->sends;
      known->has_base = (uint16_t)(known->sends - cargo->sends) < LEDGER_HISTORY;
    }
  }
  free(flight);
}

static const Flight *oldest_flight(const Ledger *ledger) {
  return (const Flight *)ledger->flights.first;
}

void ledger_begin(Ledger *ledger, uint64_t tick, uint32_t count, uint64_t now_ns) {
  Flight *flight = memory_resize(NULL, 1, sizeof *flight + count * sizeof *flight->cargo);
  *flight = (Flight){.sequence = ++ledger->sequence, .tick = tick, .sent_ns = now_ns};
  queue_push(&ledger->flights, &flight->link);
}

static Known *load(Ledger *ledger, Cargo cargo, uint64_t digest) {
  Flight *flight = (Flight *)ledger->flights.last;
  Known *known = &ledger->known[cargo.handle];
  if (repeats_tick(known, flight->tick)) {
    known->first_sequence = flight->sequence;
    known->has_base = false;
  }
  cargo.sends = ++known->sends;
  flight->cargo[flight->count++] = cargo;
  known->has_base =
      known->has_base && (uint16_t)(known->sends - known->base_sends) < LEDGER_HISTORY;
  known->digest = digest;
  known->sent_sequence = flight->sequence;
  known->sent_tick = flight->tick;
  return known;
}

void ledger_note_state(Ledger *ledger, uint32_t handle, const Bearing *bearing, uint64_t digest) {
  Known *known = load(ledger, (Cargo){.handle = handle, .bearing = *bearing}, digest);
  memcpy(known->sent_velocities, bearing->velocities, sizeof bearing->velocities);
}

void ledger_note_departure(Ledger *ledger, uint32_t handle) {
  load(ledger, (Cargo){.handle = handle}, 1);
}

void ledger_finish(Ledger *ledger) {
  uint64_t now_ns = ((const Flight *)ledger->flights.last)->sent_ns;
  while (now_ns - oldest_flight(ledger)->sent_ns > longest_flight_ns) {
    land(ledger, false);
  }
  if (ledger->is_lossless) {
    land(ledger, true);
  }
}

bool ledger_acknowledge(Ledger *ledger, uint64_t sequence, uint32_t missing) {
  if (sequence <= ledger->acked || sequence > ledger->sequence) {
    return false;
  }
  ledger->acked = sequence;
  // A client skips whatever comes out of order, so what it lacks now it will never have.
  uint64_t arrived = (uint64_t)~missing << 1U | 1U;
  while (oldest_flight(ledger) != NULL && oldest_flight(ledger)->sequence <= sequence) {
    uint64_t back = sequence - oldest_flight(ledger)->sequence;
    land(ledger, back < 64 && (arrived >> back & 1U) != 0);
  }
  return true;
}
