// What the simulation thread keeps for one connection.
#ifndef JOUNCE_API_SESSION_H
#define JOUNCE_API_SESSION_H

#include "api/call.h"
#include "api/seats.h"
#include "sim/shape.h"
#include "stream/pilot.h"

#define SESSION_MAX_UPLOADS 16
#define SESSION_MAX_TERRAINS 256
#define SESSION_MAX_SHAPES 1024
#define LANE_KEY_BYTES 32

typedef struct LaneKeys {
  uint32_t id; // 0 if the connection has no lane
  uint8_t client[LANE_KEY_BYTES];
  uint8_t server[LANE_KEY_BYTES];
} LaneKeys;

typedef struct Watching {
  uint32_t world;
  uint32_t place;
  uint32_t number;
  uint32_t position_steps;
  bool is_lossless;
} Watching;

typedef struct Driven {
  Session *next; // in the server's list of driving sessions
  uint32_t world;
  uint32_t place;
  uint64_t body; // 0 for none
  uint64_t input_tick;
} Driven;

// A zeroed Session is a new one, once its input buffer is initialized.
struct Session {
  Link link; // in the queue of sessions that have calls to serve
  atomic_bool gone; // set by the I/O thread when the client leaves; ends a long request
  Call *current;
  Queue waiting;

  // The I/O thread also reads `grant` and `lane`, which do not change after the hello.
  Grant grant;
  LaneKeys lane; // filled in by the I/O thread before the hello
  bool greeted;
  bool is_ousted;
  bool has_followed; // whether it has ever followed a world's events
  Seat *seat; // NULL on a server with no key

  Bytes uploads[SESSION_MAX_UPLOADS];
  Terrain *terrains[SESSION_MAX_TERRAINS];
  Shape *shapes[SESSION_MAX_SHAPES];
  uint32_t last_job;
  uint32_t last_fetch;
  uint32_t last_subscription;
  Watching *watches;
  uint32_t watch_count;
  Driven driven;
  Pilot pilot; // any thread
};

#endif
