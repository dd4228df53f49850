// Reads a recording or a segment of the log, record by record.
#ifndef JOUNCE_API_PLAYBACK_H
#define JOUNCE_API_PLAYBACK_H

#include "api/arena.h"
#include "api/record.h"

typedef enum PlaybackKind { PLAYBACK_RECORDING, PLAYBACK_LOG } PlaybackKind;

typedef struct Playback {
  const char *path;
  PlaybackKind kind;
  uint8_t *start; // the memory-mapped file
  size_t size;
  const uint8_t *last; // the last record read, starting at its length prefix
  const uint8_t *next;
  const uint8_t *end; // of the intact records
  bool is_cut_short; // a recording lacks its `end`, or a segment has a torn tail
  Arena arena;
} Playback;

// Verifies the whole file, so that a damaged one is refused before any work is done. Close the
// reader after a failure too.
bool playback_open(Playback *reader, const char *path, PlaybackKind kind, Status *status);
void playback_close(Playback *reader);

// Sets `*record`, which is valid until the next call, or NULL at the end of the file.
bool playback_read(Playback *reader, Pb(Record) * *record, Status *status);

// Fails with a message that the file is damaged, and how. Returns false.
bool playback_fail(const Playback *reader, const char *fault, Status *status);

#endif
