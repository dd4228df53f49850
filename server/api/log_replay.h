// Replays one segment of the write-ahead log into a host that has all that came before it.
#ifndef JOUNCE_API_LOG_REPLAY_H
#define JOUNCE_API_LOG_REPLAY_H

#include "api/replayer.h"

typedef struct ReplayedSegment {
  uint64_t records; // beyond its header
  uint64_t whole_bytes;
  uint64_t torn_bytes; // behind those
} ReplayedSegment;

// Loads the field functions that its header has, and says whether it has a header. That must be
// done for the newest segment before any world exists.
bool log_replay_load_functions(Host *host, const char *path, bool *has_header, Status *status);

// Its records must go on from the host's change log, which they advance. Nothing in the file is
// trusted, and a failure names the file and the byte. The host is then in no state to serve.
bool log_replay_segment(Replayer *replayer, const char *path, ReplayedSegment *segment,
                        Status *status);

#endif
