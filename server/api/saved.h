// What the parts of a checkpoint share. Each saved_*.c writes some kinds of entry from a capture,
// and restores them into a host. A restorer checks all that it takes, and names the field at fault.
#ifndef JOUNCE_API_SAVED_H
#define JOUNCE_API_SAVED_H

#include "api/capture.h"
#include "api/replayer.h"
#include "api/saved_numbers.h"

// Metres. Past the bounds of any world, as an anchor may be.
#define SAVED_REACH 4e6f
// Far from where a count of ticks or events would wrap.
#define SAVED_MOST_COUNT 0x1p62

typedef struct Saver {
  Sink *sink;
  const Capture *capture;
  Vault *vault;
  uint32_t only_world; // for a recording, which has its assets already; otherwise 0
  Table letter_places; // of those that have been written, by address
  Table mesh_places;   // in the capture, by their first word plus 1
  Table terrains;      // that have been written, by address

  // Of the world at hand.
  const CapturedWorld *taken;
  const World *world;
  Bytes props;       // the solids of those that have been written
  Table prop_places; // by digest
} Saver;

static inline bool saver_wants(const Saver *saver, uint32_t world) {
  return saver->only_world == 0 || saver->only_world == world;
}

// The last ids and numbers that a world had given out. Its own follow its entries until those end.
typedef struct Counts {
  uint32_t field;
  uint32_t trigger;
  uint32_t joint;
  uint32_t scene_version;
  uint64_t batch;
} Counts;

typedef struct Restorer {
  Host *host;
  Session session;
  Replayer *replayer;
  Bytes letters;   // pointers, held until the end,
  Bytes colliders; // as are these
  uint32_t last_world_id;

  World *world; // the one at hand, or NULL
  Counts counts;
  Bytes props; // a BodyDef each
  uint32_t next_index;
} Restorer;

#define SAVE(saver, KIND, content) sink_add((saver)->sink, PB(SAVED__KIND_##KIND), &(content)->base)

// ---- save.c and restore.c

// Unless it has been already.
void save_terrain(Saver *saver, const Asset *asset);
// Makes a request of one kind, as logic would.
bool restore_by_request(Restorer *restorer, Pb(Request__KindCase) kind, ProtobufCMessage *content,
                        Status *status);
// Puts a mesh or level on the device, and holds it until the end.
Collider *restore_collider(Restorer *restorer, const char *id, Status *status);
// Refuses an id that is not above the one before, or that the world had not given out.
bool restore_check_id(uint32_t id, uint32_t before, uint32_t last, Status *status);

// ---- saved_worlds.c

// With all that belongs to it.
void save_world(Saver *saver);
bool restore_world(Restorer *restorer, const Pb(SavedWorld) * saved, Status *status);
// After the last entry of the world at hand, if there is one.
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

// Writes what a prop is made of, if it is the first such of its world. Returns its number.
uint32_t save_prop(Saver *saver, const Solid *solid);
bool restore_prop(Restorer *restorer, const Pb(SavedProp) * saved, Status *status);

// ---- saved_bodies.c

void save_bodies(Saver *saver);
bool restore_body(Restorer *restorer, const Pb(SavedBody) * saved, Status *status);

// ---- saved_joints.c

// Steps through the places of the world's joints, oldest first, from NO_JOINT to NO_JOINT.
#define NO_JOINT UINT32_MAX
uint32_t save_next_joint(const Saver *saver, uint32_t place);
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
