#include "server/changes/presence.h"

#include "platform/clock.h"
#include "server/changes/change_log.h"
#include "server/changes/driving.h"
#include "server/changes/outbox.h"
#include "server/changes/saved_seat.h"
#include "server/sim/body.h"

// Returns NULL if the world is gone, or if the seat is for all worlds.
static World *world_of(const ServerState *server, const Seat *seat) {
  return world_at(server->sim, seat->grant.world_index, seat->grant.world);
}

static void publish_presence(ServerState *server, Seat *seat, Pb(Presence) presence) {
  const World *world = world_of(server, seat);
  if (world == NULL || seat->grant.access != ACCESS_PLAYER) {
    return;
  }
  Pb(PlayerChanged) changed = PB(PLAYER_CHANGED__INIT);
  changed.player = seat->grant.player;
  changed.presence = presence;
  EVENT(event, PLAYER_CHANGED, player_changed, &changed);
  server_publish_event(server, world, &event);
}

// Takes the session's seat away and closes its connection. Its queued requests are refused.
static void evict_session(ServerState *server, Session *session, const Status *goodbye) {
  session_stop_driving(server, session);
  session->seat = NULL;
  session->has_lost_seat = true;
  ThreadMessage *message = thread_message_create(THREAD_MESSAGE_GOODBYE, session);
  server_message_pack_goodbye(goodbye, &message->packed);
  server_post_message(server, message);
}

// Call this before applying the change to the world, so that the log has them in order.
static void log_change(ServerState *server, const Seat *seat, Pb(Presence) presence,
                       HashMapEntry used_token) {
  SavedSeatStorage report;
  Pb(SeatChange) content = PB(SEAT_CHANGE__INIT);
  content.has_presence = presence != 0;
  content.presence = presence;
  content.seat = seat_describe(seat, &report);
  Pb(UsedTokens) tokens = PB(USED_TOKENS__INIT);
  tokens.n_ids = tokens.n_expires = 1;
  tokens.ids = (uint64_t[]){used_token.key};
  tokens.expires = (uint32_t[]){used_token.value};
  content.tokens = used_token.key != 0 ? &tokens : NULL;
  CHANGE(change, SEAT, seat, &content);
  change_log_add(server, world_of(server, seat), &change);
}

void presence_log_seat(ServerState *server, const Seat *seat) {
  log_change(server, seat, 0, (HashMapEntry){0});
}

static void expire_controls(ServerState *server, World *world, OwnedBody *owned) {
  if (owned->neutral_tick != 0 && body_is_alive(world, owned->body)) {
    server_set_controls(server, world, owned->body, (Controls){0});
  }
  owned->neutral_tick = 0;
}

static void end_seat(ServerState *server, Seat *seat, Pb(Presence) presence) {
  World *world = world_of(server, seat);
  publish_presence(server, seat, presence);
  for (uint32_t i = 0; world != NULL && i < seat->owned_body_count; i++) {
    OwnedBody *owned = &seat->owned_bodies[i];
    if (owned->is_own_spawn && body_is_alive(world, owned->body)) {
      body_remove(server->sim, world, owned->body);
    } else {
      expire_controls(server, world, owned);
    }
  }
  seats_remove(&server->seats, seat);
}

static void leave_seat(ServerState *server, Seat *seat) {
  log_change(server, seat, PB(PRESENCE__PRESENCE_LEFT), (HashMapEntry){0});
  end_seat(server, seat, PB(PRESENCE__PRESENCE_LEFT));
}

static void start_grace_period(ServerState *server, Seat *seat) {
  log_change(server, seat, PB(PRESENCE__PRESENCE_DROPPED), (HashMapEntry){0});
  World *world = world_of(server, seat);
  for (uint32_t i = 0; world != NULL && i < seat->owned_body_count; i++) {
    expire_controls(server, world, &seat->owned_bodies[i]);
  }
  seat->session = NULL;
  seat->grace_ends_ns = clock_now_ns() + server->seats.config.grace_seconds * NS_PER_SECOND;
  publish_presence(server, seat, PB(PRESENCE__PRESENCE_DROPPED));
}

void presence_connect(ServerState *server, Seat *seat, Session *session, HashMapEntry used_token) {
  seat->is_resumed = seat->session != NULL || seat->grace_ends_ns != 0;
  Pb(Presence) presence =
      seat->is_resumed ? PB(PRESENCE__PRESENCE_RESUMED) : PB(PRESENCE__PRESENCE_JOINED);
  log_change(server, seat, presence, used_token);
  if (seat->session != NULL) {
    Status goodbye;
    status_fail(&goodbye, STATUS_REPLACED, "", "another connection has taken this one's seat");
    evict_session(server, seat->session, &goodbye);
  }
  seat->session = session;
  session->seat = seat;
  session->grant = seat->grant;
  publish_presence(server, seat, presence);
}

void presence_confirm_ticket(ServerState *server, Seat *seat) {
  if (seat->has_previous_ticket) {
    seat->has_previous_ticket = false;
    presence_log_seat(server, seat);
  }
}

void presence_disconnect(ServerState *server, Seat *seat) {
  (seat->is_leaving || server->seats.config.grace_seconds == 0 ? leave_seat
                                                               : start_grace_period)(server, seat);
}

// During a replay a seat has no session, so it counts as connected while it has no grace period.
bool presence_replay(ServerState *server, const Pb(SeatChange) * change, Status *status) {
  Pb(Presence) presence = change->has_presence ? change->presence : 0;
  bool joins = presence == PB(PRESENCE__PRESENCE_JOINED);
  Seat *seat = seats_find(&server->seats, change->seat->number);
  if (change->tokens != NULL && !seats_read_tokens(&server->seats, change->tokens, status)) {
    return false;
  }
  Status ignored;
  if (change->seat->world != 0 && world_by_id(server->sim, change->seat->world, &ignored) == NULL) {
    return true; // a seat outlasts its world for a while, but nobody can resume it
  }
  if (!joins && seat == NULL) {
    return status_fail(status, STATUS_NOT_FOUND, "seat", "there is none with that number");
  }
  seat = seat_read(server, change->seat, joins ? NULL : seat, status);
  if (seat == NULL) {
    return false;
  }
  if (joins || presence == PB(PRESENCE__PRESENCE_RESUMED)) {
    seat->grace_ends_ns = 0;
    publish_presence(server, seat, presence);
  } else if (presence != 0) {
    (presence == PB(PRESENCE__PRESENCE_DROPPED) ? start_grace_period : leave_seat)(server, seat);
  }
  return true;
}

void presence_kick(ServerState *server, Seat *seat, const Status *goodbye) {
  if (seat->session != NULL) {
    evict_session(server, seat->session, goodbye);
  }
  end_seat(server, seat, PB(PRESENCE__PRESENCE_KICKED));
}

void presence_expire_seats(ServerState *server) {
  uint64_t now_ns = clock_now_ns();
  for (Seat *seat = server->seats.first, *next = NULL; seat != NULL; seat = next) {
    next = seat->next;
    if (seat->session == NULL && now_ns >= seat->grace_ends_ns) {
      leave_seat(server, seat);
    }
  }
}

void presence_expire_controls(ServerState *server) {
  for (Seat *seat = server->seats.first; seat != NULL; seat = seat->next) {
    World *world = world_of(server, seat);
    for (uint32_t i = 0; world != NULL && i < seat->owned_body_count; i++) {
      if (world->tick >= seat->owned_bodies[i].neutral_tick) {
        expire_controls(server, world, &seat->owned_bodies[i]);
      }
    }
  }
}

void presence_release_body(ServerState *server, World *world, Seat *seat, OwnedBody *owned,
                           bool keep_driving) {
  bool stops = !keep_driving && seat->session != NULL && seat->session->driving.body == owned->body;
  expire_controls(server, world, owned);
  *owned = seat->owned_bodies[--seat->owned_body_count];
  if (stops) {
    session_stop_driving(server, seat->session);
  }
}
