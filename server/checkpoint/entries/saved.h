// Declarations shared by the code for checkpoint entries. Each saved_*.c saves some kinds of entry
// from a capture, and restores them into a server. Each restore function validates all its input,
// and names the field at fault.
#ifndef JOUNCE_SERVER_CHECKPOINT_ENTRIES_SAVED_H
#define JOUNCE_SERVER_CHECKPOINT_ENTRIES_SAVED_H

#include "server/checkpoint/capture.h"
#include "server/checkpoint/entries/saved_numbers.h"
#include "server/replay/replayer.h"

// The limit on a coordinate. It exceeds any world's bounds, as a joint's anchor may.
#define SAVED_MAX_METRES 4e6f
// Far from where a count of ticks or events would wrap.
#define SAVED_MAX_COUNT 0x1p62

typedef struct Saver {
  CheckpointWriter *writer;
  const Capture *capture;
  CheckpointStaging *staging;
  uint32_t only_world; // a recording's world, whose assets are already in the file; otherwise 0
  HashMap relay_message_indices; // of the messages written so far, by address
  HashMap mesh_indices;          // index in the capture, by the mesh's first word plus 1
  HashMap terrains;              // the terrains written so far, by address

  // The members below are for the world being saved.
  const CapturedWorld *captured;
  const World *world;
  Bytes props;          // the distinct BodyProperties written so far
  HashMap prop_indices; // index in `props`, by digest
} Saver;

static inline bool saver_wants(const Saver *saver, uint32_t world) {
  return saver->only_world == 0 || saver->only_world == world;
}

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

#define SAVE(saver, KIND, content)                                                                 \
  checkpoint_writer_add((saver)->writer, PB(SAVED__KIND_##KIND), &(content)->base)

// ---- server/checkpoint/save.c and server/checkpoint/restore.c

// Writes a terrain, unless it has been written already.
void save_terrain(Saver *saver, const Asset *asset);
// Serves a request of the given kind for the current world, as if logic had sent it.
bool restore_by_request(Restorer *restorer, Pb(Request__KindCase) kind, ProtobufCMessage *content,
                        Status *status);
// Uploads a mesh or level to the device, and holds it until the restore ends.
Collider *restore_collider(Restorer *restorer, const char *id, Status *status);
// Refuses an id that is not above `before`, or is above `last`.
bool restore_check_id(uint32_t id, uint32_t before, uint32_t last, Status *status);

// ---- saved_worlds.c

// Writes the current world with all its entries.
void save_world(Saver *saver);
bool restore_world(Restorer *restorer, const Pb(SavedWorld) * saved, Status *status);
// Call after the current world's last entry. Does nothing if there is no current world.
void restore_end_world(Restorer *restorer);
bool restore_model(Restorer *restorer, Pb(DefineVehicle) * saved, Status *status);
bool restore_batch(Restorer *restorer, const Pb(SavedBatch) * saved, Status *status);
bool restore_events(Restorer *restorer, const Pb(Events) * saved, Status *status);

// ---- saved_scenery.c

void save_scenery(Saver *saver);
bool restore_tile(Restorer *restorer, const Pb(SavedTile) * saved, Status *status);
bool restore_field(Restorer *restorer, const Pb(SavedField) * saved, Status *status);
bool restore_trigger(Restorer *restorer, const Pb(SavedTrigger) * saved, Status *status);

// ---- saved_props.c

// Writes a prop's shape and material, unless an equal one of its world has been written. Returns
// the SavedProp's number.
uint32_t save_prop(Saver *saver, const BodyProperties *properties);
bool restore_prop(Restorer *restorer, const Pb(SavedProp) * saved, Status *status);

// ---- saved_bodies.c

void save_bodies(Saver *saver);
bool restore_body(Restorer *restorer, const Pb(SavedBody) * saved, Status *status);

// ---- saved_joints.c

// Iterates over the world's joint indices, oldest first. It starts from and ends at NO_JOINT.
#define NO_JOINT UINT32_MAX
uint32_t save_next_joint(const Saver *saver, uint32_t joint_index);
void save_joints(Saver *saver);
bool restore_joint(Restorer *restorer, const Pb(SavedJoint) * saved, Status *status);

// ---- saved_players.c

void save_players(Saver *saver);
bool restore_player(Restorer *restorer, const Pb(ConfigurePlayer) * saved, Status *status);
bool restore_fog(Restorer *restorer, const Pb(SavedFog) * saved, Status *status);

// ---- saved_seats.c

void save_seats(Saver *saver);
bool restore_seat(Restorer *restorer, const Pb(SavedSeat) * saved, Status *status);
bool restore_message(Restorer *restorer, const Pb(Relayed) * saved, Status *status);

// ---- saved_caches.c

void save_caches(Saver *saver);
bool restore_cache(Restorer *restorer, const Pb(SavedCache) * saved, Status *status);

#endif
