// One slot of the readback ring: the packed bodies of some worlds, with each world's tick. Any
// thread may read a frame that it holds.
#ifndef JOUNCE_SIM_FRAME_H
#define JOUNCE_SIM_FRAME_H

#include <stdatomic.h>

#include "common/base/memory.h"
#include "shaders/physics/controllers/controller.h"

typedef struct FrameWorld {
  uint32_t world; // The world's id, or 0 if the frame does not have this world.
  bool paused;
  uint64_t tick;
  uint64_t version; // Changes whenever the packed bodies may have.
  uint32_t body_count;
  uint32_t scene_version;
  uint32_t packed_count; // The packed bodies are in rising order of index, and include empty slots.
  const PackedBody *packed_bodies;
} FrameWorld;

// A vehicle's full state, for the client that drives it.
typedef struct DrivenBodyState {
  void *driver;
  uint64_t input_tick;
  uint32_t world;
  uint64_t body;
  uint32_t controller;
  uint32_t wheel_count;
  float mass;
  bool is_frozen;
  uint32_t locks; // its BODY_FLAG_LOCKS
  uint32_t look;
  uint32_t teleports;
  uint32_t filter_bits;
  VehicleState state;
} DrivenBodyState;

typedef struct Frame {
  atomic_bool held;
  uint32_t ring_slot;
  uint32_t world_count;
  FrameWorld *worlds; // By world index.
  Bytes driven_bodies;
  // The caller of sim_tick sets the members below.
  uint64_t due_ns; // When the tick was meant to start.
  bool is_real_time;
  Bytes visibilities; // A PlayerVisibility for each player; see
                      // server/replication/player_visibility.h.
  Bytes owned_in_fog; // The visibilities point into this.
} Frame;

static inline void frame_release(Frame *frame) { atomic_store(&frame->held, false); }

static inline uint64_t packed_body_id(const PackedBody *body) {
  return (uint64_t)body->id_high << 32U | body->id_low;
}

static inline uint32_t id_index(uint64_t id) {
  return (uint32_t)(id & ((1U << ID_INDEX_BITS) - 1));
}

static inline bool packed_body_is_empty(const PackedBody *body) {
  return packed_body_id(body) >> ID_INDEX_BITS == 0;
}

static inline uint32_t packed_body_wheel_count(const PackedBody *body) { return body->size & 0xfU; }

static inline uint32_t packed_body_reach(const PackedBody *body) { return body->size >> 4U; }

// NULL if the body is not there.
const PackedBody *frame_world_find_body(const FrameWorld *world, uint64_t id);

#endif
