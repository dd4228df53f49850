// Runs the turns of the simulation thread and of the I/O thread on the caller's thread, when the
// caller says so. The SimLoop must not have been started.
#ifndef JOUNCE_TESTS_EMBEDDED_MANUAL_LOOP_H
#define JOUNCE_TESTS_EMBEDDED_MANUAL_LOOP_H

#include "server/transport/peer.h"

// Ticks the running worlds once. Returns when the next tick is due.
uint64_t manual_loop_tick(SimLoop *sim_loop, uint64_t due_ns);

// Gives each session that has a request one turn, and hands all output to the peers. Never waits.
void manual_loop_serve(PeerSet *peer_set);

#endif
