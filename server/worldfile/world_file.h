// Loads a YAML world file by making the requests that a client would make, so that both pass
// through the same validation. Use it before the simulation thread starts.
#ifndef JOUNCE_SERVER_WORLDFILE_WORLD_FILE_H
#define JOUNCE_SERVER_WORLDFILE_WORLD_FILE_H

#include "server/state/server_state.h"

// A NULL path creates one empty world named "default". A failure's message starts with "path:line:
// key: ", and the worlds created before the failure remain.
//
// If the server has a checkpointer, its state is restored first, and the file's entries for
// restored worlds are skipped.
bool world_file_load(ServerState *server, const char *path, Status *status);

#endif
