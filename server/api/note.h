// What the simulation thread tells the I/O thread. One queue carries it all, so replies and events
// reach a client in the order in which they happened. Frames pass those that wait for the log.
#ifndef JOUNCE_API_NOTE_H
#define JOUNCE_API_NOTE_H

#include "api/journal.h"
#include "api/letter.h"
#include "sim/frame.h"

typedef enum NoteKind {
  NOTE_CALL,    // the note is the first member of a finished Call
  NOTE_PUSH,    // for one session; the receiver destroys it
  NOTE_EXCERPT, // likewise, with events in place of a message
  NOTE_LETTER,  // likewise, with a letter
  NOTE_GOODBYE, // a push that ends the session's connection
  NOTE_FRAME,   // the receiver releases the frame, and then leaves the note alone
  NOTE_FAILURE,
} NoteKind;

typedef struct Note {
  Link link;
  NoteKind kind;
  uint64_t sequence;       // it is not sent until the write-ahead log is synced up to this record
  Bytes message;           // a packed ServerMessage; empty if a call has no reply
  struct Session *session; // unless it is a call, a frame or a failure
  uint32_t ended_world;    // of a push that ends the subscription to it
  Excerpt excerpt;
  Letter *letter; // held
  uint64_t letter_number;
  Frame *frame;
} Note;

Note *note_create(NoteKind kind, struct Session *session);
void note_destroy(Note *note);

#endif
