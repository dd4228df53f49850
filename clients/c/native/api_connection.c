// The public functions of a connection and its events.
#include "clients/c/core/client.h"
#include "clients/c/core/sized_struct.h"
#include "clients/c/native/sockets.h"

// Seconds. A poll that waits wakes this often to do whatever else is due.
static const double longest_sleep = 0.005;

const char *jounce_version(void) { return JOUNCE_VERSION; }

const char *jounce_last_error(const JounceClient *client) { return client->last_error.message; }

static void open_if_due(JounceClient *client) {
  if (client_open(client)) {
    sockets_open(client->sockets);
  }
}

JounceClient *jounce_connect(const JounceOptions *options, uint32_t size) {
  JounceClient *client = client_create(options, size, sockets_now());
  if (client->settings.are_valid && (client->sockets = sockets_create(client)) == NULL) {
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
  client->now = sockets_now();
  client_restart(client, token);
  open_if_due(client);
  return JOUNCE_OK;
}

static bool take_goodbye(JounceClient *client, const Reply *reply, Status *status) {
  (void)status;
  client_end(client, &reply->refusal);
  return true;
}

int32_t jounce_leave(JounceClient *client) {
  if (client->state == JOUNCE_CONNECTED) {
    REQUEST(LEAVE, leave, Leave, LEAVE);
    requests_send(client, &request, (RequestDesc){REQUEST_OWNER_CLIENT, .handler = take_goodbye});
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
  bool has_news = sockets_receive(client->sockets, sleep);
  client->now = sockets_now();
  client_advance(client);
  sockets_send(client->sockets);
  if (!client->is_open) {
    sockets_close(client->sockets);
  }
  return has_news;
}

int32_t jounce_poll(JounceClient *client, double wait) {
  event_queue_release(&client->events);
  client->now = sockets_now();
  double deadline = client->now + wait;
  size_t event_bytes = client->events.bytes;
  bool keeps_polling = client->state != JOUNCE_CLOSED;
  // The first pass sends what the game has asked for since the last poll.
  double sleep = 0;
  while (keeps_polling) {
    keeps_polling =
        !poll_once(client, sleep) && client->events.bytes == event_bytes && client->now < deadline;
    sleep = fmin(deadline - client->now, longest_sleep);
  }
  return client_result(client, client_check_open(client));
}

static uint32_t count_pending(const JounceClient *client) {
  const Match *match = &client->match;
  const uint32_t *assets = client->assets.counts;
  if (!match->is_live) {
    return 0;
  }
  return assets[ASSET_WANTED] + assets[ASSET_REQUESTED] + assets[ASSET_RECEIVING] +
         match->looks.wanted_count + match->looks.requested_count +
         terrain_cache_count_pending(&match->terrain) +
         (!match->has_scene || match->scene_is_requested);
}

int32_t jounce_get_status(JounceClient *client, JounceStatus *status, uint32_t size) {
  const Match *match = &client->match;
  const InputStamper *driver = &client->stamper;
  const Identity *identity = &client->identity;
  JounceStatus found = {.player = identity->player != NULL ? identity->player : "",
                        .resume_ticket = identity->ticket != NULL ? identity->ticket : "",
                        .round_trip = client->clock.round_trip,
                        .server_tick =
                            match->is_live ? server_clock_read(&client->clock, client->now) : 0,
                        .drawn_tick = match->render_clock.tick,
                        .predicted_tick = match->is_live ? prediction_tick(client) : 0,
                        .correction = match->prediction.correction.distance,
                        .correction_angle = match->prediction.correction.angle,
                        .correction_count = match->prediction.correction_count,
                        .snapshot_tick = match->mirror.tick,
                        .input_stamp = driver->stamp + driver->is_holding,
                        .input_tick = driver->acknowledged,
                        .late_inputs = driver->late_count,
                        .driven = driver->body,
                        .bytes_received = client->bytes_received,
                        .bytes_sent = client->bytes_sent,
                        .state = client->state,
                        .role = identity->role,
                        .uses_udp = lane_endpoint_is_up(&client->lane, client->now),
                        .pending_assets = count_pending(client)};
  sized_write(status, 0, size, &found, sizeof found);
  return JOUNCE_OK;
}

uint32_t jounce_next_event(JounceClient *client, JounceEvent *event, uint32_t size) {
  const JounceEvent *next = event_queue_take(&client->events);
  if (next != NULL) {
    sized_write(event, 0, size, next, sizeof *next);
  }
  return next != NULL;
}
