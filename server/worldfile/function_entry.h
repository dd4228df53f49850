// Loads a world file's field functions, the only GLSL that the daemon accepts from outside.
#ifndef JOUNCE_SERVER_WORLDFILE_FUNCTION_ENTRY_H
#define JOUNCE_SERVER_WORLDFILE_FUNCTION_ENTRY_H

#include "server/session/server_state.h"

// Compiles the functions into the kernels, in addition to those already loaded. No world may exist
// yet.
bool function_entries_load(ServerState *server, const Pb(WorldFile) * file, Status *status);
// Fills two arrays of MAX_FUNCTIONS elements; `list` points into `functions`. Returns the count.
size_t function_entries_write(const ServerState *server, Pb(FunctionEntry) * functions,
                              Pb(FunctionEntry) * *list);
bool function_find(const ServerState *server, const char *name, uint32_t *number, Status *status);
// Whether the server has a function with the entry's name and GLSL.
bool function_has_source(const ServerState *server, const Pb(FunctionEntry) * entry);

// Loads the functions of a checkpoint or a log that the server lacks, and overwrites `entries`. A
// world file's function replaces a saved one of the same name.
bool function_entries_restore(ServerState *server, Pb(FunctionEntry) * *entries, size_t count,
                              Status *status);

#endif
