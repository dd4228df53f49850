#include "clients/c/core/inputs.h"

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

static void add_ping(InputMessage *message, const Match *match) {
  *(message->input.ping = &message->ping) = (Pb(Ping))PB(PING__INIT);
  message->ping.subscription = match->is_live ? match->subscription : 0;
  message->ping.stamp = server_clock_make_stamp(match->context->now);
  match->context->ping_due = match->context->now + ping_seconds;
}

static void send_on_stream(const Match *match, InputMessage *message) {
  Pb(Request) request = PB(REQUEST__INIT);
  request.kind_case = PB(REQUEST__KIND_INPUT);
  request.input = &message->input;
  requests_send_one_way(&match->context->requests, &request);
}

static void send_input(Match *match) {
  bool by_datagram = lane_endpoint_is_up(&match->context->lane, match->context->now);
  InputMessage message;
  // On a lossless subscription acknowledgements are not repeated, so they must go on the stream.
  if (by_datagram && !match->is_lossy && match->unacknowledged > 0) {
    set_controls(&message, NULL, 0);
    add_ack(&message, match);
    send_on_stream(match, &message);
  }
  set_controls(&message, match->stamper.sent, match->stamper.sent_count);
  if (match->is_lossy || match->unacknowledged > 0) {
    add_ack(&message, match);
  }
  if (match->context->now >= match->context->ping_due) {
    add_ping(&message, match);
    if (match->context->lane.exists && !by_datagram) {
      lane_endpoint_probe(&match->context->lane);
    }
  }
  if (by_datagram) {
    lane_endpoint_send(&match->context->lane, &message.input);
  } else {
    send_on_stream(match, &message);
    match->stamper.sent_count = 0;
  }
}

// Returns whether the held controls were stamped and sent.
static bool send_held(Match *match) {
  const SentControls *sent = input_stamper_stamp(&match->stamper, &match->context->clock);
  if (sent == NULL) {
    return false;
  }
  prediction_add_input(&match->prediction, sent->tick, &sent->controls);
  // Every datagram with a button press may be lost, so the press also goes on the stream. The
  // server applies it once.
  if ((sent->controls.jump || sent->controls.self_right) &&
      lane_endpoint_is_up(&match->context->lane, match->context->now)) {
    InputMessage message;
    set_controls(&message, sent, 1);
    send_on_stream(match, &message);
  }
  send_input(match);
  return true;
}

void inputs_submit(Match *match, const JounceControls *controls) {
  if (match->stamper.body != 0) {
    input_stamper_hold(&match->stamper, controls, match->context->now);
    if (!send_held(match)) {
      prediction_preview_input(&match->prediction, &match->stamper.held);
    }
  }
}

void inputs_note_snapshot(Match *match) {
  if (++match->unacknowledged >= ACK_COUNT) {
    send_input(match);
  }
}

void inputs_advance(Match *match) {
  const InputStamper *stamper = &match->stamper;
  double idle = match->context->now - stamper->held_at;
  if (idle * match->context->tick_rate > hold_ticks && send_held(match)) {
    return;
  }
  if (match->context->now >= match->context->ping_due ||
      (match->unacknowledged > 0 && idle > ack_wait_seconds)) {
    send_input(match);
  }
}
