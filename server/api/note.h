// Messages from the simulation thread to the I/O thread. One queue carries them all, so replies and
// events reach a client in the order in which they happened. Frames overtake the messages that wait
// for the write-ahead log.
#ifndef JOUNCE_API_NOTE_H
#define JOUNCE_API_NOTE_H

#include "api/journal.h"
#include "api/letter.h"
#include "sim/frame.h"

typedef enum NoteKind {
  NOTE_CALL, // the message is the first member of a finished Call
  NOTE_PUSH, // a ServerMessage for one session; the receiver destroys it
  NOTE_EXCERPT, // like a push, but carries `events`
  NOTE_LETTER, // like a push, but carries `relay`
  NOTE_GOODBYE, // a push that ends the session's connection
  NOTE_FRAME, // the receiver releases the frame and then leaves the message alone
  NOTE_FAILURE,
} NoteKind;

typedef struct Note {
  Link link;
  NoteKind kind;
  uint64_t sequence; // the write-ahead log must be synced up to this record before sending
  Bytes message;           // a packed ServerMessage; empty if a call has no reply
  struct Session *session; // not set for a call, a frame or a failure
  uint32_t ended_world; // the id of the world whose subscription this push ends, or 0
  Excerpt excerpt;
  Letter *letter; // holds a reference
  uint64_t letter_number;
  Frame *frame;
} Note;

Note *note_create(NoteKind kind, struct Session *session);
void note_destroy(Note *message);

#endif
