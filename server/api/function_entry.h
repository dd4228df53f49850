// Loads a world file's field functions, the only GLSL that the daemon accepts from outside.
#ifndef JOUNCE_API_FUNCTION_ENTRY_H
#define JOUNCE_API_FUNCTION_ENTRY_H

#include "api/host.h"

// Compiles the functions into the kernels, in addition to those already loaded. No world may exist
// yet.
bool function_entries_load(Host *host, const Pb(WorldFile) * file, Status *status);
// Fills two arrays of MAX_FUNCTIONS elements; `list` points into `functions`. Returns the count.
size_t function_entries_write(const Host *host, Pb(FunctionEntry) * functions,
                              Pb(FunctionEntry) * *list);
bool function_find(const Host *host, const char *name, uint32_t *number, Status *status);
// Whether the server has a function with the entry's name and GLSL.
bool function_has_source(const Host *host, const Pb(FunctionEntry) * entry);

// Loads the functions of a checkpoint or a log that the server lacks, and overwrites `entries`. A
// world file's function replaces a saved one of the same name.
bool function_entries_restore(Host *host, Pb(FunctionEntry) * *entries, size_t count,
                              Status *status);

#endif
