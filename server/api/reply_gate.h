// Holds back replies, events and relay messages until the write-ahead log has synced the changes
// that they reveal. Each peer gets its messages in order. I/O thread only.
//
// While the log is failing, held replies become errors, and replies overtake the events that are
// still held.
#ifndef JOUNCE_API_REPLY_GATE_H
#define JOUNCE_API_REPLY_GATE_H

#include "api/peer.h"

// Takes ownership of a message for a peer, and delivers it now or later.
void reply_gate_pass(Hub *hub, Note *message);
// Delivers the held messages that need wait no longer.
void reply_gate_release(Hub *hub);

#endif
