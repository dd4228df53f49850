// Messages from the simulation thread to the I/O thread. One queue carries them all, so replies and
// events reach a client in the order in which they happened. Frames overtake the messages that wait
// for the write-ahead log.
#ifndef JOUNCE_SERVER_EVENTS_THREAD_MESSAGE_H
#define JOUNCE_SERVER_EVENTS_THREAD_MESSAGE_H

#include "server/events/event_journal.h"
#include "server/events/relay_message.h"
#include "server/sim/frame.h"

typedef enum ThreadMessageKind {
  THREAD_MESSAGE_CALL,    // the message is the first member of a finished Call
  THREAD_MESSAGE_PUSH,    // a ServerMessage for one session; the receiver destroys it
  THREAD_MESSAGE_EVENTS,  // like a push, but carries `events`
  THREAD_MESSAGE_RELAY,   // like a push, but carries `relay`
  THREAD_MESSAGE_GOODBYE, // a push that ends the session's connection
  THREAD_MESSAGE_FRAME,   // the receiver releases the frame and then leaves the message alone
  THREAD_MESSAGE_FAILURE,
} ThreadMessageKind;

typedef struct ThreadMessage {
  QueueLink link;
  ThreadMessageKind kind;
  uint64_t sequence;       // the write-ahead log must be synced up to this record before sending
  Bytes packed;            // a packed ServerMessage; empty if a call has no reply
  struct Session *session; // not set for a call, a frame or a failure
  uint32_t ended_world;    // the id of the world whose subscription this push ends, or 0
  JournalSlice events;
  RelayMessage *relay; // holds a reference
  uint64_t relay_number;
  Frame *frame;
} ThreadMessage;

ThreadMessage *thread_message_create(ThreadMessageKind kind, struct Session *session);
void thread_message_destroy(ThreadMessage *message);

#endif
