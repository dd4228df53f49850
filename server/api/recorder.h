// Manages the recordings. A recording is a file with one world's creation, or its state at some
// tick, followed by that world's records from the change log. Simulation thread only. For a world
// that is not recorded, each function does nothing.
#ifndef JOUNCE_API_RECORDER_H
#define JOUNCE_API_RECORDER_H

#include "api/recording_writer.h"

typedef struct Capture Capture;
typedef struct Recording Recording;

typedef struct Recorder {
  const char *folder;     // NULL for none
  bool is_dry; // requests to record are accepted, and no file is made
  Recording **recordings; // by world index
  uint32_t count;
  uint32_t asked_count;
  uint32_t next_place; // the world that is hashed first after the next tick
  Queue held; // recordings, ended or not, that wait for their state or for recovery
  uint64_t kept_up_ns; // when the writer's backlog was last seen within its limit
  RecordingWriter writer;
} Recorder;

// What a checkpoint stores about a recording.
typedef struct RecordingMark {
  bool is_wanted;
  RecordingName file; // empty if the recording has yet to start
  uint64_t sequence; // of the recording's last record
} RecordingMark;

void recorder_init(Recorder *recorder, uint32_t max_worlds);
bool recorder_start(Host *host, const char *folder, Status *status);
// Finishes every file, and waits for the disk.
void recorder_deinit(Host *host);

// Refuses a request to record if there is no folder.
bool recorder_check(const Host *host, bool wants_record, Status *status);
// Call recorder_begin for a world that a request has just created, and recorder_log_name once that
// request has been logged.
void recorder_begin(Host *host, const World *world);
void recorder_log_name(Host *host, const World *world);
// Requests a recording of an existing world. It starts with the next capture.
void recorder_ask(Host *host, const World *world);
void recorder_end(Host *host, const World *world);

bool recorder_has(const Host *host, const World *world);
// Whether the world's recording is waiting for its initial state.
bool recorder_is_starting(const Host *host, const World *world);
// The file name of the world's recording, or "".
const char *recorder_file_name(const Host *host, const World *world);
RecordingMark recorder_mark(const Host *host, const World *world);
// Whether the disk is so far behind that requests to change the world must wait.
bool recorder_is_behind(const Host *host, const World *world);

// `record` is one packed record. `uses` lists the assets that it names, or is NULL.
void recorder_append(Host *host, const World *world, const Bytes *record, uint64_t sequence,
                     const Bytes *uses);
// Call after each tick. Adds the hashes that are due, and passes records to the writer.
void recorder_tend(Host *host);
// Queues a sync of all records so far, since a checkpoint is about to replace the log.
void recorder_sync(Host *host);

// ---- For the checkpointer, in this order

// Call just before a capture. Starts the requested recordings.
void recorder_open_capture(Host *host);
// Encodes their states, on any thread, once the CheckpointStaging has been fetched.
void recorder_save_states(const Recorder *recorder, const Capture *capture);
// `failure` is NULL if the states were encoded. Otherwise it is why the recordings end.
void recorder_close_capture(Host *host, const char *failure);

// ---- For recovery. An expected recording buffers the replayed records, and its file is not
// touched until recorder_resume

// The file must have the record numbered `sequence`. An empty `name` means that the recording had
// yet to start.
bool recorder_expect(Host *host, const World *world, const char *name, uint64_t sequence,
                     Status *status);
// Marks that the world's recording ended at this point of the log.
void recorder_expect_end(Host *host, const World *world);
void recorder_forget_expected(Host *host);
// `has_log` says that the checkpoint came with its log, and so is not a backup. Unless the replay
// `is_exact`, the worlds continue in new files.
void recorder_resume(Host *host, bool has_log, bool is_exact);

#endif
