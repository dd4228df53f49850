#include "server/transport/peer.h"

#include <stdlib.h>

#include "platform/clock.h"
#include "server/protocol/controls.h"

enum {
  MAX_CALLS = 64,
  MAX_CALL_BYTES = 4 << 20,
  // With this much output unread, a client's requests are paused. Events cannot be paused, so at
  // the second limit the client is dropped.
  UNSENT_BYTES_TO_PAUSE = 1 << 20,
  UNSENT_BYTES_TO_DROP = 32 << 20,
  UNTRUSTED_DIVISOR = 16, // divides both limits for clients other than logic
  // The rate limits do not apply to logic. The message rate is a number per tick plus a number per
  // second. The burst is several seconds' worth, because a stalled link delivers its backlog at
  // once.
  MESSAGES_PER_TICK = 4,
  MESSAGES_PER_SECOND = 200,
  MESSAGE_BURST_SECONDS = 10,
  REQUESTS_PER_SECOND = 100,
  REQUEST_BURST = 400,
  MAX_INPUT_CONTROLS = 64,
};

static bool is_trusted(const Peer *peer) {
  return peer->admitted && peer->session.grant.access == ACCESS_LOGIC;
}

static size_t limit_for(const Peer *peer, size_t limit) {
  return is_trusted(peer) ? limit : limit / UNTRUSTED_DIVISOR;
}

void peer_notify(Peer *peer) {
  if (!peer->needs_notify && peer->connection != NULL) {
    peer->needs_notify = true;
    peer->next_to_notify = peer->peer_set->to_notify;
    peer->peer_set->to_notify = peer;
  }
}

static void write_message(Peer *peer, const Bytes *message) {
  bytes_append_varint(&peer->output, message->size);
  bytes_append(&peer->output, message->data, message->size);
}

void peer_send(Peer *peer, const Pb(ServerMessage) * message, size_t size, bool by_datagram) {
  if (by_datagram) {
    uint8_t packed[DATAGRAM_MESSAGE_BYTES];
    jounce__v1__server_message__pack(message, packed);
    peer->peer_set->transport->send_datagram(peer->connection, packed, size);
  } else {
    bytes_append_varint(&peer->output, size);
    jounce__v1__server_message__pack(message, bytes_extend(&peer->output, size));
  }
}

void peer_send_packed_goodbye(Peer *peer, const Bytes *goodbye) {
  if (peer_can_send(peer)) {
    write_message(peer, goodbye);
    peer->leaving = true;
  }
}

void peer_say_goodbye(Peer *peer, const Status *reason) {
  Bytes message = {0};
  server_message_pack_goodbye(reason, &message);
  peer->peer_set->traffic.refusals[reason->code] += peer_can_send(peer);
  peer_send_packed_goodbye(peer, &message);
  bytes_free(&message);
}

// The slice is already packed, so only the enclosing field is written here.
static void write_journal_slice(Peer *peer, JournalSlice slice) {
  uint8_t storage[16];
  Bytes head = {storage, 0, sizeof storage};
  bytes_append_varint(&head, schema_tag(PB(SERVER_MESSAGE__KIND_EVENTS)));
  bytes_append_varint(&head, slice.size);
  bytes_append_varint(&peer->output, head.size + slice.size);
  bytes_append(&peer->output, head.data, head.size);
  bytes_append(&peer->output, slice.data, slice.size);
}

static void write_relay_message(Peer *peer, RelayMessage *relay, uint64_t number) {
  Pb(Relayed) relayed = PB(RELAYED__INIT);
  relayed.number = number;
  relayed.tick = relay->tick;
  relayed.data = (ProtobufCBinaryData){relay->size, relay->data};
  SERVER_MESSAGE(message, RELAYED, relayed, &relayed);
  peer_send(peer, &message, jounce__v1__server_message__get_packed_size(&message), false);
}

// Returns the number of bytes written.
static size_t write_thread_message(Peer *peer, const ThreadMessage *message) {
  size_t before = peer->output.size;
  if (message->kind == THREAD_MESSAGE_EVENTS) {
    write_journal_slice(peer, message->events);
  } else if (message->kind == THREAD_MESSAGE_RELAY) {
    write_relay_message(peer, message->relay, message->relay_number);
  } else {
    write_message(peer, &message->packed);
  }
  return peer->output.size - before;
}

void peer_send_reliable(Peer *peer, const ThreadMessage *message) {
  peer_notify(peer);
  if (!peer_can_send(peer) || (message->kind == THREAD_MESSAGE_CALL && message->packed.size == 0)) {
    return;
  }
  if (peer->unsent.bytes > limit_for(peer, UNSENT_BYTES_TO_DROP)) {
    Status reason;
    status_fail(&reason, STATUS_TOO_SLOW, "", "over %zu bytes of replies and events are unread",
                limit_for(peer, UNSENT_BYTES_TO_DROP));
    peer_say_goodbye(peer, &reason);
    return;
  }
  peer->unsent.bytes += write_thread_message(peer, message);
}

Peer *peer_create(PeerSet *peer_set, void *connection) {
  Peer *peer = memory_zeroed(1, sizeof *peer);
  input_buffer_init(&peer->session.input_buffer);
  peer->peer_set = peer_set;
  peer->connection = connection;
  peer->next = peer_set->peers;
  if (peer_set->peers != NULL) {
    peer_set->peers->previous = peer;
  }
  peer_set->peers = peer;
  atomic_fetch_add(&peer_set->sim_loop->server.stats.connections, 1);
  return peer;
}

void peer_close(Peer *peer) {
  peer->connection = NULL;
  atomic_store(&peer->session.is_disconnected, true);
  atomic_fetch_sub(&peer->peer_set->sim_loop->server.stats.connections, 1);
  sim_loop_submit(peer->peer_set->sim_loop, call_create(&peer->session));
}

void peer_destroy(Peer *peer) {
  *(peer->previous != NULL ? &peer->previous->next : &peer->peer_set->peers) = peer->next;
  if (peer->next != NULL) {
    peer->next->previous = peer->previous;
  }
  while (peer->subscription_count > 0) {
    peer_unsubscribe(peer, peer->subscriptions[0].subscription.settings.world);
  }
  peer_drop_fetches(peer);
  input_buffer_deinit(&peer->session.input_buffer);
  hash_map_free(&peer->seen_looks);
  bytes_free(&peer->output);
  free(peer->subscriptions);
  free(peer);
}

// No input is taken between the hello and its reply.
bool peer_wants_input(const Peer *peer) {
  return !peer->leaving && peer->greeted == peer->admitted && peer->calls < MAX_CALLS &&
         peer->call_bytes < MAX_CALL_BYTES &&
         peer->unsent.bytes + peer->unsent.backlog < limit_for(peer, UNSENT_BYTES_TO_PAUSE);
}

static double message_rate(const Peer *peer) {
  return MESSAGES_PER_TICK * peer->peer_set->sim_loop->server.sim->config.tick_rate +
         MESSAGES_PER_SECOND;
}

static bool is_within_rate(const Peer *peer, TokenBucket *bucket) {
  double rate = message_rate(peer);
  return is_trusted(peer) ||
         token_bucket_take_one(bucket, rate, MESSAGE_BURST_SECONDS * rate, clock_now_ns());
}

void peer_count_message(Peer *peer) {
  if (!is_within_rate(peer, &peer->messages)) {
    Status reason;
    status_fail(&reason, STATUS_TOO_FAST, "", "the limit is %.0f messages a second",
                message_rate(peer));
    peer_say_goodbye(peer, &reason);
  }
}

// The version is checked first, since a later version may have fields that fail validation.
static bool check_hello(const Call *call, Status *status) {
  if (call->request->kind_case != PB(REQUEST__KIND_HELLO)) {
    return status_fail(status, STATUS_WRONG_STATE, "", "the first request must be hello");
  }
  uint32_t version = call->request->hello->protocol_version;
  if (version != PROTOCOL_VERSION) {
    return status_fail(status, STATUS_UNSUPPORTED, "protocol_version",
                       "this server speaks version %d, not %u", PROTOCOL_VERSION, version);
  }
  *status = call->status;
  return status->code == STATUS_OK;
}

static bool is_valid_input(Call *call) {
  if (call->request->kind_case != PB(REQUEST__KIND_INPUT) || call->status.code != STATUS_OK) {
    return false;
  }
  const Pb(Input) *input = call->request->input;
  if (input->n_controls > MAX_INPUT_CONTROLS) {
    return status_fail(&call->status, STATUS_TOO_LARGE, "controls", "%zu are over the limit of %d",
                       input->n_controls, MAX_INPUT_CONTROLS);
  }
  for (size_t i = 0; i < input->n_controls; i++) {
    if (!controls_check(input->controls[i]->controls, &call->status)) {
      return status_nest(&call->status, "controls[%zu]", i);
    }
  }
  return true;
}

// Does the I/O thread's part of a request. Returns whether the simulation thread must see it too.
static bool begin_call(Peer *peer, Call *call) {
  if (!peer->greeted) {
    peer->greeted = true;
    if (call->request->hello->wants_lane) {
      peer->peer_set->transport->open_lane(peer->connection, &peer->session.lane);
    }
    return true;
  }
  // The first request of any kind tells the simulation thread that the client got its welcome.
  bool is_first = !peer->has_sent_request;
  peer->has_sent_request = true;
  if (is_valid_input(call)) {
    peer_take_input(peer, call->request->input, false);
    return call->request->id != 0 || is_first;
  }
  if (!is_trusted(peer) &&
      !token_bucket_take_one(&peer->requests, REQUESTS_PER_SECOND, REQUEST_BURST, clock_now_ns())) {
    status_fail(&call->status, STATUS_TOO_FAST, "", "the limit is %d requests a second",
                REQUESTS_PER_SECOND);
  }
  if (call->request->kind_case == PB(REQUEST__KIND_GET_LOOKS)) {
    peer_filter_looks(peer, call->request->get_looks);
  }
  if (call->request->kind_case == PB(REQUEST__KIND_CREATE_WORLD) &&
      peer_set_is_stopping(peer->peer_set)) {
    seats_fail_as_closed(&call->status);
  }
  return true;
}

void peer_receive(Peer *peer, const uint8_t *frame, size_t size) {
  peer_count_message(peer);
  if (peer->leaving) {
    return;
  }
  Status status;
  Call *call = call_decode(&peer->session, frame, size, is_trusted(peer), &status);
  if (call == NULL || (!peer->greeted && !check_hello(call, &status))) {
    peer_say_goodbye(peer, &status);
  } else if (begin_call(peer, call)) {
    peer->calls++;
    peer->call_bytes += call->arena.used;
    sim_loop_submit(peer->peer_set->sim_loop, call);
    return;
  }
  call_destroy(call);
}

Call *peer_read_datagram(Peer *peer, const uint8_t *message, size_t size) {
  Status ignored;
  Call *call = peer->admitted && !peer->leaving && is_within_rate(peer, &peer->datagrams)
                   ? call_decode(&peer->session, message, size, false, &ignored)
                   : NULL;
  if (call != NULL && !is_valid_input(call)) {
    call_destroy(call);
    return NULL;
  }
  return call;
}

// Does the I/O thread's part of a request that has succeeded.
static void apply_reply_effects(Peer *peer, Call *call) {
  const Pb(Request) *request = call->request;
  if (request->kind_case == PB(REQUEST__KIND_SUBSCRIBE)) {
    peer_subscribe(peer, &call->stream);
  } else if (request->kind_case == PB(REQUEST__KIND_UNSUBSCRIBE)) {
    peer_unsubscribe(peer, request->unsubscribe->world);
  } else if (call->assets.size > 0 && !peer_start_fetch(peer, call)) {
    call->thread_message.packed.size = 0;
    call_reply_error(call);
  }
}

void peer_finish_call(Peer *peer, Call *call) {
  peer->calls--;
  peer->call_bytes -= call->arena.used;
  if (call->status.code == STATUS_OK) {
    peer->admitted = true;
    apply_reply_effects(peer, call);
  } else if (!peer->admitted) {
    peer_say_goodbye(peer, &call->status);
  }
  if (peer->admitted && call->status.code != STATUS_OK) {
    peer->peer_set->traffic.refusals[call->status.code]++;
  }
  peer_send_reliable(peer, &call->thread_message);
  for (QueueLink *link = call->after_reply.first; link != NULL && peer_can_send(peer);
       link = link->next) {
    peer->unsent.backlog += write_thread_message(peer, (ThreadMessage *)link);
  }
}
