// The request that relays the game's own messages between logic and players.
#include <search.h>
#include <stdlib.h>

#include "platform/clock.h"
#include "server/changes/outbox.h"
#include "server/requests/handlers.h"

enum {
  MAX_RECIPIENTS = 4096,
  // At this rate a player takes minutes to fill a journal of the default size.
  PLAYER_BYTES_PER_SECOND = 16384,
  PLAYER_BURST_BYTES = 65536,
  OVERHEAD_BYTES = 64, // roughly what the event adds to each message
};

static bool check_player_rate(Call *call) {
  TokenBucket *bucket = &call->session->seat->relay_bucket;
  double cost = (double)call->request->relay->data.len + OVERHEAD_BYTES;
  if (token_bucket_refill(bucket, PLAYER_BYTES_PER_SECOND, PLAYER_BURST_BYTES, clock_now_ns()) <
      cost) {
    return status_fail(&call->status, STATUS_TOO_FAST, "data",
                       "a player may relay %d bytes a second and %d at once, with %d added for "
                       "each message",
                       PLAYER_BYTES_PER_SECOND, PLAYER_BURST_BYTES, OVERHEAD_BYTES);
  }
  bucket->spent += cost;
  return true;
}

static bool relay_to_logic(ServerState *server, Call *call, const World *world) {
  const Pb(Relay) *request = call->request->relay;
  if (request->n_players > 0) {
    return status_fail(&call->status, STATUS_FORBIDDEN, "players", "only logic may set it");
  }
  if (!server->change_log.is_replaying && !check_player_rate(call)) {
    return false;
  }
  Pb(PlayerMessage) message = PB(PLAYER_MESSAGE__INIT);
  message.player = call->session->grant.player;
  message.data = request->data;
  call->session->seat->relays_accepted++;
  EVENT(event, PLAYER_MESSAGE, player_message, &message);
  server_publish_event(server, world, &event);
  return true;
}

static int compare_seats(const void *a, const void *b) {
  return strcmp((*(Seat *const *)a)->grant.player, (*(Seat *const *)b)->grant.player);
}

static int compare_name_to_seat(const void *name, const void *seat) {
  return strcmp(name, (*(Seat *const *)seat)->grant.player);
}

// Marks the seats that the request names, so that a name given twice counts once.
static bool choose_seats(const Pb(Relay) * request, const World *world, Seat **seats, size_t count,
                         bool *is_chosen, Status *status) {
  if (request->n_players > MAX_RECIPIENTS) {
    return status_fail(status, STATUS_TOO_LARGE, "players", "%zu are over the limit of %d",
                       request->n_players, MAX_RECIPIENTS);
  }
  // For one name, the usual case, a linear search is faster than sorting.
  bool is_sorted = request->n_players > 1;
  if (is_sorted) {
    qsort(seats, count, sizeof(void *), compare_seats);
  }
  for (size_t i = 0; i < request->n_players; i++) {
    const char *name = request->players[i];
    Seat **found = is_sorted ? bsearch(name, seats, count, sizeof(void *), compare_name_to_seat)
                             : lfind(name, seats, &count, sizeof(void *), compare_name_to_seat);
    if (found == NULL) {
      return seats_fail_for_player(world, name, "", status) ||
             status_nest(status, "players[%zu]", i);
    }
    is_chosen[found - seats] = true;
  }
  return true;
}

static bool relay_to_players(ServerState *server, Call *call, const World *world) {
  const Pb(Relay) *request = call->request->relay;
  Bytes list = {0};
  Seat **seats = (Seat **)bytes_extend(&list, 0);
  for (Seat *seat = NULL; (seat = seats_next_player(&server->seats, world, seat)) != NULL;) {
    bytes_append(&list, &seat, sizeof(void *));
    seats = (Seat **)list.data;
  }
  size_t count = list.size / sizeof(void *);
  bool *is_chosen = memory_zeroed(count, sizeof *is_chosen);
  bool ok = choose_seats(request, world, seats, count, is_chosen, &call->status);
  RelayMessage *relay = relay_message_create(world->tick, request->data.data, request->data.len);
  for (size_t i = 0; ok && i < count; i++) {
    if (request->n_players > 0 && !is_chosen[i]) {
      continue;
    }
    relay_history_add(&seats[i]->relay_history, relay);
    if (seats[i]->session != NULL) {
      server_post_message(server,
                          relay_history_send_last(&seats[i]->relay_history, seats[i]->session));
    }
  }
  relay_message_release(relay);
  free(is_chosen);
  bytes_free(&list);
  return ok;
}

Progress handle_relay(ServerState *server, Call *call) {
  const Pb(Relay) *request = call->request->relay;
  const World *world = world_by_id(server->sim, request->world, &call->status);
  if (world == NULL) {
    return PROGRESS_FAILED;
  }
  if (request->data.len > RELAY_MESSAGE_MAX_BYTES) {
    status_fail(&call->status, STATUS_TOO_LARGE, "data", "%zu bytes are over the limit of %d",
                request->data.len, RELAY_MESSAGE_MAX_BYTES);
    return PROGRESS_FAILED;
  }
  bool ok = call->session->grant.access == ACCESS_LOGIC ? relay_to_players(server, call, world)
                                                        : relay_to_logic(server, call, world);
  return ok ? call_reply_done(call) : PROGRESS_FAILED;
}
