// A copy of the server's state between two ticks, which another thread can write while ticks go on.
// The device's part is in the CheckpointStaging. Immutable data is referenced, and the rest is
// copied.
#ifndef JOUNCE_SERVER_CHECKPOINT_CAPTURE_H
#define JOUNCE_SERVER_CHECKPOINT_CAPTURE_H

#include "server/sim/field.h"
#include "server/sim/joint.h"
#include "server/sim/trigger.h"
#include "server/state/server_state.h"

typedef struct CapturedMesh {
  Asset *asset;
  uint32_t first_word; // in the shape pool; BodyProperties names the mesh by this offset
  double voxel_size;
} CapturedMesh;

typedef struct CapturedBatch {
  uint64_t number;
  Asset *request;
} CapturedBatch;

typedef struct CapturedWorld {
  // A shallow copy. Only these pointers lead to copies, and may be followed: pages, records,
  // models, edits.tiles, fields and triggers.
  World world;
  WorldRecord record;
  Asset *terrain;
  RecordingPosition recording;
  uint32_t *wheel_counts; // by model
  Trigger *triggers;
  int32_t *viewers;
  Roster roster; // a shallow copy, in which only players, rules and hides may be followed
  CapturedBatch *batches;
  uint32_t batch_count;
  uint64_t last_batch;
  FormerJournalId journals[1 + JOURNAL_FORMER_IDS]; // the current journal's id is first
  uint64_t first_event;
  Range journal_slices; // a range of Capture.journal_slices, newest first
} CapturedWorld;

typedef struct Capture {
  const ServerState
      *server; // only for its settings and field functions, which are constant while it serves
  double unix_seconds;
  uint64_t log_id;
  uint64_t sequence; // of the last change log record
  uint64_t last_seat;
  uint32_t last_world_id;
  CapturedWorld *worlds;
  uint32_t world_count;
  Bytes meshes;
  Bytes seats; // newest first. Only the `owned_bodies` and `relay_history` pointers are valid
  HashMap used_tokens;
  HashMap driven_slots; // slot plus 1 of each vehicle that a connection drives by inputs
  Bytes joints;         // a JointEntry for each joint index
  Bytes pages;          // for each world, its pages and then its body records

  Arena arena; // holds all other copies
  // The capture holds references to these assets, to the journal slices below, and to the seats'
  // relay messages.
  Bytes assets;
  Bytes journal_slices;
} Capture;

// Preallocates and touches the large buffers, so that no tick waits for page faults.
void capture_init(Capture *capture, const Sim *sim);
void capture_deinit(Capture *capture);

// The capture must be clear, and the CheckpointStaging open. Unless `keeps_all_events` is set, only
// the latest events are kept, to bound the tick's time. Fails if the device is lost or has no
// memory for the copy.
bool capture_take(Capture *capture, ServerState *server, bool keeps_all_events, Status *status);
// May be called from any thread.
void capture_clear(Capture *capture);

#endif
