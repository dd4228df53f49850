#include "server/session/seats.h"

#include <openssl/crypto.h>
#include <stdlib.h>

#include "common/crypto/secret.h"
#include "server/replication/input_buffer.h"
#include "server/session/roster.h"
#include "server/sim/body.h"

enum { MIN_SWEEP_COUNT = 1024 };

void seats_init(Seats *seats, uint32_t max_worlds) {
  *seats = (Seats){.players = memory_zeroed(max_worlds, sizeof(Seat *))};
}

void seats_deinit(Seats *seats) {
  while (seats->first != NULL) {
    seats_remove(seats, seats->first);
  }
  hash_map_free(&seats->used_tokens);
  hash_map_free(&seats->index_by_number);
  bytes_free(&seats->all);
  free(seats->players);
}

Seat *seats_add(Seats *seats, const Grant *grant, uint64_t number) {
  Seat *seat = memory_zeroed(1, sizeof *seat);
  seat->number = number != 0 ? number : seats->last_number + 1;
  seats->last_number = seat->number > seats->last_number ? seat->number : seats->last_number;
  hash_map_put(&seats->index_by_number, seat->number, seats->index_by_number.count);
  bytes_append(&seats->all, &seat, sizeof(void *));
  seat->grant = *grant;
  seat->audience = audience_of_player(grant->player);
  seat->next = seats->first;
  seats->first = seat;
  if (grant->access == ACCESS_PLAYER) {
    seat->next_player = seats->players[grant->world_index];
    seats->players[grant->world_index] = seat;
  }
  return seat;
}

Seat *seats_find(const Seats *seats, uint64_t number) {
  uint32_t index = number != 0 ? hash_map_get(&seats->index_by_number, number) : HASH_MAP_NONE;
  return index != HASH_MAP_NONE ? ((Seat **)seats->all.data)[index] : NULL;
}

static void remove_from_index(Seats *seats, const Seat *seat) {
  Seat **all = (Seat **)seats->all.data;
  uint32_t index = hash_map_get(&seats->index_by_number, seat->number);
  all[index] = all[seats->index_by_number.count - 1];
  seats->all.size -= sizeof(void *);
  hash_map_put(&seats->index_by_number, all[index]->number, index);
  hash_map_remove(&seats->index_by_number, seat->number);
}

void seats_remove(Seats *seats, Seat *seat) {
  remove_from_index(seats, seat);
  Seat **link = &seats->first;
  while (*link != seat) {
    link = &(*link)->next;
  }
  *link = seat->next;
  if (seat->grant.access == ACCESS_PLAYER) {
    link = &seats->players[seat->grant.world_index];
    while (*link != seat) {
      link = &(*link)->next_player;
    }
    *link = seat->next_player;
  }
  relay_history_free(&seat->relay_history);
  free(seat->owned_bodies);
  free(seat);
}

static void forget_expired_tokens(Seats *seats, double now) {
  HashMap kept = {0};
  for (uint32_t i = 0; i < seats->used_tokens.capacity; i++) {
    HashMapEntry entry = seats->used_tokens.entries[i];
    if (entry.key != 0 && entry.value >= now) {
      hash_map_put(&kept, entry.key, entry.value);
    }
  }
  hash_map_free(&seats->used_tokens);
  seats->used_tokens = kept;
  seats->sweep_at = kept.count + kept.count / 2 + MIN_SWEEP_COUNT;
}

static bool use_token(Seats *seats, const Token *token, double now, Status *status) {
  if (hash_map_get(&seats->used_tokens, token->id) != HASH_MAP_NONE) {
    return status_fail(status, STATUS_UNAUTHENTICATED, "token", "its `jti` has been used");
  }
  if (seats->used_tokens.count >= seats->sweep_at) {
    forget_expired_tokens(seats, now);
  }
  hash_map_put(&seats->used_tokens, token->id, (uint32_t)ceil(token->expires));
  return true;
}

static Seat *issue_ticket(Seat *seat) {
  uint8_t secret[TICKET_DIGITS / 2];
  secret_fill(secret, sizeof secret);
  OPENSSL_buf2hexstr_ex(seat->ticket, sizeof seat->ticket, NULL, secret, sizeof secret, '\0');
  SHA256((const uint8_t *)seat->ticket, TICKET_DIGITS, seat->ticket_digest);
  seat->is_leaving = false;
  return seat;
}

bool seats_fail_as_closed(Status *status) {
  return status_fail(status, STATUS_UNAVAILABLE, "",
                     "the server is stopping, and takes no new player or world");
}

Seat *seats_enter(Seats *seats, const Sim *sim, const char *text, HashMapEntry *used,
                  Status *status) {
  double now = (double)time(NULL);
  Token token;
  Grant *grant = &token.grant;
  if (!keyring_read_token(seats->config.keys, text, seats->config.audience, now, &token, status)) {
    return NULL;
  }
  const World *world = NULL;
  if (grant->world_name[0] != '\0') {
    world = world_by_name(sim, grant->world_name, status);
    if (world == NULL) {
      status_fail(status, status->code, "token", "%s", status->message);
      return NULL;
    }
    grant->world = world->id;
    grant->world_index = world->index;
  }
  bool is_player = world != NULL && grant->access == ACCESS_PLAYER;
  Seat *seat = is_player ? seats_find_player(seats, world, grant->player) : NULL;
  bool has_room = seat != NULL || grant->access == ACCESS_LOGIC || !atomic_load(&seats->is_closed);
  if (!(has_room || seats_fail_as_closed(status)) || !use_token(seats, &token, now, status)) {
    return NULL;
  }
  seat = seat != NULL ? seat : seats_add(seats, grant, 0);
  seat->grant = *grant;
  seat->has_previous_ticket = false;
  *used = (HashMapEntry){token.id, hash_map_get(&seats->used_tokens, token.id)};
  return issue_ticket(seat);
}

Seat *seats_resume(Seats *seats, const Sim *sim, const char *ticket, Status *status) {
  uint8_t digest[SHA256_DIGEST_LENGTH];
  SHA256((const uint8_t *)ticket, strlen(ticket), digest);
  for (Seat *seat = seats->first; seat != NULL; seat = seat->next) {
    const Grant *grant = &seat->grant;
    bool matches = CRYPTO_memcmp(seat->ticket_digest, digest, sizeof digest) == 0 ||
                   (seat->has_previous_ticket &&
                    CRYPTO_memcmp(seat->previous_ticket_digest, digest, sizeof digest) == 0);
    if (matches && (grant->world == 0 || world_at(sim, grant->world_index, grant->world) != NULL)) {
      seat->has_previous_ticket = true;
      memcpy(seat->previous_ticket_digest, digest, sizeof digest);
      return issue_ticket(seat);
    }
  }
  status_fail(status, STATUS_UNAUTHENTICATED, "resume_ticket",
              "it has been used, or its grace period or its world has ended");
  return NULL;
}

Seat *seats_next_player(const Seats *seats, const World *world, const Seat *previous) {
  Seat *seat = previous != NULL ? previous->next_player : seats->players[world->index];
  while (seat != NULL && seat->grant.world != world->id) {
    seat = seat->next_player;
  }
  return seat;
}

Seat *seats_find_player(const Seats *seats, const World *world, const char *name) {
  Seat *seat = seats_next_player(seats, world, NULL);
  while (seat != NULL && strcmp(seat->grant.player, name) != 0) {
    seat = seats_next_player(seats, world, seat);
  }
  return seat;
}

bool seats_fail_for_player(const World *world, const char *name, const char *field,
                           Status *status) {
  return status_fail(status, STATUS_NOT_FOUND, field, "world \"%s\" has no player \"%s\"",
                     world->name, name);
}

OwnedBody *seat_find_owned_body(const Seat *seat, uint64_t body) {
  for (uint32_t i = 0; i < seat->owned_body_count; i++) {
    if (seat->owned_bodies[i].body == body) {
      return &seat->owned_bodies[i];
    }
  }
  return NULL;
}

void seat_prune_owned_bodies(Seat *seat, const World *world) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < seat->owned_body_count; i++) {
    if (body_is_alive(world, seat->owned_bodies[i].body)) {
      seat->owned_bodies[kept++] = seat->owned_bodies[i];
    }
  }
  seat->owned_body_count = kept;
}

void seat_add_owned_body(Seat *seat, const World *world, uint64_t body, bool is_own_spawn) {
  seat_prune_owned_bodies(seat, world);
  seat->owned_bodies =
      memory_resize(seat->owned_bodies, seat->owned_body_count + 1, sizeof *seat->owned_bodies);
  seat->owned_bodies[seat->owned_body_count++] = (OwnedBody){body, is_own_spawn, 0};
}

void seat_lease_controls(const Seat *seat, const World *world, uint64_t body) {
  seat_find_owned_body(seat, body)->neutral_tick =
      world->tick + input_timeout_ticks((uint32_t)lround(1 / world->tick_seconds));
}
