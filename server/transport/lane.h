// The UDP side of a TCP listener. It answers only datagrams that decrypt with a lane's key, and
// sends snapshots only to an address that has answered a challenge.
#ifndef JOUNCE_SERVER_TRANSPORT_LANE_H
#define JOUNCE_SERVER_TRANSPORT_LANE_H

#include <uv.h>

#include "server/transport/peer.h"

typedef struct Lane Lane;
typedef struct DatagramBatch DatagramBatch;

// The UDP socket that a listener's lanes share. A zeroed LaneSocket is not open.
typedef struct LaneSocket {
  uv_poll_t poll;
  int socket;
  PeerSet *peer_set;
  DatagramBatch *batch;
  HashMap indices; // lane id to index in `all`
  Bytes all;       // pointers to Lane
  uint32_t last_id;
} LaneSocket;

// Takes ownership of a bound socket.
void lane_socket_open(LaneSocket *lanes, uv_loop_t *loop, int socket, PeerSet *peer_set);
// Every lane must have been destroyed.
void lane_socket_close(LaneSocket *lanes);

// `local` is the address that the client's connection came to. Fills in `keys`.
Lane *lane_create(LaneSocket *lanes, Peer *peer, const struct sockaddr *local, LaneKeys *keys);
// Accepts NULL.
void lane_destroy(Lane *lane);

// Sends to the address that last answered a challenge.
void lane_send(Lane *lane, const uint8_t *message, size_t size);

#endif
