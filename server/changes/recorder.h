// Starts, ends and resumes the recordings. A recording is a file with one world's creation, or its
// state at some tick, followed by that world's records from the change log. Simulation thread only.
// For a world that is not recorded, each function does nothing.
#ifndef JOUNCE_SERVER_CHANGES_RECORDER_H
#define JOUNCE_SERVER_CHANGES_RECORDER_H

#include "server/state/server_state.h"

bool recorder_start(ServerState *server, const char *folder, Status *status);
// Finishes every file, and waits for the disk.
void recorder_deinit(ServerState *server);

// Refuses a request to record if there is no folder.
bool recorder_check(const ServerState *server, bool wants_record, Status *status);
// Call for a world that a request has just created. The change log adds the name after that
// request.
void recorder_begin(ServerState *server, const World *world);
// Requests a recording of an existing world. It starts with the next capture.
void recorder_request(ServerState *server, const World *world);
void recorder_end(ServerState *server, const World *world);

// Call after each tick. Adds the hashes that are due, and passes records to the writer.
void recorder_update(ServerState *server);
// Queues a sync of all records so far, since a checkpoint is about to replace the log.
void recorder_sync(ServerState *server);

// ---- For the checkpointer, in this order

// Appends the state of the world with that id to `state`.
typedef void StateEncoder(const void *user, uint32_t world, Bytes *state);

// Call just before a capture. Starts the requested recordings.
void recorder_begin_capture(ServerState *server);
// Encodes their states, on any thread, once the CheckpointStaging has been fetched.
void recorder_save_states(const Recorder *recorder, StateEncoder *encode, const void *user);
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
