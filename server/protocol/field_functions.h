// The operator's field functions, the only GLSL that the daemon accepts from outside. They come
// from a world file, a checkpoint or a log.
#ifndef JOUNCE_SERVER_PROTOCOL_FIELD_FUNCTIONS_H
#define JOUNCE_SERVER_PROTOCOL_FIELD_FUNCTIONS_H

#include "common/wire/schema.h"
#include "server/sim/world.h"

#define MAX_FUNCTIONS 32

// A zeroed FieldFunctions is empty. It is constant once the server serves.
typedef struct FieldFunctions {
  char names[MAX_FUNCTIONS][MAX_NAME_BYTES + 1];
  Bytes sources[MAX_FUNCTIONS]; // each is followed by a NUL
  uint32_t count;
} FieldFunctions;

void field_functions_free(FieldFunctions *functions);

// Compiles the functions into the kernels, in addition to those already loaded. No world may exist
// yet.
bool field_functions_load(FieldFunctions *functions, Gpu *gpu, const Pb(WorldFile) * file,
                          Status *status);
// Fills two arrays of MAX_FUNCTIONS elements; `list` points into `entries`. Returns the count.
size_t field_functions_write(const FieldFunctions *functions, Pb(FunctionEntry) * entries,
                             Pb(FunctionEntry) * *list);
bool field_functions_find(const FieldFunctions *functions, const char *name, uint32_t *number,
                          Status *status);
// Whether there is a function with the entry's name and GLSL.
bool field_functions_has_source(const FieldFunctions *functions, const Pb(FunctionEntry) * entry);

// Loads the functions of a checkpoint or a log that are missing, and overwrites `entries`. A
// world file's function replaces a saved one of the same name.
bool field_functions_restore(FieldFunctions *functions, Gpu *gpu, Pb(FunctionEntry) * *entries,
                             size_t count, Status *status);

#endif
