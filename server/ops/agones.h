// Reports health, state and the world count to an Agones sidecar. The event loop's timer drives it,
// so a stuck I/O thread sends no health reports. The blocking HTTP calls run on libuv's thread
// pool.
#ifndef JOUNCE_SERVER_OPS_AGONES_H
#define JOUNCE_SERVER_OPS_AGONES_H

#include <uv.h>

#include "server/transport/peer.h"

typedef struct Agones Agones;

Agones *agones_start(uv_loop_t *loop, const PeerSet *peer_set, uint32_t port);
// Run the loop until it is empty between these two calls. Both accept NULL.
void agones_stop(Agones *agones);
void agones_shut_down(Agones *agones);

#endif
