// Holds back replies, events and relay messages until the write-ahead log has synced the changes
// that they reveal. Each peer gets its messages in order. I/O thread only.
//
// While the log is failing, held replies become errors, and replies overtake the events that are
// still held.
#ifndef JOUNCE_SERVER_TRANSPORT_REPLY_GATE_H
#define JOUNCE_SERVER_TRANSPORT_REPLY_GATE_H

#include "server/transport/peer.h"

// Takes ownership of a message for a peer, and delivers it now or later.
void reply_gate_pass(PeerSet *peer_set, ThreadMessage *message);
// Delivers the held messages that need wait no longer.
void reply_gate_release(PeerSet *peer_set);

#endif
