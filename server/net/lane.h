// The UDP side of a TCP listener. It answers only datagrams that decrypt with a lane's key, and
// sends snapshots only to an address that has answered a challenge.
#ifndef JOUNCE_NET_LANE_H
#define JOUNCE_NET_LANE_H

#include <uv.h>

#include "api/peer.h"

typedef struct Lane Lane;
typedef struct Batch Batch;

// The UDP socket that a listener's lanes share. A zeroed LaneSocket is not open.
typedef struct Lanes {
  uv_poll_t poll;
  int socket;
  Hub *hub;
  Batch *batch;
  Table places; // lane id to index in `all`
  Bytes all; // pointers to Lane
  uint32_t last_id;
} Lanes;

// Takes ownership of a bound socket.
void lanes_open(Lanes *lanes, uv_loop_t *loop, int socket, Hub *hub);
// Every lane must have been destroyed.
void lanes_close(Lanes *lanes);

// `local` is the address that the client's connection came to. Fills in `keys`.
Lane *lane_create(Lanes *lanes, Peer *peer, const struct sockaddr *local, LaneKeys *keys);
// Accepts NULL.
void lane_destroy(Lane *lane);

// Sends to the address that last answered a challenge.
void lane_send(Lane *lane, const uint8_t *message, size_t size);

#endif
