// Admission, and requests about players.
#include <stdlib.h>

#include "server/changes/presence.h"
#include "server/protocol/checks.h"
#include "server/requests/handlers.h"

enum { MAX_REASON_BYTES = 1000 };

bool session_admit(ServerState *server, Call *call) {
  const Pb(Hello) *hello = call->request->hello;
  if (server->seats.config.keys == NULL) {
    return !atomic_load(&server->seats.is_closed) || seats_fail_as_closed(&call->status);
  }
  HashMapEntry used_token = {0};
  Seat *seat =
      hello->resume_ticket[0] != '\0'
          ? seats_resume(&server->seats, server->sim, hello->resume_ticket, &call->status)
          : seats_enter(&server->seats, server->sim, hello->token, &used_token, &call->status);
  if (seat == NULL) {
    return false;
  }
  relay_history_catch_up(&seat->relay_history, hello->relayed);
  presence_connect(server, seat, call->session, used_token);
  relay_history_send_after(&seat->relay_history, hello->relayed, call->session, &call->after_reply);
  return true;
}

uint64_t *seat_list_bodies(Seat *seat, const World *world, size_t *count) {
  seat_prune_owned_bodies(seat, world);
  uint64_t *bodies = memory_zeroed(seat->owned_body_count, sizeof *bodies);
  for (*count = 0; *count < seat->owned_body_count; ++*count) {
    bodies[*count] = seat->owned_bodies[*count].body;
  }
  return bodies;
}

Progress handle_leave(ServerState *server, Call *call) {
  if (call->session->seat != NULL) {
    call->session->seat->is_leaving = true;
    presence_log_seat(server, call->session->seat);
  }
  return call_reply_done(call);
}

Progress handle_list_players(ServerState *server, Call *call) {
  const World *world = world_by_id(server->sim, call->request->list_players->world, &call->status);
  if (world == NULL) {
    return PROGRESS_FAILED;
  }
  Pb(Players) list = PB(PLAYERS__INIT);
  Bytes pointers = {0};
  for (Seat *seat = NULL; (seat = seats_next_player(&server->seats, world, seat)) != NULL;) {
    Pb(Player) *player = memory_zeroed(1, sizeof *player);
    *player = (Pb(Player))PB(PLAYER__INIT);
    player->name = seat->grant.player;
    const PlayerSettings *team = roster_team(&server->rosters[world->index], seat->audience);
    player->team = team != NULL ? (char *)team->team : "";
    player->connected = seat->session != NULL;
    player->bodies = seat_list_bodies(seat, world, &player->n_bodies);
    bytes_append(&pointers, &player, sizeof(void *));
    list.n_players++;
  }
  list.players = (Pb(Player) **)pointers.data;
  SERVER_MESSAGE(message, PLAYERS, players, &list);
  call_reply(call, &message);
  for (size_t i = 0; i < list.n_players; i++) {
    free(list.players[i]->bodies);
    free(list.players[i]);
  }
  bytes_free(&pointers);
  return PROGRESS_DONE;
}

Progress handle_kick(ServerState *server, Call *call) {
  const Pb(Kick) *request = call->request->kick;
  const World *world = world_by_id(server->sim, request->world, &call->status);
  if (world == NULL) {
    return PROGRESS_FAILED;
  }
  Seat *seat = seats_find_player(&server->seats, world, request->player);
  if (seat == NULL) {
    seats_fail_for_player(world, request->player, "player", &call->status);
    return PROGRESS_FAILED;
  }
  if (strlen(request->reason) > MAX_REASON_BYTES) {
    status_fail(&call->status, STATUS_TOO_LARGE, "reason", "%zu bytes are over the limit of %d",
                strlen(request->reason), MAX_REASON_BYTES);
    return PROGRESS_FAILED;
  }
  Status goodbye;
  status_fail(&goodbye, STATUS_KICKED, "", "%s",
              request->reason[0] != '\0' ? request->reason
                                         : "the game has ended this player's seat");
  presence_kick(server, seat, &goodbye);
  return call_reply_done(call);
}
