// A world file's field functions: the only GLSL that the daemon takes from outside.
#ifndef JOUNCE_API_FUNCTION_ENTRY_H
#define JOUNCE_API_FUNCTION_ENTRY_H

#include "api/host.h"

// Compiles them into the kernels, beside any that those have. No world may exist yet.
bool function_entries_load(Host *host, const Pb(WorldFile) * file, Status *status);
// Fills two arrays of MAX_FUNCTIONS, the second with pointers into the first. Returns the count.
size_t function_entries_write(const Host *host, Pb(FunctionEntry) * functions,
                              Pb(FunctionEntry) * *list);
bool function_find(const Host *host, const char *name, uint32_t *number, Status *status);
// Whether the host has one of that name, with that GLSL.
bool function_has_source(const Host *host, const Pb(FunctionEntry) * entry);

// Loads those of a checkpoint or a log that the host lacks, and writes over `entries`. The world
// file's take the place of any with the same name.
bool function_entries_restore(Host *host, Pb(FunctionEntry) * *entries, size_t count,
                              Status *status);

#endif
