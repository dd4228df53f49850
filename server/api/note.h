// What the simulation thread tells the I/O thread. One queue carries it all, so replies, events and
// frames reach a client in the order in which they happened.
#ifndef JOUNCE_API_NOTE_H
#define JOUNCE_API_NOTE_H

#include "base/memory.h"
#include "base/queue.h"
#include "sim/frame.h"

typedef enum NoteKind {
  NOTE_CALL,    // the note is the first member of a finished Call
  NOTE_EVENT,   // the receiver frees it
  NOTE_PUSH,    // for one session; the receiver frees it
  NOTE_GOODBYE, // likewise, and it ends the session's connection
  NOTE_FRAME,   // the receiver releases the frame, and then leaves the note alone
  NOTE_FAILURE,
} NoteKind;

typedef struct Note {
  Link link;
  NoteKind kind;
  Bytes message;           // a packed ServerMessage; empty if a call has no reply
  uint32_t world;          // of an event
  bool ends_world;         // the event is the world's last
  struct Session *session; // of a push or a goodbye
  Frame *frame;
} Note;

#endif
