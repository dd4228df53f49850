// The baselines of one client: the last acknowledged state of each body in its view, and the
// packets that are in flight.
//
// No packet is ever sent again. When one is lost its bodies count as changed, and are sent with the
// state that they have by then.
#ifndef JOUNCE_STREAM_LEDGER_H
#define JOUNCE_STREAM_LEDGER_H

#include "base/queue.h"
#include "base/table.h"
#include "sim/frame.h"

// How many states of each body a client keeps if its messages can be lost.
#define LEDGER_HISTORY 32

typedef enum Presence { PRESENCE_FREE, PRESENCE_IN_VIEW, PRESENCE_LEFT, PRESENCE_REMOVED } Presence;

typedef struct Known {
  uint64_t digest; // hash of the state last sent; 0 if that was lost, or none was sent
  uint64_t sent_tick; // before the first send, the tick at which it entered the view
  uint32_t sent_velocities[3];
  uint8_t presence;
  bool has_base;
  uint16_t sends; // modulo 2^16
  uint16_t base_sends; // `send_count` when the baseline was sent
  uint32_t look;
  uint64_t id;
  uint64_t sent_sequence; // of the last packet with this body; 0 if there has been none
  uint64_t first_sequence; // acknowledgements of earlier packets do not apply to this body
  uint64_t base_tick;
  Bearing base;
} Known;

typedef struct Flight Flight;

// To initialize one, zero it and set `is_lossless`.
typedef struct Ledger {
  bool is_lossless; // every message arrives, in order
  Known *known;     // by handle
  uint8_t *leases; // by handle: updates until a body that no scan finds is checked
  uint32_t handle_end;
  uint32_t room;
  uint32_t first_free; // no handle below this is free
  Table handles;       // by id
  uint64_t sequence;   // of the last message
  uint64_t acked;
  bool has_losses; // set when a packet is lost; the owner clears it
  Queue flights;
} Ledger;

void ledger_free(Ledger *baselines);

// Returns the handle of a body that has come into view.
uint32_t ledger_admit(Ledger *baselines, uint64_t id, uint64_t tick);
// Starts a body's departure. A body that was never sent frees its handle at once.
void ledger_dismiss(Ledger *baselines, uint32_t handle, Presence status);

// A body whose look has changed loses its baseline, so that it is sent as an arrival again.
static inline void ledger_see_look(Ledger *baselines, uint32_t handle, uint32_t look) {
  Known *body = &baselines->known[handle];
  if (body->look != look) {
    body->look = look;
    body->digest = 0;
    body->has_base = false;
    body->first_sequence = baselines->sequence + 1;
  }
}

// Whether a body's state at `tick` may be delta coded against its baseline.
bool ledger_has_base(const Ledger *baselines, const Known *body, uint64_t tick);

// Starts the next packet, which has `count` states and departures in all. Record each of them, and
// then call baselines_end_packet.
void ledger_begin(Ledger *baselines, uint64_t tick, uint32_t count, uint64_t now_ns);
void ledger_note_state(Ledger *baselines, uint32_t handle, const Bearing *state, uint64_t digest);
void ledger_note_departure(Ledger *baselines, uint32_t handle);
void ledger_finish(Ledger *baselines);

// Applies an Ack. Returns false if it is stale, or names a packet that has not been sent.
bool ledger_acknowledge(Ledger *baselines, uint64_t sequence, uint32_t missing);

#endif
