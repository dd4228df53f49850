// The recordings in progress, and the records that they buffer. server/changes/recorder.h starts
// and ends them. Simulation thread only. For a world that is not recorded, each function does
// nothing.
#ifndef JOUNCE_SERVER_STATE_RECORDINGS_H
#define JOUNCE_SERVER_STATE_RECORDINGS_H

#include "server/log/recording_writer.h"

// With this backlog for the disk, requests wait.
#define RECORDER_BEHIND_BYTES (64U << 20U)

typedef enum RecordingStage {
  RECORDING_STAGE_REQUESTED, // has no file yet, and takes no records
  RECORDING_STAGE_CAPTURED,  // held until its world's state has been encoded
  RECORDING_STAGE_EXPECTED,  // held until recovery has succeeded
  RECORDING_STAGE_OPEN,
} RecordingStage;

typedef struct Recording {
  QueueLink link; // in Recorder.held
  RecordingStage stage;
  uint32_t world;
  uint32_t world_index;
  bool has_ended; // still held, but detached from its world
  RecordingName name;
  RecordingFile *file;
  RecordBuffer buffer;
  RecordBuffer state; // filled by the checkpointer's writer thread
  AssetSet assets;    // the assets that the file has
  uint64_t sequence;  // of the last record
  ResumePoint point;
  uint64_t handed_over_ns;
  uint64_t hash_tick; // when the next hash is due
} Recording;

typedef struct Recorder {
  const char *folder;     // NULL for none
  bool is_dry_run;        // requests to record are accepted, and no file is made
  Recording **recordings; // by world index
  uint32_t count;
  uint32_t requested_count;
  uint32_t next_world_index; // the world that is hashed first after the next tick
  Queue held;                // recordings, ended or not, that wait for their state or for recovery
  uint64_t kept_up_ns;       // when the writer's backlog was last seen within its limit
  RecordingWriter writer;
} Recorder;

// What a checkpoint stores about a recording.
typedef struct RecordingPosition {
  bool is_wanted;
  RecordingName file; // empty if the recording has yet to start
  uint64_t sequence;  // of the recording's last record
} RecordingPosition;

void recorder_init(Recorder *recorder, uint32_t max_worlds);

// Returns NULL if the world has no recording, not even a requested one.
Recording *recorder_find(const Recorder *recorder, const World *world);
bool recorder_has(const Recorder *recorder, const World *world);
// Whether the world's recording is waiting for its initial state.
bool recorder_is_starting(const Recorder *recorder, const World *world);
// The file name of the world's recording, or "".
const char *recorder_file_name(const Recorder *recorder, const World *world);
RecordingPosition recorder_position(const Recorder *recorder, const World *world);
// Whether the disk is so far behind that requests to change the world must wait.
bool recorder_is_behind(const Recorder *recorder, const World *world);

// `record` is one packed record. `uses` lists the assets that it names, or is NULL.
void recorder_append(Recorder *recorder, const World *world, const Bytes *record, uint64_t sequence,
                     const Bytes *uses);
// Passes an open recording's buffered records to the writer.
void recorder_hand_over(Recorder *recorder, Recording *recording);

#endif
