// Keeps the recordings. Each is one world's share of the change log, in a file of its own, behind
// the world's creation or its state at that tick. All of it belongs to the simulation thread. For a
// world that is not recorded, each function does nothing.
#ifndef JOUNCE_API_RECORDER_H
#define JOUNCE_API_RECORDER_H

#include "api/recording_writer.h"

typedef struct Capture Capture;
typedef struct Recording Recording;

typedef struct Recorder {
  const char *folder;     // NULL for none
  bool is_dry;            // a world may ask to be recorded, and is not
  Recording **recordings; // by the place of the world
  uint32_t count;
  uint32_t asked_count;
  uint32_t next_place; // whose hash comes first
  Queue held;          // those whose records must wait, ended or not: for a state, or for recovery
  uint64_t kept_up_ns; // when the writer was last seen not to be behind
  RecordingWriter writer;
} Recorder;

// What a checkpoint keeps of one.
typedef struct RecordingMark {
  bool is_wanted;
  RecordingName file; // empty if it has yet to start
  uint64_t sequence;  // of its last record
} RecordingMark;

void recorder_init(Recorder *recorder, uint32_t max_worlds);
bool recorder_start(Host *host, const char *folder, Status *status);
// Finishes every file, and waits for the disk.
void recorder_deinit(Host *host);

// Refuses a request to record if there is no folder.
bool recorder_check(const Host *host, bool wants_record, Status *status);
// For a world that a request has just made, and then for when that request has been logged.
void recorder_begin(Host *host, const World *world);
void recorder_log_name(Host *host, const World *world);
// For a world with a past. Its recording starts with the next capture.
void recorder_ask(Host *host, const World *world);
void recorder_end(Host *host, const World *world);

bool recorder_has(const Host *host, const World *world);
// Whether it waits for its state.
bool recorder_is_starting(const Host *host, const World *world);
// The name of its file, or else "".
const char *recorder_file_name(const Host *host, const World *world);
RecordingMark recorder_mark(const Host *host, const World *world);
// Whether the disk is so far behind that requests to change the world must wait.
bool recorder_is_behind(const Host *host, const World *world);

// `record` is one whole record. `uses` are the assets that it names, or NULL.
void recorder_append(Host *host, const World *world, const Bytes *record, uint64_t sequence,
                     const Bytes *uses);
// After each tick: adds the hashes that are due, and passes records on to the writer.
void recorder_tend(Host *host);
// Has all so far put on the disk, since a checkpoint is about to take the place of the log.
void recorder_sync(Host *host);

// ---- For the keeper, in this order

// Just before a capture: starts those that were asked for.
void recorder_open_capture(Host *host);
// On any thread, once the vault has been fetched.
void recorder_save_states(const Recorder *recorder, const Capture *capture);
// `failure` is NULL if that has been done, and otherwise ends them.
void recorder_close_capture(Host *host, const char *failure);

// ---- For recovery. A file that is expected gets the records that are replayed, and is not touched
// until recorder_resume

// The file has the record numbered `sequence`. With no name, the recording had yet to start.
bool recorder_expect(Host *host, const World *world, const char *name, uint64_t sequence,
                     Status *status);
// The world's recording had ended here.
void recorder_expect_end(Host *host, const World *world);
void recorder_forget_expected(Host *host);
// `has_log` says that the checkpoint came with its log, and is no backup. Unless the replay
// `is_exact`, the worlds go on in new files.
void recorder_resume(Host *host, bool has_log, bool is_exact);

#endif
