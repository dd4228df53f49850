#include "stream/ledger.h"

#include <stdlib.h>

#include "base/clock.h"

// A packet that is unacknowledged for this long counts as lost, which bounds the memory.
static const uint64_t packet_timeout_ns = 2 * NS_PER_SECOND;
static const uint64_t max_baseline_age_ticks = 1U << 30U;

typedef struct SentBody {
  uint32_t handle;
  uint16_t send_count;
  Bearing state;
} SentBody;

struct Flight {
  Link link;
  uint64_t sequence;
  uint64_t tick;
  uint64_t sent_ns;
  uint32_t count;
  SentBody entries[];
};

void ledger_free(Ledger *baselines) {
  while (baselines->flights.first != NULL) {
    free(queue_pop(&baselines->flights));
  }
  free(baselines->known);
  free(baselines->leases);
  table_free(&baselines->handles);
}

uint32_t ledger_admit(Ledger *baselines, uint64_t id, uint64_t tick) {
  uint32_t handle = baselines->first_free;
  while (handle < baselines->handle_end && baselines->known[handle].presence != PRESENCE_FREE) {
    handle++;
  }
  if (handle == baselines->room) {
    baselines->room += baselines->room / 4 + 16;
    baselines->known = memory_resize(baselines->known, baselines->room, sizeof *baselines->known);
    baselines->leases = memory_resize(baselines->leases, baselines->room, 1);
  }
  baselines->handle_end += handle == baselines->handle_end;
  baselines->first_free = handle + 1;
  baselines->known[handle] = (Known){.id = id,
                                  .presence = PRESENCE_IN_VIEW,
                                  .sent_tick = tick,
                                  .first_sequence = baselines->sequence + 1};
  table_put(&baselines->handles, id, handle);
  return handle;
}

static void free_handle(Ledger *baselines, uint32_t handle) {
  table_remove(&baselines->handles, baselines->known[handle].id);
  baselines->known[handle].presence = PRESENCE_FREE;
  baselines->first_free = handle < baselines->first_free ? handle : baselines->first_free;
}

void ledger_dismiss(Ledger *baselines, uint32_t handle, Presence status) {
  Known *body = &baselines->known[handle];
  body->presence = (uint8_t)status;
  body->digest = 0;
  body->first_sequence = baselines->sequence + 1;
  if (body->sent_sequence == 0) {
    free_handle(baselines, handle);
  }
}

// A paused world can change within one tick, and a client tells its states apart by their ticks.
static bool repeats_tick(const Known *body, uint64_t tick) {
  return body->sent_sequence != 0 && body->sent_tick == tick;
}

bool ledger_has_base(const Ledger *baselines, const Known *body, uint64_t tick) {
  return body->has_base && tick - body->base_tick < max_baseline_age_ticks &&
         (baselines->is_lossless || !repeats_tick(body, tick));
}

static void retire_oldest_packet(Ledger *baselines, bool arrived) {
  Flight *packet = queue_pop(&baselines->flights);
  for (const SentBody *entry = packet->entries; entry < packet->entries + packet->count; entry++) {
    Known *body = &baselines->known[entry->handle];
    if (body->presence == PRESENCE_FREE || packet->sequence < body->first_sequence) {
      continue;
    }
    if (!arrived && body->sent_sequence == packet->sequence) {
      body->digest = 0;
      baselines->has_losses = true;
    } else if (arrived && body->presence != PRESENCE_IN_VIEW) {
      free_handle(baselines, entry->handle);
    } else if (arrived) {
      body->base = entry->state;
      body->base_tick = packet->tick;
      body->base_sends = entry->send_count;
      body->has_base = (uint16_t)(body->sends - entry->send_count) < LEDGER_HISTORY;
    }
  }
  free(packet);
}

static const Flight *oldest_packet(const Ledger *baselines) {
  return (const Flight *)baselines->flights.first;
}

void ledger_begin(Ledger *baselines, uint64_t tick, uint32_t count, uint64_t now_ns) {
  Flight *packet = memory_resize(NULL, 1, sizeof *packet + count * sizeof *packet->entries);
  *packet = (Flight){.sequence = ++baselines->sequence, .tick = tick, .sent_ns = now_ns};
  queue_push(&baselines->flights, &packet->link);
}

static Known *record_sent_body(Ledger *baselines, SentBody entry, uint64_t digest) {
  Flight *packet = (Flight *)baselines->flights.last;
  Known *body = &baselines->known[entry.handle];
  if (repeats_tick(body, packet->tick)) {
    body->first_sequence = packet->sequence;
    body->has_base = false;
  }
  entry.send_count = ++body->sends;
  packet->entries[packet->count++] = entry;
  body->has_base =
      body->has_base && (uint16_t)(body->sends - body->base_sends) < LEDGER_HISTORY;
  body->digest = digest;
  body->sent_sequence = packet->sequence;
  body->sent_tick = packet->tick;
  return body;
}

void ledger_note_state(Ledger *baselines, uint32_t handle, const Bearing *state, uint64_t digest) {
  Known *body = record_sent_body(baselines, (SentBody){.handle = handle, .state = *state}, digest);
  memcpy(body->sent_velocities, state->velocities, sizeof state->velocities);
}

void ledger_note_departure(Ledger *baselines, uint32_t handle) {
  record_sent_body(baselines, (SentBody){.handle = handle}, 1);
}

void ledger_finish(Ledger *baselines) {
  uint64_t now_ns = ((const Flight *)baselines->flights.last)->sent_ns;
  while (now_ns - oldest_packet(baselines)->sent_ns > packet_timeout_ns) {
    retire_oldest_packet(baselines, false);
  }
  if (baselines->is_lossless) {
    retire_oldest_packet(baselines, true);
  }
}

bool ledger_acknowledge(Ledger *baselines, uint64_t sequence, uint32_t missing) {
  if (sequence <= baselines->acked || sequence > baselines->sequence) {
    return false;
  }
  baselines->acked = sequence;
  // A client skips any message that comes out of order, so one that is missing now is lost for
  // good.
  uint64_t arrived = (uint64_t)~missing << 1U | 1U;
  while (oldest_packet(baselines) != NULL && oldest_packet(baselines)->sequence <= sequence) {
    uint64_t back = sequence - oldest_packet(baselines)->sequence;
    retire_oldest_packet(baselines, back < 64 && (arrived >> back & 1U) != 0);
  }
  return true;
}
