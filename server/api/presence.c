#include "api/presence.h"

#include "api/handlers.h"
#include "api/saved_seats.h"
#include "base/clock.h"
#include "sim/body.h"

// Returns NULL if the world is gone, or if the seat is for all worlds.
static World *world_of(const Host *host, const Seat *seat) {
  return world_at(host->sim, seat->grant.world_place, seat->grant.world);
}

static void publish_presence(Host *host, Seat *seat, Pb(Presence) presence) {
  const World *world = world_of(host, seat);
  if (world == NULL || seat->grant.access != ACCESS_PLAYER) {
    return;
  }
  Pb(PlayerChanged) changed = PB(PLAYER_CHANGED__INIT);
  changed.player = seat->grant.player;
  changed.presence = presence;
  EVENT(event, PLAYER_CHANGED, player_changed, &changed);
  host_announce(host, world, &event);
}

// Takes the session's seat away and closes its connection. Its queued requests are refused.
static void evict_session(Host *host, Session *session, const Status *goodbye) {
  session_stop_driving(host, session);
  session->seat = NULL;
  session->is_ousted = true;
  Note *message = note_create(NOTE_GOODBYE, session);
  message_pack_goodbye(goodbye, &message->message);
  host_post(host, message);
}

// Call this before applying the change to the world, so that the log has them in order.
static void log_change(Host *host, const Seat *seat, Pb(Presence) presence, TableEntry used_token) {
  SeatReport report;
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
  change_log_add(host, world_of(host, seat), &change);
}

void presence_log_seat(Host *host, const Seat *seat) { log_change(host, seat, 0, (TableEntry){0}); }

static void expire_controls(Host *host, World *world, Holding *owned) {
  if (owned->neutral_tick != 0 && body_lives(world, owned->body)) {
    host_steer_body(host, world, owned->body, (Steering){0});
  }
  owned->neutral_tick = 0;
}

static void end_seat(Host *host, Seat *seat, Pb(Presence) presence) {
  World *world = world_of(host, seat);
  publish_presence(host, seat, presence);
  for (uint32_t i = 0; world != NULL && i < seat->holding_count; i++) {
    Holding *owned = &seat->holdings[i];
    if (owned->is_own_spawn && body_lives(world, owned->body)) {
      body_remove(host->sim, world, owned->body);
    } else {
      expire_controls(host, world, owned);
    }
  }
  seats_remove(&host->seats, seat);
}

static void leave_seat(Host *host, Seat *seat) {
  log_change(host, seat, PB(PRESENCE__PRESENCE_LEFT), (TableEntry){0});
  end_seat(host, seat, PB(PRESENCE__PRESENCE_LEFT));
}

static void start_grace_period(Host *host, Seat *seat) {
  log_change(host, seat, PB(PRESENCE__PRESENCE_DROPPED), (TableEntry){0});
  World *world = world_of(host, seat);
  for (uint32_t i = 0; world != NULL && i < seat->holding_count; i++) {
    expire_controls(host, world, &seat->holdings[i]);
  }
  seat->session = NULL;
  seat->ends_ns = clock_now_ns() + host->seats.config.grace_seconds * NS_PER_SECOND;
  publish_presence(host, seat, PB(PRESENCE__PRESENCE_DROPPED));
}

void presence_arrive(Host *host, Seat *seat, Session *session, TableEntry used_token) {
  seat->is_resumed = seat->session != NULL || seat->ends_ns != 0;
  Pb(Presence) presence =
      seat->is_resumed ? PB(PRESENCE__PRESENCE_RESUMED) : PB(PRESENCE__PRESENCE_JOINED);
  log_change(host, seat, presence, used_token);
  if (seat->session != NULL) {
    Status goodbye;
    status_fail(&goodbye, STATUS_REPLACED, "", "another connection has taken this one's seat");
    evict_session(host, seat->session, &goodbye);
  }
  seat->session = session;
  session->seat = seat;
  session->grant = seat->grant;
  publish_presence(host, seat, presence);
}

void presence_confirm(Host *host, Seat *seat) {
  if (seat->has_previous_ticket) {
    seat->has_previous_ticket = false;
    presence_log_seat(host, seat);
  }
}

void presence_depart(Host *host, Seat *seat) {
  (seat->is_leaving || host->seats.config.grace_seconds == 0 ? leave_seat : start_grace_period)(host, seat);
}

// During a replay a seat has no session, so it counts as connected while it has no grace period.
bool presence_replay(Host *host, const Pb(SeatChange) * change, Status *status) {
  Pb(Presence) presence = change->has_presence ? change->presence : 0;
  bool joins = presence == PB(PRESENCE__PRESENCE_JOINED);
  Seat *seat = seats_find(&host->seats, change->seat->number);
  if (change->tokens != NULL && !seats_read_tokens(&host->seats, change->tokens, status)) {
    return false;
  }
  Status ignored;
  if (change->seat->world != 0 && world_by_id(host->sim, change->seat->world, &ignored) == NULL) {
    return true; // a seat outlasts its world for a while, but nobody can resume it
  }
  if (!joins && seat == NULL) {
    return status_fail(status, STATUS_NOT_FOUND, "seat", "there is none with that number");
  }
  seat = seat_read(host, change->seat, joins ? NULL : seat, status);
  if (seat == NULL) {
    return false;
  }
  if (joins || presence == PB(PRESENCE__PRESENCE_RESUMED)) {
    seat->ends_ns = 0;
    publish_presence(host, seat, presence);
  } else if (presence != 0) {
    (presence == PB(PRESENCE__PRESENCE_DROPPED) ? start_grace_period : leave_seat)(host, seat);
  }
  return true;
}

void presence_kick(Host *host, Seat *seat, const Status *goodbye) {
  if (seat->session != NULL) {
    evict_session(host, seat->session, goodbye);
  }
  end_seat(host, seat, PB(PRESENCE__PRESENCE_KICKED));
}

void presence_tend(Host *host) {
  uint64_t now_ns = clock_now_ns();
  for (Seat *seat = host->seats.first, *next = NULL; seat != NULL; seat = next) {
    next = seat->next;
    if (seat->session == NULL && now_ns >= seat->ends_ns) {
      leave_seat(host, seat);
    }
  }
}

void presence_lapse_controls(Host *host) {
  for (Seat *seat = host->seats.first; seat != NULL; seat = seat->next) {
    World *world = world_of(host, seat);
    for (uint32_t i = 0; world != NULL && i < seat->holding_count; i++) {
      if (world->tick >= seat->holdings[i].neutral_tick) {
        expire_controls(host, world, &seat->holdings[i]);
      }
    }
  }
}

void presence_release(Host *host, World *world, Seat *seat, Holding *owned, bool keep_driving) {
  bool stops =
      !keep_driving && seat->session != NULL && seat->session->driven.body == owned->body;
  expire_controls(host, world, owned);
  *owned = seat->holdings[--seat->holding_count];
  if (stops) {
    session_stop_driving(host, seat->session);
  }
}
