// Manages the recordings. A recording is a file with one world's creation, or its state at some
// tick, followed by that world's records from the change log. Simulation thread only. For a world
// that is not recorded, each function does nothing.
#ifndef JOUNCE_SERVER_REPLAY_RECORDER_H
#define JOUNCE_SERVER_REPLAY_RECORDER_H

#include "server/replay/recording_writer.h"

typedef struct Capture Capture;
typedef struct Recording Recording;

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
bool recorder_start(ServerState *server, const char *folder, Status *status);
// Finishes every file, and waits for the disk.
void recorder_deinit(ServerState *server);

// Refuses a request to record if there is no folder.
bool recorder_check(const ServerState *server, bool wants_record, Status *status);
// Call recorder_begin for a world that a request has just created, and recorder_log_name once that
// request has been logged.
void recorder_begin(ServerState *server, const World *world);
void recorder_log_name(ServerState *server, const World *world);
// Requests a recording of an existing world. It starts with the next capture.
void recorder_request(ServerState *server, const World *world);
void recorder_end(ServerState *server, const World *world);

bool recorder_has(const ServerState *server, const World *world);
// Whether the world's recording is waiting for its initial state.
bool recorder_is_starting(const ServerState *server, const World *world);
// The file name of the world's recording, or "".
const char *recorder_file_name(const ServerState *server, const World *world);
RecordingPosition recorder_position(const ServerState *server, const World *world);
// Whether the disk is so far behind that requests to change the world must wait.
bool recorder_is_behind(const ServerState *server, const World *world);

// `record` is one packed record. `uses` lists the assets that it names, or is NULL.
void recorder_append(ServerState *server, const World *world, const Bytes *record,
                     uint64_t sequence, const Bytes *uses);
// Call after each tick. Adds the hashes that are due, and passes records to the writer.
void recorder_update(ServerState *server);
// Queues a sync of all records so far, since a checkpoint is about to replace the log.
void recorder_sync(ServerState *server);

// ---- For the checkpointer, in this order

// Call just before a capture. Starts the requested recordings.
void recorder_begin_capture(ServerState *server);
// Encodes their states, on any thread, once the CheckpointStaging has been fetched.
void recorder_save_states(const Recorder *recorder, const Capture *capture);
// `failure` is NULL if the states were encoded. Otherwise it is why the recordings end.
void recorder_end_capture(ServerState *server, const char *failure);

// ---- For recovery. An expected recording buffers the replayed records, and its file is not
// touched until recorder_resume

// The file must have the record numbered `sequence`. An empty `name` means that the recording had
// yet to start.
bool recorder_expect(ServerState *server, const World *world, const char *name, uint64_t sequence,
                     Status *status);
// Marks that the world's recording ended at this point of the log.
void recorder_expect_end(ServerState *server, const World *world);
void recorder_forget_expected(ServerState *server);
// `has_log` says that the checkpoint came with its log, and so is not a backup. Unless the replay
// `is_exact`, the worlds continue in new files.
void recorder_resume(ServerState *server, bool has_log, bool is_exact);

#endif
