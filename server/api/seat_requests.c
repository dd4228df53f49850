// Admission, and requests about players.
#include <stdlib.h>

#include "api/handlers.h"
#include "api/presence.h"
#include "api/subject.h"
#include "api/values.h"

enum { MAX_REASON_BYTES = 1000 };

bool session_admit(Host *host, Call *call) {
  const Pb(Hello) *hello = call->request->hello;
  if (host->seats.config.keys == NULL) {
    return !atomic_load(&host->seats.is_closed) || seats_fail_as_closed(&call->status);
  }
  TableEntry used_token = {0};
  Seat *seat = hello->resume_ticket[0] != '\0'
                   ? seats_resume(&host->seats, host->sim, hello->resume_ticket, &call->status)
                   : seats_enter(&host->seats, host->sim, hello->token, &used_token, &call->status);
  if (seat == NULL) {
    return false;
  }
  letterbox_catch_up(&seat->letters, hello->relayed);
  presence_arrive(host, seat, call->session, used_token);
  letterbox_send_after(&seat->letters, hello->relayed, call->session, &call->sequel);
  return true;
}

uint64_t *seat_list_bodies(Seat *seat, const World *world, size_t *count) {
  seat_prune(seat, world);
  uint64_t *bodies = memory_zeroed(seat->holding_count, sizeof *bodies);
  for (*count = 0; *count < seat->holding_count; ++*count) {
    bodies[*count] = seat->holdings[*count].body;
  }
  return bodies;
}

Progress handle_leave(Host *host, Call *call) {
  if (call->session->seat != NULL) {
    call->session->seat->is_leaving = true;
    presence_log_seat(host, call->session->seat);
  }
  return call_reply_done(call);
}

Progress handle_list_players(Host *host, Call *call) {
  const World *world = world_by_id(host->sim, call->request->list_players->world, &call->status);
  if (world == NULL) {
    return PROGRESS_FAILED;
  }
  Pb(Players) list = PB(PLAYERS__INIT);
  Bytes pointers = {0};
  for (Seat *seat = NULL; (seat = seats_next_player(&host->seats, world, seat)) != NULL;) {
    Pb(Player) *player = memory_zeroed(1, sizeof *player);
    *player = (Pb(Player))PB(PLAYER__INIT);
    player->name = seat->grant.player;
    const PlayerSettings *team = roster_team(&host->rosters[world->place], seat->audience);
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

Progress handle_set_owner(Host *host, Call *call) {
  const Pb(SetOwner) *request = call->request->set_owner;
  World *world = world_by_id(host->sim, request->world, &call->status);
  Subject target;
  if (world == NULL || !subject_find(call, world, request->body, &target)) {
    return PROGRESS_FAILED;
  }
  Seat *owner = seats_find_player(&host->seats, world, request->player);
  if (owner == NULL && request->player[0] != '\0') {
    seats_fail_for_player(world, request->player, "player", &call->status);
    return PROGRESS_FAILED;
  }
  if (call->rehearsal != NULL) {
    return PROGRESS_DONE;
  }
  for (Seat *seat = NULL; (seat = seats_next_player(&host->seats, world, seat)) != NULL;) {
    Holding *owned = seat_find_holding(seat, target.id);
    if (owned != NULL) {
      presence_release(host, world, seat, owned, seat == owner);
    }
  }
  if (owner != NULL) {
    seat_hold(owner, world, target.id, false);
  }
  world->version++; // so that a paused world sends a frame, and the players' views update
  return call_reply_done(call);
}

Progress handle_kick(Host *host, Call *call) {
  const Pb(Kick) *request = call->request->kick;
  const World *world = world_by_id(host->sim, request->world, &call->status);
  if (world == NULL) {
    return PROGRESS_FAILED;
  }
  Seat *seat = seats_find_player(&host->seats, world, request->player);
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
  presence_kick(host, seat, &goodbye);
  return call_reply_done(call);
}
