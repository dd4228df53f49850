#include "clients/c/core/lane_endpoint.h"

#include <assert.h>

enum { KEY_BYTES = 32, PROBE_OTHER_BYTES = 8 };
static const double silence_seconds = 1;

bool lane_endpoint_init(LaneEndpoint *lane, const Pb(Lane) * keys) {
  lane->exists = keys->client_key.len == KEY_BYTES && keys->server_key.len == KEY_BYTES;
  if (lane->exists) {
    packet_cipher_init(&lane->out, keys->id, keys->client_key.data, true);
    packet_cipher_init(&lane->in, keys->id, keys->server_key.data, false);
  }
  return lane->exists;
}

void lane_endpoint_deinit(LaneEndpoint *lane) {
  packet_cipher_deinit(&lane->in);
  packet_cipher_deinit(&lane->out);
  array_free(&lane->datagrams);
  *lane = (LaneEndpoint){0};
}

void lane_endpoint_mark_alive(LaneEndpoint *lane, double now) {
  lane->up_until = now + silence_seconds;
}

void lane_endpoint_send(LaneEndpoint *lane, Pb(Input) * input) {
  Pb(Request) request = PB(REQUEST__INIT);
  request.kind_case = PB(REQUEST__KIND_INPUT);
  request.input = input;
  uint8_t message[LANE_MESSAGE_BYTES];
  assert(jounce__v1__request__get_packed_size(&request) <= sizeof message);
  size_t size = jounce__v1__request__pack(&request, message);
  array_reserve(&lane->datagrams, 1);
  LaneDatagram *datagram = &lane->datagrams.items[lane->datagrams.count];
  datagram->size = size + PACKET_OVERHEAD;
  if (packet_cipher_encrypt(&lane->out, message, size, datagram->data)) {
    lane->datagrams.count++;
  }
}

// The ping is for a server that takes the lane to be up, and so sends no challenge.
void lane_endpoint_probe(LaneEndpoint *lane) {
  uint8_t zeros[LANE_MESSAGE_BYTES - PROBE_OTHER_BYTES] = {0};
  Pb(Input) input = PB(INPUT__INIT);
  input.ping = &(Pb(Ping))PB(PING__INIT);
  input.padding = (ProtobufCBinaryData){sizeof zeros, zeros};
  lane_endpoint_send(lane, &input);
}

void lane_endpoint_answer(LaneEndpoint *lane, const Pb(Challenge) * challenge) {
  Pb(Input) input = PB(INPUT__INIT);
  input.ping = &(Pb(Ping))PB(PING__INIT);
  input.challenge = challenge->number;
  lane_endpoint_send(lane, &input);
}
