// A client's life: its connections, one after another, and their handshakes.
#include "clients/c/core/client.h"

#include <stdlib.h>

#include "clients/c/core/inputs.h"
#include "clients/c/core/protocol_error.h"
#include "clients/c/core/sized_struct.h"

enum {
  MAX_WELCOME_TICK_RATE = 10000,
  MAX_WELCOME_BODIES = 1 << 24,
  MAX_BUDGETED_VIEW_BODIES = 8192
};
enum { MAX_QUEUED_EVENT_BYTES = 256 << 20 };
static const double first_backoff = 0.05, max_backoff = 2;
// Seconds. A game that has not polled has not pinged either, so at most this much of the time
// between two polls counts towards the timeout.
static const double max_silence_per_poll = 0.5;

bool client_check_open(JounceClient *client) {
  const Status *ending = &client->ending;
  if (client->state != JOUNCE_CLOSED) {
    return true;
  }
  return ending->code == STATUS_OK
             ? status_fail(&client->last_error, STATUS_WRONG_STATE, "", "the client has left")
             : status_fail(&client->last_error, ending->code, "", "%s", ending->message);
}

static void close_for_good(JounceClient *client) {
  client->state = JOUNCE_CLOSED;
  relays_give_up(&client->relays);
  event_queue_report(&client->context.events, (JounceEvent){.kind = JOUNCE_EVENT_CLOSED},
                     &client->ending);
}

JounceClient *client_create(const JounceOptions *given, uint32_t size, double now) {
  JounceClient *client = memory_zeroed(1, sizeof *client);
  client->context.now = now;
  client->relays.context = &client->context;
  match_init(&client->match, &client->context);
  client->state = JOUNCE_CONNECTING;
  JounceOptions options;
  if (!sized_read(&options, sizeof options, given, size, &client->ending) ||
      !settings_read(&options, &client->context.settings, &client->ending)) {
    status_prefix_field(&client->ending);
    close_for_good(client);
  }
  text_replace_trimmed(&client->context.identity.token, options.token);
  text_replace_trimmed(&client->context.identity.ticket, options.resume_ticket);
  return client;
}

void client_destroy(JounceClient *client) {
  relays_give_up(&client->relays);
  match_deinit(&client->match);
  context_deinit(&client->context);
  bytes_free(&client->input);
  free(client);
}

static void take_identity(Identity *identity, const Pb(Welcome) * welcome) {
  text_replace(&identity->token, NULL);
  text_replace_trimmed(&identity->ticket, welcome->resume_ticket);
  text_replace(&identity->player, welcome->player);
  text_replace(&identity->world_name, welcome->world != NULL ? welcome->world->name : NULL);
  identity->world = welcome->world != NULL ? welcome->world->id : 0;
  identity->role = (uint32_t)welcome->role;
  identity->relayed = welcome->resumed ? identity->relayed : 0;
  identity->owned.count = 0;
  for (size_t i = 0; i < welcome->n_bodies; i++) {
    array_push(&identity->owned, welcome->bodies[i]);
  }
}

static bool take_welcome(void *target, const Reply *reply, Status *status) {
  JounceClient *client = target;
  if (reply->message == NULL) {
    *status = reply->refusal;
    return false;
  }
  const Pb(Welcome) *welcome = reply->message->welcome;
  if (welcome->tick_rate == 0 || welcome->tick_rate > MAX_WELCOME_TICK_RATE ||
      (welcome->lane != NULL && !lane_endpoint_init(&client->context.lane, welcome->lane))) {
    return protocol_error(status, "its welcome is impossible");
  }
  uint32_t bodies = welcome->limits != NULL ? welcome->limits->max_bodies : 0;
  client->context.max_bodies =
      2 * (bodies < MAX_WELCOME_BODIES ? bodies : MAX_WELCOME_BODIES) + MAX_BUDGETED_VIEW_BODIES;
  client->context.tick_rate = welcome->tick_rate;
  client->context.substeps = welcome->substeps;
  client->state = JOUNCE_CONNECTED;
  client->context.ping_due = 0;
  client->match.desired.world_is_due = client->match.desired.has_world;
  take_identity(&client->context.identity, welcome);
  event_queue_push(&client->context.events,
                   (JounceEvent){.kind = JOUNCE_EVENT_CONNECTED, .number = welcome->resumed != 0});
  relays_resume(&client->relays, welcome);
  return true;
}

bool client_open(JounceClient *client) {
  if (client->is_open || client->state == JOUNCE_CLOSED ||
      client->context.now < client->attempt_due) {
    return false;
  }
  client->is_open = true;
  client->silence = 0;
  client->advanced_at = client->context.now;
  const Identity *identity = &client->context.identity;
  REQUEST(HELLO, hello, Hello, HELLO);
  content.protocol_version = PROTOCOL_VERSION;
  if (identity->token != NULL) {
    content.token = identity->token;
  } else if (identity->ticket != NULL) {
    content.resume_ticket = identity->ticket;
  }
  content.wants_lane = (client->context.settings.flags & JOUNCE_NO_UDP) == 0 &&
                       client->context.settings.transport != CLIENT_TRANSPORT_UNIX;
  content.relayed = identity->relayed;
  requests_send(&client->context.requests, &request,
                (RequestDesc){REQUEST_OWNER_CLIENT, PB(SERVER_MESSAGE__KIND_WELCOME),
                              .handler = take_welcome, .target = client});
  return true;
}

void client_end(JounceClient *client, const Status *reason) {
  if (!client->is_ending) {
    client->is_ending = true;
    client->ending = *reason;
  }
}

static void drop_connection(JounceClient *client, const Status *reason) {
  client->is_open = client->is_ending = false;
  client->input.size = 0;
  match_interrupt(&client->match);
  lane_endpoint_deinit(&client->context.lane);
  asset_store_interrupt(&client->context.assets);
  requests_abandon(&client->context.requests, &client->context.events, reason);
}

static void begin_reconnecting(JounceClient *client) {
  client->state = JOUNCE_RECONNECTING;
  client->attempt_due = client->context.now;
  client->attempt_pause = first_backoff;
  client->attempts_until = client->context.now + client->context.settings.reconnect_seconds;
}

void client_restart(JounceClient *client, const char *token) {
  Status reason;
  status_fail(&reason, STATUS_CANCELLED, "", "the game has reconnected");
  drop_connection(client, &reason);
  text_replace_trimmed(&client->context.identity.token, token);
  client->is_leaving = false;
  begin_reconnecting(client);
}

static bool should_reconnect(const JounceClient *client) {
  StatusCode code = client->ending.code;
  return (code == STATUS_UNAVAILABLE || code == STATUS_TOO_SLOW || code == STATUS_FULL) &&
         (client->context.settings.flags & JOUNCE_NO_RECONNECT) == 0 && !client->is_leaving &&
         (client->state == JOUNCE_CONNECTED ||
          (client->state == JOUNCE_RECONNECTING && client->context.now < client->attempts_until));
}

static void end_connection(JounceClient *client) {
  drop_connection(client, &client->ending);
  if (!should_reconnect(client)) {
    close_for_good(client);
    return;
  }
  if (client->state == JOUNCE_CONNECTED) {
    begin_reconnecting(client);
    event_queue_report(&client->context.events, (JounceEvent){.kind = JOUNCE_EVENT_INTERRUPTED},
                       &client->ending);
  }
  // The clock's low digits jitter the backoff, so that a lost server's players do not all reconnect
  // at once.
  client->attempt_due =
      client->context.now + client->attempt_pause * (1 + fmod(client->context.now * 1e4, 1)) / 2;
  client->attempt_pause = fmin(2 * client->attempt_pause, max_backoff);
}

static void check_connection(JounceClient *client) {
  Status reason;
  client->silence += fmin(client->context.now - client->advanced_at, max_silence_per_poll);
  client->advanced_at = client->context.now;
  if (client->silence > client->context.settings.timeout) {
    status_fail(&reason, STATUS_UNAVAILABLE, "", "%s has not answered for %g s",
                client->context.settings.address, client->context.settings.timeout);
    client_end(client, &reason);
  } else if (client->context.events.bytes > MAX_QUEUED_EVENT_BYTES) {
    status_fail(&reason, STATUS_TOO_LARGE, "", "%d MiB of events wait for jounce_next_event",
                MAX_QUEUED_EVENT_BYTES >> 20);
    client_end(client, &reason);
  }
}

void client_advance(JounceClient *client) {
  if (client->is_open) {
    check_connection(client);
  }
  Status reason;
  if (client->state == JOUNCE_CONNECTED && !client->is_ending &&
      !match_send_requests(&client->match, &reason)) {
    client_end(client, &reason);
  }
  if (client->is_ending) {
    end_connection(client);
  }
  match_advance_clocks(&client->match);
  if (client->state == JOUNCE_CONNECTED) {
    inputs_advance(&client->match);
  }
}
