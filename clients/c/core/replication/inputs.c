#include "clients/c/core/replication/inputs.h"

#include "clients/c/core/client.h"

// Acknowledgements wait to go with the next input, or until this many are due.
enum { ACK_COUNT = 8 };
static const double ping_seconds = 0.25, ack_wait_seconds = 0.05;
// Held controls are sent without a further call after this many ticks. Any sooner, they would take
// the tick that the next frame's controls are about to get.
static const double hold_ticks = 2;

// An Input and the messages that it points to.
typedef struct InputMessage {
  Pb(Input) input;
  Pb(StampedControls) stamped[MAX_REDUNDANT_INPUTS];
  Pb(StampedControls) * stamped_list[MAX_REDUNDANT_INPUTS];
  Pb(Ack) ack;
  Pb(Ack) * ack_list[1];
  Pb(Ping) ping;
} InputMessage;

static void set_controls(InputMessage *message, const SentControls *sent, uint32_t count) {
  message->input = (Pb(Input))PB(INPUT__INIT);
  message->input.controls = message->stamped_list;
  message->input.n_controls = count;
  for (uint32_t i = 0; i < count; i++) {
    *(message->stamped_list[i] = &message->stamped[i]) =
        (Pb(StampedControls))PB(STAMPED_CONTROLS__INIT);
    message->stamped[i].tick = sent[i].tick;
    message->stamped[i].controls = (Pb(Controls) *)&sent[i].controls;
  }
}

static void add_ack(InputMessage *message, Match *match) {
  *(message->ack_list[0] = &message->ack) = (Pb(Ack))PB(ACK__INIT);
  message->ack.subscription = match->subscription;
  message->ack.sequence = match->mirror.sequence;
  message->ack.missing = match->mirror.missing;
  message->input.acks = message->ack_list;
  message->input.n_acks = match->is_live && match->mirror.sequence > 0;
  match->unacknowledged = 0;
}

static void add_ping(InputMessage *message, JounceClient *client) {
  *(message->input.ping = &message->ping) = (Pb(Ping))PB(PING__INIT);
  message->ping.subscription = client->match.is_live ? client->match.subscription : 0;
  message->ping.stamp = server_clock_make_stamp(client->now);
  client->ping_due = client->now + ping_seconds;
}

static void send_on_stream(JounceClient *client, InputMessage *message) {
  Pb(Request) request = PB(REQUEST__INIT);
  request.kind_case = PB(REQUEST__KIND_INPUT);
  request.input = &message->input;
  requests_send_one_way(client, &request);
}

static void send_input(JounceClient *client) {
  Match *match = &client->match;
  bool by_datagram = lane_endpoint_is_up(&client->lane, client->now);
  InputMessage message;
  // On a lossless subscription acknowledgements are not repeated, so they must go on the stream.
  if (by_datagram && !match->is_lossy && match->unacknowledged > 0) {
    set_controls(&message, NULL, 0);
    add_ack(&message, match);
    send_on_stream(client, &message);
  }
  set_controls(&message, client->stamper.sent, client->stamper.sent_count);
  if (match->is_lossy || match->unacknowledged > 0) {
    add_ack(&message, match);
  }
  if (client->now >= client->ping_due) {
    add_ping(&message, client);
    if (client->lane.exists && !by_datagram) {
      lane_endpoint_probe(&client->lane);
    }
  }
  if (by_datagram) {
    lane_endpoint_send(&client->lane, &message.input);
  } else {
    send_on_stream(client, &message);
    client->stamper.sent_count = 0;
  }
}

// Returns whether the held controls were stamped and sent.
static bool send_held(JounceClient *client) {
  const SentControls *sent = input_stamper_stamp(&client->stamper, &client->clock);
  if (sent == NULL) {
    return false;
  }
  prediction_add_input(&client->match.prediction, sent->tick, &sent->controls);
  // Every datagram with a button press may be lost, so the press also goes on the stream. The
  // server applies it once.
  if ((sent->controls.jump || sent->controls.self_right) &&
      lane_endpoint_is_up(&client->lane, client->now)) {
    InputMessage message;
    set_controls(&message, sent, 1);
    send_on_stream(client, &message);
  }
  send_input(client);
  return true;
}

void inputs_submit(JounceClient *client, const JounceControls *controls) {
  if (client->stamper.body != 0) {
    input_stamper_hold(&client->stamper, controls, client->now);
    if (!send_held(client)) {
      prediction_preview_input(&client->match.prediction, &client->stamper.held);
    }
  }
}

void inputs_note_snapshot(JounceClient *client) {
  if (++client->match.unacknowledged >= ACK_COUNT) {
    send_input(client);
  }
}

void inputs_advance(JounceClient *client) {
  const InputStamper *stamper = &client->stamper;
  double idle = client->now - stamper->held_at;
  if (idle * client->tick_rate > hold_ticks && send_held(client)) {
    return;
  }
  if (client->now >= client->ping_due ||
      (client->match.unacknowledged > 0 && idle > ack_wait_seconds)) {
    send_input(client);
  }
}
