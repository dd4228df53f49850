// The client's end of the UDP lane. It touches no socket.
#ifndef JOUNCE_LANE_END_H
#define JOUNCE_LANE_END_H

#include "base/memory.h"
#include "base/schema.h"
#include "net/seal.h"

#define LANE_MESSAGE_BYTES (DATAGRAM_BYTES - SEAL_OVERHEAD)

typedef struct Datagram {
  size_t size;
  uint8_t data[DATAGRAM_BYTES];
} Datagram;

// A zeroed endpoint has no lane.
typedef struct LaneEnd {
  bool exists;
  Seal in, out;
  double up_until;
  Bytes datagrams; // to be sent; the owner empties it
} LaneEnd;

// False if the keys have the wrong size.
bool lane_end_init(LaneEnd *lane, const Pb(Lane) * keys);
void lane_end_deinit(LaneEnd *lane);

static inline bool lane_end_is_up(const LaneEnd *lane, double now) { return now < lane->up_until; }
// Call it for any datagram but a challenge. The server sends those only once a challenge has been
// answered, so they show that the lane works both ways.
void lane_end_note_life(LaneEnd *lane, double now);

// The input must fit a datagram.
void lane_end_send(LaneEnd *lane, Pb(Input) * input);
void lane_end_probe(LaneEnd *lane);
void lane_end_answer(LaneEnd *lane, const Pb(Challenge) * challenge);

#endif
