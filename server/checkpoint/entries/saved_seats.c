// Saves and restores seats and used tokens.
#include "server/checkpoint/entries/saved_seats.h"

#include <stdlib.h>

#include "server/auth/quota.h"
#include "server/checkpoint/entries/saved.h"
#include "server/requests/support/checks.h"

enum { TOKENS_PER_ENTRY = 65536 };

static void write_owned_bodies(const Seat *seat, Arena *arena, Pb(SavedSeat) * saved) {
  saved->n_holdings = seat->owned_body_count;
  saved->holdings = arena_allocate(arena, saved->n_holdings * sizeof(void *));
  for (uint32_t i = 0; i < seat->owned_body_count; i++) {
    Pb(SavedHolding) *owned = saved->holdings[i] = arena_allocate(arena, sizeof *owned);
    *owned = (Pb(SavedHolding))PB(SAVED_HOLDING__INIT);
    owned->body = seat->owned_bodies[i].body;
    owned->own_spawn = seat->owned_bodies[i].is_own_spawn;
    owned->steered = owned->has_neutral_tick = seat->owned_bodies[i].neutral_tick != 0;
    owned->neutral_tick = seat->owned_bodies[i].neutral_tick;
  }
}

// A relay message that many seats share is written once. Returns its index in the file.
static uint32_t save_relay_message(Saver *saver, RelayMessage *relay) {
  uint32_t index = hash_map_get(&saver->relay_message_indices, (uintptr_t)relay);
  if (index == HASH_MAP_NONE) {
    index = saver->relay_message_indices.count;
    hash_map_put(&saver->relay_message_indices, (uintptr_t)relay, index);
    Pb(Relayed) message = PB(RELAYED__INIT);
    message.tick = relay->tick;
    message.data = (ProtobufCBinaryData){relay->size, relay->data};
    SAVE(saver, MESSAGE, &message);
  }
  return index;
}

static void write_relay_history(Saver *saver, const RelayHistory *history, Arena *arena,
                                Pb(SavedSeat) * saved) {
  RelayMessage **relays = arena_allocate(arena, history->count * sizeof(void *));
  relay_history_list(history, relays);
  saved->earlier_messages -= history->count;
  saved->n_message_places = history->count;
  saved->message_places = arena_allocate(arena, history->count * sizeof(uint32_t));
  for (uint32_t i = 0; i < history->count; i++) {
    saved->message_places[i] = save_relay_message(saver, relays[i]);
  }
}

Pb(SavedSeat) * seat_describe(const Seat *seat, SavedSeatStorage *storage) {
  *storage = (SavedSeatStorage){PB(SAVED_SEAT__INIT), quota_save(seat->grant)};
  Pb(SavedSeat) *saved = &storage->saved;
  saved->has_number = true;
  saved->number = seat->number;
  saved->role = (Pb(Role))(seat->grant.access + 1);
  saved->player = (char *)seat->grant.player;
  saved->world = seat->grant.world;
  saved->ticket_digest =
      (ProtobufCBinaryData){sizeof seat->ticket_digest, (uint8_t *)seat->ticket_digest};
  saved->has_previous_ticket_digest = seat->has_previous_ticket;
  saved->previous_ticket_digest =
      (ProtobufCBinaryData){sizeof seat->ticket_digest, (uint8_t *)seat->previous_ticket_digest};
  saved->connected = seat->session != NULL;
  saved->leaving = seat->is_leaving;
  saved->quota = &storage->quota;
  saved->meshes_made = seat->meshes_made;
  saved->relays_taken = seat->relays_accepted;
  saved->earlier_messages = seat->relay_history.last_number;
  return saved;
}

static void save_seat(Saver *saver, const Seat *seat) {
  SavedSeatStorage storage;
  Pb(SavedSeat) *saved = seat_describe(seat, &storage);
  Arena arena = {.limit = SIZE_MAX};
  write_owned_bodies(seat, &arena, saved);
  write_relay_history(saver, &seat->relay_history, &arena, saved);
  SAVE(saver, SEAT, saved);
  arena_deinit(&arena);
}

static void save_used_tokens(Saver *saver) {
  const HashMap *tokens = &saver->capture->used_tokens;
  Pb(UsedTokens) saved = PB(USED_TOKENS__INIT);
  saved.ids = memory_resize(NULL, TOKENS_PER_ENTRY, sizeof *saved.ids);
  saved.expires = memory_resize(NULL, TOKENS_PER_ENTRY, sizeof *saved.expires);
  for (uint32_t i = 0; i < tokens->capacity; i++) {
    HashMapEntry token = tokens->entries[i];
    if (token.key != 0 && token.value >= saver->capture->unix_seconds) {
      saved.ids[saved.n_ids++] = token.key;
      saved.expires[saved.n_expires++] = token.value;
    }
    if (saved.n_ids == TOKENS_PER_ENTRY || (i + 1 == tokens->capacity && saved.n_ids > 0)) {
      SAVE(saver, USED_TOKENS, &saved);
      saved.n_ids = saved.n_expires = 0;
    }
  }
  free(saved.ids);
  free(saved.expires);
}

void save_seats(Saver *saver) {
  const Bytes *seats = &saver->capture->seats;
  for (size_t i = seats->size / sizeof(Seat); i-- > 0;) {
    const Seat *seat = (const Seat *)seats->data + i;
    if (saver_wants(saver, seat->grant.world)) {
      save_seat(saver, seat);
    }
  }
  if (saver->only_world == 0) {
    save_used_tokens(saver);
  }
}

static bool read_grant(const ServerState *server, const Pb(SavedSeat) * saved, const Seat *seat,
                       Grant *grant, Status *status) {
  bool is_player = saved->role == PB(ROLE__ROLE_PLAYER);
  if (!status_check_range(status, "role", saved->role, PB(ROLE__ROLE_LOGIC),
                          PB(ROLE__ROLE_SPECTATOR)) ||
      ((is_player || saved->player[0] != '\0') && !check_name(saved->player, "player", status))) {
    return false;
  }
  *grant = (Grant){.access = (AccessRole)(saved->role - 1)};
  snprintf(grant->player, sizeof grant->player, "%s", saved->player);
  if (saved->world != 0 || grant->access != ACCESS_LOGIC) {
    const World *world = world_by_id(server->sim, saved->world, status);
    if (world == NULL) {
      return false;
    }
    if (is_player && seats_find_player(&server->seats, world, saved->player) != seat) {
      return status_fail(status, STATUS_EXISTS, "player", "\"%s\" has two seats", saved->player);
    }
    grant->world = world->id;
    grant->world_index = world->index;
    memcpy(grant->world_name, world->name, sizeof grant->world_name);
  }
  if (seat != NULL && (seat->grant.access != grant->access || seat->grant.world != grant->world)) {
    return status_fail(status, STATUS_INVALID, "role", "a seat keeps its role and its world");
  }
  return quota_restore(saved->quota, grant, status);
}

// A seat may still list bodies that have been removed.
static void read_owned_bodies(const Pb(SavedSeat) * saved, const World *world, Seat *seat) {
  HashMap held = {0};
  seat->owned_bodies = memory_zeroed(saved->n_holdings, sizeof *seat->owned_bodies);
  for (size_t i = 0; world != NULL && i < saved->n_holdings; i++) {
    const Pb(SavedHolding) *owned = saved->holdings[i];
    Status ignored;
    if (body_check(world, owned->body, &ignored) &&
        hash_map_get(&held, owned->body) == HASH_MAP_NONE) {
      bool expires = owned->steered && body_record_is_vehicle(body_record(world, owned->body));
      uint64_t neutral_tick = owned->has_neutral_tick ? owned->neutral_tick : world->tick + 1;
      seat->owned_bodies[seat->owned_body_count++] =
          (OwnedBody){owned->body, owned->own_spawn != 0, expires ? neutral_tick : 0};
      hash_map_put(&held, owned->body, 0);
    }
  }
  hash_map_free(&held);
}

bool restore_message(Restorer *restorer, const Pb(Relayed) * saved, Status *status) {
  if (saved->data.len > RELAY_MESSAGE_MAX_BYTES) {
    return status_fail(status, STATUS_TOO_LARGE, "data", "it has over %d bytes",
                       RELAY_MESSAGE_MAX_BYTES);
  }
  RelayMessage *relay = relay_message_create(saved->tick, saved->data.data, saved->data.len);
  bytes_append(&restorer->relay_messages, &relay, sizeof(void *));
  return true;
}

static bool read_relay_history(Restorer *restorer, const Pb(SavedSeat) * saved,
                               RelayHistory *history, Status *status) {
  Bytes *relays = &restorer->relay_messages;
  for (size_t i = 0; i < saved->n_messages; i++) {
    if (!restore_message(restorer, saved->messages[i], status)) {
      return status_nest(status, "messages[%zu]", i);
    }
    relays->size -= sizeof(void *);
    RelayMessage *relay = *(RelayMessage **)(relays->data + relays->size);
    relay_history_add(history, relay);
    relay_message_release(relay);
  }
  for (size_t i = 0; i < saved->n_message_places; i++) {
    if (saved->message_places[i] >= relays->size / sizeof(void *)) {
      return status_fail(status, STATUS_NOT_FOUND, "message_places", "the file has no message %u",
                         saved->message_places[i]);
    }
    relay_history_add(history, ((RelayMessage **)relays->data)[saved->message_places[i]]);
  }
  return true;
}

static bool check_digest(const char *field, ProtobufCBinaryData digest, Status *status) {
  return status_check_range(status, field, (double)digest.len, SHA256_DIGEST_LENGTH,
                            SHA256_DIGEST_LENGTH);
}

Seat *seat_read(ServerState *server, const Pb(SavedSeat) * saved, Seat *seat, Status *status) {
  Grant grant;
  if (!read_grant(server, saved, seat, &grant, status) ||
      !check_digest("ticket_digest", saved->ticket_digest, status) ||
      (saved->has_previous_ticket_digest &&
       !check_digest("previous_ticket_digest", saved->previous_ticket_digest, status)) ||
      !status_check_range(status, "number", (double)saved->number, 0, SAVED_MAX_COUNT) ||
      (seats_find(&server->seats, saved->number) != seat &&
       !status_fail(status, STATUS_EXISTS, "number", "two seats have it"))) {
    return NULL;
  }
  seat = seat != NULL ? seat : seats_add(&server->seats, &grant, saved->number);
  seat->grant = grant;
  memcpy(seat->ticket_digest, saved->ticket_digest.data, sizeof seat->ticket_digest);
  seat->has_previous_ticket = saved->has_previous_ticket_digest;
  if (seat->has_previous_ticket) {
    memcpy(seat->previous_ticket_digest, saved->previous_ticket_digest.data, SHA256_DIGEST_LENGTH);
  }
  seat->is_leaving = saved->leaving != 0;
  seat->meshes_made = saved->meshes_made;
  seat->relays_accepted = saved->relays_taken;
  seat->relay_history.last_number = saved->earlier_messages;
  return seat;
}

bool restore_seat(Restorer *restorer, const Pb(SavedSeat) * saved, Status *status) {
  ServerState *server = restorer->server;
  Seat *seat = seat_read(server, saved, NULL, status);
  if (seat == NULL) {
    return false;
  }
  seat->grace_ends_ns = saved->connected ? 0 : 1;
  read_owned_bodies(saved, world_at(server->sim, seat->grant.world_index, seat->grant.world), seat);
  return read_relay_history(restorer, saved, &seat->relay_history, status);
}

bool seats_read_tokens(Seats *seats, const Pb(UsedTokens) * saved, Status *status) {
  if (saved->n_ids != saved->n_expires) {
    return status_fail(status, STATUS_INVALID, "expires", "there are %zu for %zu ids",
                       saved->n_expires, saved->n_ids);
  }
  for (size_t i = 0; i < saved->n_ids; i++) {
    hash_map_put(&seats->used_tokens, saved->ids[i] | 1U, saved->expires[i]);
  }
  return true;
}
