// Reads a recording or a segment of the log, record by record.
#ifndef JOUNCE_API_PLAYBACK_H
#define JOUNCE_API_PLAYBACK_H

#include "api/arena.h"
#include "api/record.h"

typedef enum PlaybackKind { PLAYBACK_RECORDING, PLAYBACK_LOG } PlaybackKind;

typedef struct Playback {
  const char *path;
  PlaybackKind kind;
  uint8_t *start; // the file, mapped
  size_t size;
  const uint8_t *last; // the record that was read last, from its length on
  const uint8_t *next;
  const uint8_t *end; // of the whole records
  bool is_cut_short;  // a recording lacks its `end`; a segment has a torn tail
  Arena arena;
} Playback;

// Checks the whole file, so that a damaged one is refused before any work is done. Close it in
// either case.
bool playback_open(Playback *playback, const char *path, PlaybackKind kind, Status *status);
void playback_close(Playback *playback);

// Sets `*record` until the next call, and to NULL after the last.
bool playback_read(Playback *playback, Pb(Record) * *record, Status *status);

// Says that the file is damaged, and how. Returns false.
bool playback_fail(const Playback *playback, const char *fault, Status *status);

#endif
