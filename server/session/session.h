// What the simulation thread keeps for one connection.
#ifndef JOUNCE_SERVER_SESSION_SESSION_H
#define JOUNCE_SERVER_SESSION_SESSION_H

#include "server/replication/input_buffer.h"
#include "server/session/call.h"
#include "server/session/seats.h"
#include "server/sim/assets/cooked_mesh.h"
#include "server/sim/assets/terrain.h"

#define SESSION_MAX_UPLOADS 16
#define SESSION_MAX_TERRAINS 256
#define SESSION_MAX_SHAPES 1024
#define LANE_KEY_BYTES 32

typedef struct LaneKeys {
  uint32_t id; // 0 if the connection has no lane
  uint8_t client[LANE_KEY_BYTES];
  uint8_t server[LANE_KEY_BYTES];
} LaneKeys;

typedef struct SessionSubscription {
  uint32_t world;
  uint32_t world_index;
  uint32_t number;
  uint32_t position_steps;
  bool is_lossless;
} SessionSubscription;

typedef struct DrivingState {
  Session *next; // in the server's list of driving sessions
  uint32_t world;
  uint32_t world_index;
  uint64_t body; // 0 for none
  uint64_t input_tick;
} DrivingState;

// A zeroed Session is a new one, once its input buffer is initialized.
struct Session {
  QueueLink link;              // in the queue of sessions that have calls to serve
  atomic_bool is_disconnected; // set by the I/O thread when the client leaves; ends a long request
  Call *current_call;
  Queue queued_calls;

  // The I/O thread also reads `grant` and `lane`, which do not change after the hello.
  Grant grant;
  LaneKeys lane; // filled in by the I/O thread before the hello
  bool is_greeted;
  bool has_lost_seat;
  bool has_followed_events; // whether it has ever followed a world's events
  Seat *seat;               // NULL on a server with no key

  Bytes uploads[SESSION_MAX_UPLOADS];
  Terrain *terrains[SESSION_MAX_TERRAINS];
  CookedMesh *shapes[SESSION_MAX_SHAPES];
  uint32_t last_job;
  uint32_t last_fetch;
  uint32_t last_subscription;
  SessionSubscription *subscriptions;
  uint32_t subscription_count;
  DrivingState driving;
  InputBuffer input_buffer; // any thread
};

#endif
