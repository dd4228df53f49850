// The names of the files in --record-dir.
#ifndef JOUNCE_SERVER_LOG_RECORDING_NAME_H
#define JOUNCE_SERVER_LOG_RECORDING_NAME_H

#include "common/base/status.h"

typedef struct RecordingName {
  char text[128];
} RecordingName;

// Makes a name from the world's name, the time and a random part.
RecordingName recording_name_make(const char *world_name);
// Accepts only a plain name with the right suffix, so a name cannot lead out of the folder.
bool recording_name_read(const char *text, RecordingName *name, Status *status);

#endif
