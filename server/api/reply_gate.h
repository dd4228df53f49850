// Holds back replies, events and messages until the write-ahead log has what they tell of. Each
// peer gets its notes in order. It belongs to the I/O thread.
//
// While the log is failing, the replies that wait for it become refusals, and replies pass the
// events that go on waiting.
#ifndef JOUNCE_API_REPLY_GATE_H
#define JOUNCE_API_REPLY_GATE_H

#include "api/peer.h"

// Takes a note for a peer, and delivers it now or later.
void reply_gate_pass(Hub *hub, Note *note);
// Delivers those that need wait no longer.
void reply_gate_release(Hub *hub);

#endif
