// Replays one segment of the write-ahead log into a server that has all earlier state.
#ifndef JOUNCE_SERVER_REPLAY_LOG_REPLAY_H
#define JOUNCE_SERVER_REPLAY_LOG_REPLAY_H

#include "server/replay/replayer.h"

typedef struct ReplayedSegment {
  uint64_t records; // not counting the header
  uint64_t intact_bytes;
  uint64_t torn_bytes; // after the intact bytes
} ReplayedSegment;

// Loads the field functions in a segment's header, and reports whether it has a header. Call it for
// the newest segment before any world exists.
bool log_replay_load_functions(ServerState *server, const char *path, bool *has_header,
                               Status *status);

// The segment's sequence numbers must continue the server's change log, which they advance. Nothing
// in the file is trusted. A failure names the file and the byte, and leaves the server unfit to
// serve.
bool log_replay_segment(Replayer *replayer, const char *path, ReplayedSegment *segment,
                        Status *status);

#endif
