// The client's end of the UDP lane. It touches no socket.
#ifndef JOUNCE_CLIENTS_C_CORE_LANE_ENDPOINT_H
#define JOUNCE_CLIENTS_C_CORE_LANE_ENDPOINT_H

#include "common/base/array.h"
#include "common/crypto/packet_cipher.h"
#include "common/wire/schema.h"

#define LANE_MESSAGE_BYTES (DATAGRAM_BYTES - PACKET_OVERHEAD)

typedef struct LaneDatagram {
  size_t size;
  uint8_t data[DATAGRAM_BYTES];
} LaneDatagram;

// A zeroed endpoint has no lane.
typedef struct LaneEndpoint {
  bool exists;
  PacketCipher in, out;
  double up_until;
  ARRAY(LaneDatagram) datagrams; // to be sent; the owner empties it
} LaneEndpoint;

// False if the keys have the wrong size.
bool lane_endpoint_init(LaneEndpoint *lane, const Pb(Lane) * keys);
void lane_endpoint_deinit(LaneEndpoint *lane);

static inline bool lane_endpoint_is_up(const LaneEndpoint *lane, double now) {
  return now < lane->up_until;
}
// Call it for any datagram but a challenge. The server sends those only once a challenge has been
// answered, so they show that the lane works both ways.
void lane_endpoint_mark_alive(LaneEndpoint *lane, double now);

// The input must fit a datagram.
void lane_endpoint_send(LaneEndpoint *lane, Pb(Input) * input);
void lane_endpoint_probe(LaneEndpoint *lane);
void lane_endpoint_answer(LaneEndpoint *lane, const Pb(Challenge) * challenge);

#endif
