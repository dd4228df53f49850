#include "api/seats.h"

#include <openssl/crypto.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/secret.h"
#include "sim/body.h"
#include "stream/pilot.h"

enum { LEAST_SWEEP = 1024 };

static void free_seat(Seat **link) {
  Seat *seat = *link;
  *link = seat->next;
  free(seat->holdings);
  free(seat);
}

void seats_deinit(Seats *seats) {
  while (seats->first != NULL) {
    free_seat(&seats->first);
  }
  table_free(&seats->used_tokens);
}

static void forget_expired_tokens(Seats *seats, double now) {
  Table kept = {0};
  for (uint32_t i = 0; i < seats->used_tokens.size; i++) {
    TableEntry entry = seats->used_tokens.entries[i];
    if (entry.key != 0 && entry.value >= now) {
      table_put(&kept, entry.key, entry.value);
    }
  }
  table_free(&seats->used_tokens);
  seats->used_tokens = kept;
  seats->sweep_at = kept.count + kept.count / 2 + LEAST_SWEEP;
}

static bool use_token(Seats *seats, const Token *token, double now, Status *status) {
  if (table_get(&seats->used_tokens, token->id) != TABLE_NONE) {
    return status_fail(status, STATUS_UNAUTHENTICATED, "token", "its `jti` has been used");
  }
  if (seats->used_tokens.count >= seats->sweep_at) {
    forget_expired_tokens(seats, now);
  }
  table_put(&seats->used_tokens, token->id, (uint32_t)ceil(token->expires));
  return true;
}

static Seat *issue_ticket(Seat *seat) {
  uint8_t secret[TICKET_DIGITS / 2];
  secret_fill(secret, sizeof secret);
  OPENSSL_buf2hexstr_ex(seat->ticket, sizeof seat->ticket, NULL, secret, sizeof secret, '\0');
  seat->is_leaving = false;
  return seat;
}

Seat *seats_enter(Seats *seats, const Sim *sim, const char *text, Status *status) {
  double now = (double)time(NULL);
  Token token;
  Grant *grant = &token.grant;
  if (!token_read(text, &seats->config.key, seats->config.audience, now, &token, status)) {
    return NULL;
  }
  if (grant->world_name[0] != '\0') {
    const World *world = world_by_name(sim, grant->world_name, status);
    if (world == NULL) {
      status_fail(status, status->code, "token", "%s", status->message);
      return NULL;
    }
    grant->world = world->id;
    grant->world_place = world->place;
  }
  if (!use_token(seats, &token, now, status)) {
    return NULL;
  }
  Seat *seat =
      grant->access == ACCESS_PLAYER ? seats_find_player(seats, grant->world, grant->player) : NULL;
  if (seat == NULL) {
    seat = memory_zeroed(1, sizeof *seat);
    seat->next = seats->first;
    seats->first = seat;
  }
  seat->grant = *grant;
  return issue_ticket(seat);
}

static bool has_ended(const Seat *seat, uint64_t now_ns) {
  return seat->session == NULL && now_ns >= seat->ends_ns;
}

Seat *seats_resume(Seats *seats, const Sim *sim, const char *ticket, Status *status) {
  uint64_t now_ns = clock_now_ns();
  for (Seat *seat = seats->first; seat != NULL && strlen(ticket) == TICKET_DIGITS;
       seat = seat->next) {
    const Grant *grant = &seat->grant;
    if (CRYPTO_memcmp(seat->ticket, ticket, TICKET_DIGITS) == 0 && !has_ended(seat, now_ns) &&
        (grant->world == 0 || world_at(sim, grant->world_place, grant->world) != NULL)) {
      return issue_ticket(seat);
    }
  }
  status_fail(status, STATUS_UNAUTHENTICATED, "resume_ticket",
              "it has been used, or its grace period or its world has ended");
  return NULL;
}

static void lapse(Sim *sim, World *world, Holding *holding) {
  if (holding->neutral_tick != 0 && body_lives(world, holding->body)) {
    body_set_controls(sim, world, holding->body, (Controls){0});
  }
  holding->neutral_tick = 0;
}

void seat_vacate(const Seats *seats, Sim *sim, Seat *seat) {
  World *world = world_at(sim, seat->grant.world_place, seat->grant.world);
  for (uint32_t i = 0; world != NULL && i < seat->holding_count; i++) {
    lapse(sim, world, &seat->holdings[i]);
  }
  seat->session = NULL;
  seat->ends_ns =
      clock_now_ns() + (seat->is_leaving ? 0 : seats->config.grace_seconds * NS_PER_SECOND);
}

void seats_tend(Seats *seats, Sim *sim) {
  uint64_t now_ns = clock_now_ns();
  for (Seat **link = &seats->first; *link != NULL;) {
    Seat *seat = *link;
    World *world = world_at(sim, seat->grant.world_place, seat->grant.world);
    bool ends = has_ended(seat, now_ns);
    for (uint32_t i = 0; world != NULL && i < seat->holding_count; i++) {
      Holding *holding = &seat->holdings[i];
      if (ends && holding->is_own_spawn && body_lives(world, holding->body)) {
        body_remove(sim, world, holding->body);
      } else if (world->tick >= holding->neutral_tick) {
        lapse(sim, world, holding);
      }
    }
    if (ends) {
      free_seat(link);
    } else {
      link = &seat->next;
    }
  }
}

Seat *seats_find_player(const Seats *seats, uint32_t world, const char *name) {
  uint64_t now_ns = clock_now_ns();
  for (Seat *seat = seats->first; seat != NULL; seat = seat->next) {
    if (seat->grant.access == ACCESS_PLAYER && seat->grant.world == world &&
        strcmp(seat->grant.player, name) == 0 && !has_ended(seat, now_ns)) {
      return seat;
    }
  }
  return NULL;
}

Holding *seat_find_holding(const Seat *seat, uint64_t body) {
  for (uint32_t i = 0; i < seat->holding_count; i++) {
    if (seat->holdings[i].body == body) {
      return &seat->holdings[i];
    }
  }
  return NULL;
}

void seat_prune(Seat *seat, const World *world) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < seat->holding_count; i++) {
    if (body_lives(world, seat->holdings[i].body)) {
      seat->holdings[kept++] = seat->holdings[i];
    }
  }
  seat->holding_count = kept;
}

void seat_hold(Seat *seat, const World *world, uint64_t body, bool is_own_spawn) {
  seat_prune(seat, world);
  seat->holdings = memory_resize(seat->holdings, seat->holding_count + 1, sizeof *seat->holdings);
  seat->holdings[seat->holding_count++] = (Holding){body, is_own_spawn, 0};
}

void seat_lease_controls(const Seat *seat, const World *world, uint64_t body) {
  seat_find_holding(seat, body)->neutral_tick =
      world->tick + pilot_patience((uint32_t)lround(1 / world->tick_seconds));
}

void seat_release(Sim *sim, World *world, Seat *seat, Holding *holding) {
  lapse(sim, world, holding);
  *holding = seat->holdings[--seat->holding_count];
}
