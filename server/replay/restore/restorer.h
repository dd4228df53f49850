// The state of one pass that restores a checkpoint's entries, and the steps that entries share.
#ifndef JOUNCE_SERVER_REPLAY_RESTORE_RESTORER_H
#define JOUNCE_SERVER_REPLAY_RESTORE_RESTORER_H

#include "server/checkpoint/saved_fields.h"
#include "server/replay/replayer.h"

// The last ids and numbers that a world had allocated. The world's own counters track its entries
// during a restore, and are set to these at the end.
typedef struct WorldCounters {
  uint32_t field;
  uint32_t trigger;
  uint32_t joint;
  uint32_t scene_version;
  uint64_t batch;
} WorldCounters;

typedef struct Restorer {
  ServerState *server;
  Session session;
  Replayer *replayer;
  Bytes relay_messages; // pointers, each with a reference until the restore ends
  Bytes colliders;      // pointers, each with a reference until the restore ends
  uint32_t last_world_id;

  World *world; // the world being restored, or NULL
  WorldCounters counters;
  Bytes props; // a BodyDef each
  uint32_t next_index;
} Restorer;

// Serves a request of the given kind for the current world, as if logic had sent it.
bool restore_by_request(Restorer *restorer, Pb(Request__KindCase) kind, ProtobufCMessage *content,
                        Status *status);
// Uploads a mesh or level to the device, and holds it until the restore ends.
Collider *restore_collider(Restorer *restorer, const char *id, Status *status);
// Refuses an id that is not above `before`, or is above `last`.
bool restore_check_id(uint32_t id, uint32_t before, uint32_t last, Status *status);

#endif
