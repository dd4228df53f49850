// Decodes the server's bytes, and dispatches each message to the part of the client that handles
// it.
#include "clients/c/core/client.h"
#include "clients/c/core/inputs.h"
#include "clients/c/core/protocol_error.h"
#include "clients/c/core/unpack.h"
#include "common/wire/framing.h"

enum { MAX_SERVER_FRAME_BYTES = 64 << 20 };

static void forward_to_game(JounceClient *client, ProtobufCBinaryData packed) {
  event_queue_push(&client->context.events, (JounceEvent){.kind = JOUNCE_EVENT_MESSAGE,
                                                          .data = packed.data,
                                                          .data_size = (uint32_t)packed.len});
}

static void take_relayed(JounceClient *client, const Pb(Relayed) * relayed) {
  client->context.identity.relayed = relayed->number;
  event_queue_push(&client->context.events,
                   (JounceEvent){.kind = JOUNCE_EVENT_RELAYED,
                                 .tick = relayed->tick,
                                 .number = relayed->number,
                                 .data = relayed->data.data,
                                 .data_size = (uint32_t)relayed->data.len});
}

static void take_pong(JounceClient *client, const Pb(Pong) * pong) {
  bool has_clock = pong->subscription != 0 && pong->subscription == client->match.subscription;
  server_clock_take_pong(&client->context.clock, pong, has_clock && client->match.is_live,
                         client->context.now);
}

static bool take_snapshot(Match *match, const Pb(Snapshot) * snapshot, Status *status) {
  if (!match_wants_snapshot(match, snapshot)) {
    return true;
  }
  if (!match_take_snapshot(match, snapshot, status)) {
    return false;
  }
  inputs_note_snapshot(match);
  return true;
}

static bool take_unsolicited(JounceClient *client, const Pb(ServerMessage) * message,
                             ProtobufCBinaryData packed, Status *status) {
  switch (message->kind_case) {
  case PB(SERVER_MESSAGE__KIND_SNAPSHOT):
    return take_snapshot(&client->match, message->snapshot, status);
  case PB(SERVER_MESSAGE__KIND_PONG):
    take_pong(client, message->pong);
    return true;
  case PB(SERVER_MESSAGE__KIND_RELAYED):
    take_relayed(client, message->relayed);
    return true;
  case PB(SERVER_MESSAGE__KIND_ERROR):
    *status = status_of_error(message->error);
    if (status->code != STATUS_NOT_FOUND) { // which comes of leaving a destroyed world
      context_report_error(&client->context, status);
    }
    return true;
  case PB(SERVER_MESSAGE__KIND_ASSET_CHUNK):
    if ((client->context.settings.flags & JOUNCE_NO_ASSETS) == 0) {
      return scene_sync_take_chunk(&client->match.scene, message->asset_chunk, status);
    }
    break;
  case PB(SERVER_MESSAGE__KIND_EVENT):
    match_take_event(&client->match, message->event);
    break;
  default:
    break;
  }
  forward_to_game(client, packed);
  return true;
}

static bool take_message(JounceClient *client, const Pb(ServerMessage) * message,
                         ProtobufCBinaryData packed, Status *status) {
  if (message->kind_case == PB(SERVER_MESSAGE__KIND_GOODBYE)) {
    *status = status_of_error(message->goodbye);
    return false;
  }
  if (message->request_id != 0) {
    return requests_take_reply(&client->context.requests, message, packed, status);
  }
  return client->state == JOUNCE_CONNECTED
             ? take_unsolicited(client, message, packed, status)
             : protocol_error(status, "it does not begin with a welcome");
}

static bool take_from_lane(JounceClient *client, const Pb(ServerMessage) * message,
                           ProtobufCBinaryData packed, Status *status) {
  if (message->kind_case == PB(SERVER_MESSAGE__KIND_CHALLENGE)) {
    lane_endpoint_answer(&client->context.lane, message->challenge);
    return true;
  }
  lane_endpoint_mark_alive(&client->context.lane, client->context.now);
  return take_unsolicited(client, message, packed, status);
}

static void decode(JounceClient *client, const uint8_t *data, size_t size, bool by_datagram) {
  if (!client->is_open || client->is_ending) {
    return;
  }
  Arena arena;
  const Pb(ServerMessage) *message =
      unpack_message(&jounce__v1__server_message__descriptor, data, size, &arena);
  ProtobufCBinaryData packed = {size, (uint8_t *)data};
  Status status;
  client->silence = 0;
  if (!(message == NULL ? protocol_error(&status, "a message does not decode")
        : by_datagram   ? take_from_lane(client, message, packed, &status)
                        : take_message(client, message, packed, &status))) {
    client_end(client, &status);
  }
  arena_deinit(&arena);
}

void client_receive_message(JounceClient *client, const uint8_t *data, size_t size) {
  decode(client, data, size, false);
}

void client_receive_datagram(JounceClient *client, const uint8_t *data, size_t size) {
  uint8_t message[LANE_MESSAGE_BYTES];
  if (client->context.lane.exists &&
      packet_cipher_decrypt(&client->context.lane.in, data, size, message) != DECRYPT_REFUSED) {
    decode(client, message, size - PACKET_OVERHEAD, true);
  }
}

void client_receive(JounceClient *client, const uint8_t *data, size_t size) {
  Bytes *input = &client->input;
  if (size == 0 || !client->is_open || client->is_ending) {
    return;
  }
  bytes_append(input, data, size);
  size_t at = 0;
  FrameSpan span;
  FrameScan scan;
  Status status;
  while ((scan = framing_scan(input->data + at, input->size - at, MAX_SERVER_FRAME_BYTES, &span,
                              &status)) == FRAME_WHOLE) {
    decode(client, input->data + at + span.start, span.size, false);
    at += span.start + span.size;
  }
  if (scan == FRAME_BAD) {
    protocol_error(&status, status.message);
    client_end(client, &status);
  }
  if (at > 0) {
    memmove(input->data, input->data + at, input->size -= at);
  }
}
