// A host as it was between two ticks, for another thread to write at its leisure. The device's part
// is in the vault. What never changes is held, and the rest is copied.
#ifndef JOUNCE_API_CAPTURE_H
#define JOUNCE_API_CAPTURE_H

#include "api/host.h"
#include "sim/field.h"
#include "sim/joint.h"
#include "sim/trigger.h"

typedef struct CapturedMesh {
  Asset *asset;
  uint32_t first_word; // in the shape pool, by which a solid names it
  double voxel_size;
} CapturedMesh;

typedef struct CapturedBatch {
  uint64_t number;
  Asset *request;
} CapturedBatch;

typedef struct CapturedWorld {
  // Of its pointers only these lead to copies: pages, entries, models, edits.tiles, fields and
  // triggers.
  World world;
  WorldRecord record;
  Asset *terrain;
  RecordingMark recording;
  uint32_t *wheel_counts; // by model
  Trigger *triggers;
  int32_t *viewers;
  Roster roster; // of its pointers only players, rules and hides lead to copies
  CapturedBatch *batches;
  uint32_t batch_count;
  uint64_t last_batch;
  FormerId journals[1 + JOURNAL_FORMER_IDS]; // its own id first
  uint64_t first_event;
  Range excerpts; // newest first
} CapturedWorld;

typedef struct Capture {
  const Host
      *host; // only for what stays as it is while the host serves: its settings and functions
  double unix_seconds;
  uint64_t log_id;
  uint64_t sequence; // of the last record
  uint64_t last_seat;
  uint32_t last_world_id;
  CapturedWorld *worlds;
  uint32_t world_count;
  Bytes meshes;
  Bytes seats; // newest first. Of their pointers only `holdings` and `letters` are of use
  Table used_tokens;
  Table driven_slots; // plus 1: the vehicles that a connection drives by inputs
  Bytes joints;       // the simulation's entries
  Bytes pages;        // each world's, and then its entries

  Arena arena;  // has the other copies
  Bytes assets; // these two are what it holds, with the seats' letters
  Bytes excerpts;
} Capture;

// Makes room for the large copies, so that no tick waits for fresh memory.
void capture_init(Capture *capture, const Sim *sim);
void capture_deinit(Capture *capture);

// It must be clear, and the vault open. Unless it `is_thorough`, it bounds the events
// that it keeps, for the sake of the tick. It fails if the device is lost or has no memory for the
// copy.
bool capture_take(Capture *capture, Host *host, bool is_thorough, Status *status);
// From any thread.
void capture_clear(Capture *capture);

#endif
