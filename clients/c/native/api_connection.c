// The public functions of a connection and its events.
#include "clients/c/core/client.h"
#include "clients/c/core/sized_struct.h"
#include "clients/c/native/sockets.h"

// Seconds. A poll that waits wakes this often to do whatever else is due.
static const double max_sleep = 0.005;

const char *jounce_version(void) { return JOUNCE_VERSION; }

const char *jounce_last_error(const JounceClient *client) { return client->last_error.message; }

static void open_if_due(JounceClient *client) {
  if (client_open(client)) {
    sockets_open(client->sockets);
  }
}

JounceClient *jounce_connect(const JounceOptions *options, uint32_t size) {
  JounceClient *client = client_create(options, size, sockets_now());
  if (client->context.settings.are_valid && (client->sockets = sockets_create(client)) == NULL) {
    Status reason;
    status_fail(&reason, STATUS_UNAVAILABLE, "", "the system has no descriptor to spare");
    client_end(client, &reason);
    client_advance(client);
  }
  open_if_due(client);
  return client;
}

int32_t jounce_reconnect(JounceClient *client, const char *token) {
  if (client->sockets == NULL) {
    return client_result(client, client_check_open(client));
  }
  client->context.now = sockets_now();
  client_restart(client, token);
  open_if_due(client);
  return JOUNCE_OK;
}

static bool take_leave_reply(void *target, const Reply *reply, Status *status) {
  JounceClient *client = target;
  (void)status;
  client_end(client, &reply->refusal);
  return true;
}

int32_t jounce_leave(JounceClient *client) {
  if (client->state == JOUNCE_CONNECTED) {
    REQUEST(LEAVE, leave, Leave, LEAVE);
    requests_send(
        &client->context.requests, &request,
        (RequestDesc){REQUEST_OWNER_CLIENT, .handler = take_leave_reply, .target = client});
    sockets_send(client->sockets);
  } else if (client->state != JOUNCE_CLOSED) {
    client_end(client, &(Status){0});
  }
  client->is_leaving = true;
  return JOUNCE_OK;
}

void jounce_destroy(JounceClient *client) {
  if (client != NULL) {
    sockets_destroy(client->sockets);
    client_destroy(client);
  }
}

// Returns whether anything has arrived.
static bool poll_once(JounceClient *client, double sleep) {
  open_if_due(client);
  bool has_received = sockets_receive(client->sockets, sleep);
  client->context.now = sockets_now();
  client_advance(client);
  sockets_send(client->sockets);
  if (!client->is_open) {
    sockets_close(client->sockets);
  }
  return has_received;
}

int32_t jounce_poll(JounceClient *client, double wait) {
  event_queue_release(&client->context.events);
  client->context.now = sockets_now();
  double deadline = client->context.now + wait;
  size_t event_bytes = client->context.events.bytes;
  bool keeps_polling = client->state != JOUNCE_CLOSED;
  // The first pass sends what the game has asked for since the last poll.
  double sleep = 0;
  while (keeps_polling) {
    keeps_polling = !poll_once(client, sleep) && client->context.events.bytes == event_bytes &&
                    client->context.now < deadline;
    sleep = fmin(deadline - client->context.now, max_sleep);
  }
  return client_result(client, client_check_open(client));
}

int32_t jounce_get_status(JounceClient *client, JounceStatus *status, uint32_t size) {
  const Match *match = &client->match;
  const InputStamper *stamper = &client->match.stamper;
  const Identity *identity = &client->context.identity;
  JounceStatus found = {
      .player = identity->player != NULL ? identity->player : "",
      .resume_ticket = identity->ticket != NULL ? identity->ticket : "",
      .round_trip = client->context.clock.round_trip,
      .server_tick =
          match->is_live ? server_clock_read(&client->context.clock, client->context.now) : 0,
      .drawn_tick = match->render_clock.tick,
      .predicted_tick = match->is_live ? match_predicted_tick(match) : 0,
      .correction = match->prediction.correction.distance,
      .correction_angle = match->prediction.correction.angle,
      .correction_count = match->prediction.correction_count,
      .snapshot_tick = match->mirror.tick,
      .input_stamp = stamper->stamp + stamper->is_holding,
      .input_tick = stamper->acknowledged,
      .late_inputs = stamper->late_count,
      .driven = stamper->body,
      .bytes_received = client->bytes_received,
      .bytes_sent = client->bytes_sent,
      .state = client->state,
      .role = identity->role,
      .uses_udp = lane_endpoint_is_up(&client->context.lane, client->context.now),
      .pending_assets = match->is_live ? scene_sync_count_pending(&match->scene) : 0};
  sized_write(status, 0, size, &found, sizeof found);
  return JOUNCE_OK;
}

uint32_t jounce_next_event(JounceClient *client, JounceEvent *event, uint32_t size) {
  const JounceEvent *next = event_queue_take(&client->context.events);
  if (next != NULL) {
    sized_write(event, 0, size, next, sizeof *next);
  }
  return next != NULL;
}
