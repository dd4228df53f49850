// The names of the files in --record-dir.
#ifndef JOUNCE_API_RECORDING_NAME_H
#define JOUNCE_API_RECORDING_NAME_H

#include "base/status.h"

typedef struct RecordingName {
  char text[128];
} RecordingName;

// After the world and the time, with a random part.
RecordingName recording_name_make(const char *world_name);
// Refuses any but a plain name with the right suffix, so it cannot lead out of the folder.
bool recording_name_read(const char *text, RecordingName *name, Status *status);

#endif
