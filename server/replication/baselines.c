#include "server/replication/baselines.h"

#include <stdlib.h>

#include "platform/clock.h"

// A packet that is unacknowledged for this long counts as lost, which bounds the memory.
static const uint64_t packet_timeout_ns = 2 * NS_PER_SECOND;
static const uint64_t max_baseline_age_ticks = 1U << 30U;

typedef struct SentBody {
  uint32_t handle;
  uint16_t send_count;
  QuantizedState state;
} SentBody;

struct SentPacket {
  QueueLink link;
  uint64_t sequence;
  uint64_t tick;
  uint64_t sent_ns;
  uint32_t count;
  SentBody entries[];
};

void baselines_free(Baselines *baselines) {
  while (baselines->in_flight.first != NULL) {
    free(queue_pop(&baselines->in_flight));
  }
  free(baselines->bodies);
  free(baselines->recheck_countdowns);
  hash_map_free(&baselines->handles);
}

uint32_t baselines_add_body(Baselines *baselines, uint64_t id, uint64_t tick) {
  uint32_t handle = baselines->first_free;
  while (handle < baselines->handle_end && baselines->bodies[handle].status != VIEW_STATUS_FREE) {
    handle++;
  }
  if (handle == baselines->capacity) {
    baselines->capacity += baselines->capacity / 4 + 16;
    baselines->bodies =
        memory_resize(baselines->bodies, baselines->capacity, sizeof *baselines->bodies);
    baselines->recheck_countdowns =
        memory_resize(baselines->recheck_countdowns, baselines->capacity, 1);
  }
  baselines->handle_end += handle == baselines->handle_end;
  baselines->first_free = handle + 1;
  baselines->bodies[handle] = (BodyBaseline){.id = id,
                                             .status = VIEW_STATUS_IN_VIEW,
                                             .sent_tick = tick,
                                             .first_sequence = baselines->sequence + 1};
  hash_map_put(&baselines->handles, id, handle);
  return handle;
}

static void free_handle(Baselines *baselines, uint32_t handle) {
  hash_map_remove(&baselines->handles, baselines->bodies[handle].id);
  baselines->bodies[handle].status = VIEW_STATUS_FREE;
  baselines->first_free = handle < baselines->first_free ? handle : baselines->first_free;
}

void baselines_remove_body(Baselines *baselines, uint32_t handle, ViewStatus status) {
  BodyBaseline *body = &baselines->bodies[handle];
  body->status = (uint8_t)status;
  body->digest = 0;
  body->first_sequence = baselines->sequence + 1;
  if (body->sent_sequence == 0) {
    free_handle(baselines, handle);
  }
}

// A paused world can change within one tick, and a client tells its states apart by their ticks.
static bool repeats_tick(const BodyBaseline *body, uint64_t tick) {
  return body->sent_sequence != 0 && body->sent_tick == tick;
}

bool baselines_has_baseline(const Baselines *baselines, const BodyBaseline *body, uint64_t tick) {
  return body->has_baseline && tick - body->baseline_tick < max_baseline_age_ticks &&
         (baselines->is_lossless || !repeats_tick(body, tick));
}

static void retire_oldest_packet(Baselines *baselines, bool arrived) {
  SentPacket *packet = queue_pop(&baselines->in_flight);
  for (const SentBody *entry = packet->entries; entry < packet->entries + packet->count; entry++) {
    BodyBaseline *body = &baselines->bodies[entry->handle];
    if (body->status == VIEW_STATUS_FREE || packet->sequence < body->first_sequence) {
      continue;
    }
    if (!arrived && body->sent_sequence == packet->sequence) {
      body->digest = 0;
      baselines->has_losses = true;
    } else if (arrived && body->status != VIEW_STATUS_IN_VIEW) {
      free_handle(baselines, entry->handle);
    } else if (arrived) {
      body->baseline = entry->state;
      body->baseline_tick = packet->tick;
      body->baseline_send_count = entry->send_count;
      body->has_baseline = (uint16_t)(body->send_count - entry->send_count) < BASELINE_HISTORY;
    }
  }
  free(packet);
}

static const SentPacket *oldest_packet(const Baselines *baselines) {
  return (const SentPacket *)baselines->in_flight.first;
}

void baselines_begin_packet(Baselines *baselines, uint64_t tick, uint32_t count, uint64_t now_ns) {
  SentPacket *packet = memory_resize(NULL, 1, sizeof *packet + count * sizeof *packet->entries);
  *packet = (SentPacket){.sequence = ++baselines->sequence, .tick = tick, .sent_ns = now_ns};
  queue_push(&baselines->in_flight, &packet->link);
}

static BodyBaseline *record_sent_body(Baselines *baselines, SentBody entry, uint64_t digest) {
  SentPacket *packet = (SentPacket *)baselines->in_flight.last;
  BodyBaseline *body = &baselines->bodies[entry.handle];
  if (repeats_tick(body, packet->tick)) {
    body->first_sequence = packet->sequence;
    body->has_baseline = false;
  }
  entry.send_count = ++body->send_count;
  packet->entries[packet->count++] = entry;
  body->has_baseline = body->has_baseline &&
                       (uint16_t)(body->send_count - body->baseline_send_count) < BASELINE_HISTORY;
  body->digest = digest;
  body->sent_sequence = packet->sequence;
  body->sent_tick = packet->tick;
  return body;
}

void baselines_record_state(Baselines *baselines, uint32_t handle, const QuantizedState *state,
                            uint64_t digest) {
  BodyBaseline *body =
      record_sent_body(baselines, (SentBody){.handle = handle, .state = *state}, digest);
  memcpy(body->sent_velocities, state->velocities, sizeof state->velocities);
}

void baselines_record_departure(Baselines *baselines, uint32_t handle) {
  record_sent_body(baselines, (SentBody){.handle = handle}, 1);
}

void baselines_end_packet(Baselines *baselines) {
  uint64_t now_ns = ((const SentPacket *)baselines->in_flight.last)->sent_ns;
  while (now_ns - oldest_packet(baselines)->sent_ns > packet_timeout_ns) {
    retire_oldest_packet(baselines, false);
  }
  if (baselines->is_lossless) {
    retire_oldest_packet(baselines, true);
  }
}

bool baselines_acknowledge(Baselines *baselines, uint64_t sequence, uint32_t missing) {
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
