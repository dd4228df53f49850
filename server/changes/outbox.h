// Sends replies, frames and events to the I/O thread in order, each behind the log record that it
// reveals. Simulation thread only.
#ifndef JOUNCE_SERVER_CHANGES_OUTBOX_H
#define JOUNCE_SERVER_CHANGES_OUTBOX_H

#include "server/state/server_state.h"

// Sends a message to the I/O thread, behind every event so far. With a write-ahead log, a message
// for a session is held until server_flush_messages.
void server_post_message(ServerState *server, ThreadMessage *message);
// Call between requests. Asks for a sync of the log and sends the held messages, each marked with
// the log record that it must wait for.
void server_flush_messages(ServerState *server);

// Stamps an event with its world, tick and number, adds it to the world's journal, and sends it to
// the followers and subscribers that should get it. A `world_destroyed` event frees the journal.
void server_publish_event(ServerState *server, const World *world, Pb(Event) * event);

#endif
