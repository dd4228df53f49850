// The baselines of one client: the last acknowledged state of each body in its view, and the
// packets that are in flight.
//
// No packet is ever sent again. When one is lost its bodies count as changed, and are sent with the
// state that they have by then.
#ifndef JOUNCE_SERVER_REPLICATION_BASELINES_H
#define JOUNCE_SERVER_REPLICATION_BASELINES_H

#include "common/base/hash_map.h"
#include "platform/mailbox.h"
#include "server/sim/frame.h"

// How many states of each body a client keeps if its messages can be lost.
#define BASELINE_HISTORY 32

typedef enum ViewStatus {
  VIEW_STATUS_FREE,
  VIEW_STATUS_IN_VIEW,
  VIEW_STATUS_LEFT,
  VIEW_STATUS_REMOVED
} ViewStatus;

typedef struct BodyBaseline {
  uint64_t digest;    // hash of the state last sent; 0 if that was lost, or none was sent
  uint64_t sent_tick; // before the first send, the tick at which it entered the view
  uint32_t sent_velocities[3];
  uint8_t status;
  bool has_baseline;
  uint16_t send_count;          // modulo 2^16
  uint16_t baseline_send_count; // `send_count` when the baseline was sent
  uint32_t look;
  uint64_t id;
  uint64_t sent_sequence;  // of the last packet with this body; 0 if there has been none
  uint64_t first_sequence; // acknowledgements of earlier packets do not apply to this body
  uint64_t baseline_tick;
  QuantizedState baseline;
} BodyBaseline;

typedef struct SentPacket SentPacket;

// To initialize one, zero it and set `is_lossless`.
typedef struct Baselines {
  bool is_lossless;            // every message arrives, in order
  BodyBaseline *bodies;        // by handle
  uint8_t *recheck_countdowns; // by handle: updates until a body that no scan finds is checked
  uint32_t handle_end;
  uint32_t capacity;
  uint32_t first_free; // no handle below this is free
  HashMap handles;     // by id
  uint64_t sequence;   // of the last message
  uint64_t acked;
  bool has_losses; // set when a packet is lost; the owner clears it
  Queue in_flight;
} Baselines;

void baselines_free(Baselines *baselines);

// Returns the handle of a body that has come into view.
uint32_t baselines_add_body(Baselines *baselines, uint64_t id, uint64_t tick);
// Starts a body's departure. A body that was never sent frees its handle at once.
void baselines_remove_body(Baselines *baselines, uint32_t handle, ViewStatus status);

// A body whose look has changed loses its baseline, so that it is sent as an arrival again.
static inline void baselines_set_look(Baselines *baselines, uint32_t handle, uint32_t look) {
  BodyBaseline *body = &baselines->bodies[handle];
  if (body->look != look) {
    body->look = look;
    body->digest = 0;
    body->has_baseline = false;
    body->first_sequence = baselines->sequence + 1;
  }
}

// Whether a body's state at `tick` may be delta coded against its baseline.
bool baselines_has_baseline(const Baselines *baselines, const BodyBaseline *body, uint64_t tick);

// Starts the next packet, which has `count` states and departures in all. Record each of them, and
// then call baselines_end_packet.
void baselines_begin_packet(Baselines *baselines, uint64_t tick, uint32_t count, uint64_t now_ns);
void baselines_record_state(Baselines *baselines, uint32_t handle, const QuantizedState *state,
                            uint64_t digest);
void baselines_record_departure(Baselines *baselines, uint32_t handle);
void baselines_end_packet(Baselines *baselines);

// Applies an Ack. Returns false if it is stale, or names a packet that has not been sent.
bool baselines_acknowledge(Baselines *baselines, uint64_t sequence, uint32_t missing);

#endif
