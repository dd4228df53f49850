// One subscription's copy of a world: the latest states of each body, and how snapshots change
// them.
#ifndef JOUNCE_CLIENTS_C_CORE_REPLICATION_MIRROR_H
#define JOUNCE_CLIENTS_C_CORE_REPLICATION_MIRROR_H

#include "clients/c/core/replication/mirror_state.h"
#include "common/base/array.h"
#include "common/base/hash_map.h"
#include "common/base/status.h"
#include "common/wire/schema.h"

#define MIRROR_MAX_STATES 32

typedef struct MirrorBody {
  uint64_t id;
  uint64_t tick; // of its newest state
  uint32_t handle;
  uint32_t look;
  uint32_t newest;
  uint32_t state_count;
  uint32_t baseline_back; // how many states back the last update's baseline was
  MirrorState *states;    // a ring, with each in one cache line
  void *memory;           // the allocation that holds `states`
} MirrorBody;

typedef struct MirrorChange {
  uint32_t kind; // one of the JOUNCE_EVENT_BODY kinds
  uint32_t look;
  uint64_t body;
} MirrorChange;

typedef uint32_t MirrorHeadRow[HEAD_COLUMNS];
typedef uint32_t MirrorResidualRow[STATE_COLUMNS];
typedef uint32_t MirrorWheelRow[WHEEL_COLUMNS];

// A body that has rows in a snapshot's block of wheels.
typedef struct MirrorVehicle {
  uint32_t handle;
  uint32_t wheel_count;
} MirrorVehicle;

// A zeroed mirror is empty, and must be initialized before it takes a snapshot.
typedef struct WorldMirror {
  SnapshotScale scale;
  uint32_t ring_size; // a power of two
  uint32_t max_bodies;
  uint64_t sequence; // of the newest message applied
  uint32_t missing;  // as in an Ack
  uint64_t tick;
  uint8_t gap; // as in MirrorState
  ARRAY(MirrorBody) bodies;
  HashMap by_handle; // indices into `bodies`, by the handle plus 1
  HashMap by_id;
  ARRAY(MirrorChange) changes; // the owner empties it
  BlockReader reader;

  // Scratch for the snapshot that is being applied.
  ARRAY(MirrorHeadRow) heads;
  ARRAY(MirrorResidualRow) residuals;
  ARRAY(MirrorWheelRow) wheels;
  ARRAY(uint8_t) boosts;
  ARRAY(MirrorBody *) updated;
  ARRAY(MirrorVehicle) vehicles;
} WorldMirror;

// The mirror keeps at least `history` states of each body, up to MIRROR_MAX_STATES.
void mirror_init(WorldMirror *mirror, SnapshotScale scale, uint32_t history, uint32_t max_bodies);
void mirror_deinit(WorldMirror *mirror);

static inline bool mirror_is_behind(const WorldMirror *mirror, const Pb(Snapshot) * snapshot) {
  return snapshot->sequence > mirror->sequence;
}

// Skips a message that is not the newest. After a failure the mirror is safe to read, but wrong.
bool mirror_apply(WorldMirror *mirror, const Pb(Snapshot) * snapshot, Status *status);

static inline uint32_t mirror_count(const WorldMirror *mirror) {
  return (uint32_t)mirror->bodies.count;
}

static inline MirrorBody *mirror_body(const WorldMirror *mirror, uint32_t index) {
  return mirror->bodies.items + index;
}

// Returns NULL if the body is not in view.
const MirrorBody *mirror_find(const WorldMirror *mirror, uint64_t id);

// `back` is below the body's count of states, and 0 is the newest.
static inline MirrorState *mirror_state(const WorldMirror *mirror, const MirrorBody *body,
                                        uint32_t back) {
  return &body->states[(body->newest - back) & (mirror->ring_size - 1)];
}

#endif
