// Seats and used tokens in a checkpoint.
#include "api/saved_seats.h"

#include <stdlib.h>

#include "api/quota.h"
#include "api/saved.h"
#include "api/values.h"

enum { TOKENS_PER_ENTRY = 65536 };

static void write_holdings(const Seat *seat, Arena *arena, Pb(SavedSeat) * saved) {
  saved->n_holdings = seat->holding_count;
  saved->holdings = arena_allocate(arena, saved->n_holdings * sizeof(void *));
  for (uint32_t i = 0; i < seat->holding_count; i++) {
    Pb(SavedHolding) *holding = saved->holdings[i] = arena_allocate(arena, sizeof *holding);
    *holding = (Pb(SavedHolding))PB(SAVED_HOLDING__INIT);
    holding->body = seat->holdings[i].body;
    holding->own_spawn = seat->holdings[i].is_own_spawn;
    holding->steered = holding->has_neutral_tick = seat->holdings[i].neutral_tick != 0;
    holding->neutral_tick = seat->holdings[i].neutral_tick;
  }
}

// A letter that many seats keep is written once.
static uint32_t save_letter(Saver *saver, Letter *letter) {
  uint32_t place = table_get(&saver->letter_places, (uintptr_t)letter);
  if (place == TABLE_NONE) {
    place = saver->letter_places.count;
    table_put(&saver->letter_places, (uintptr_t)letter, place);
    Pb(Relayed) message = PB(RELAYED__INIT);
    message.tick = letter->tick;
    message.data = (ProtobufCBinaryData){letter->size, letter->data};
    SAVE(saver, MESSAGE, &message);
  }
  return place;
}

static void write_letters(Saver *saver, const Letterbox *box, Arena *arena, Pb(SavedSeat) * saved) {
  Letter **letters = arena_allocate(arena, box->count * sizeof(void *));
  letterbox_list(box, letters);
  saved->earlier_messages -= box->count;
  saved->n_message_places = box->count;
  saved->message_places = arena_allocate(arena, box->count * sizeof(uint32_t));
  for (uint32_t i = 0; i < box->count; i++) {
    saved->message_places[i] = save_letter(saver, letters[i]);
  }
}

Pb(SavedSeat) * seat_describe(const Seat *seat, SeatReport *report) {
  *report = (SeatReport){PB(SAVED_SEAT__INIT), quota_save(seat->grant)};
  Pb(SavedSeat) *saved = &report->saved;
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
  saved->quota = &report->quota;
  saved->meshes_made = seat->meshes_made;
  saved->relays_taken = seat->relays_taken;
  saved->earlier_messages = seat->letters.last_number;
  return saved;
}

static void save_seat(Saver *saver, const Seat *seat) {
  SeatReport report;
  Pb(SavedSeat) *saved = seat_describe(seat, &report);
  Arena arena = {.limit = SIZE_MAX};
  write_holdings(seat, &arena, saved);
  write_letters(saver, &seat->letters, &arena, saved);
  SAVE(saver, SEAT, saved);
  arena_deinit(&arena);
}

static void save_used_tokens(Saver *saver) {
  const Table *tokens = &saver->capture->used_tokens;
  Pb(UsedTokens) saved = PB(USED_TOKENS__INIT);
  saved.ids = memory_resize(NULL, TOKENS_PER_ENTRY, sizeof *saved.ids);
  saved.expires = memory_resize(NULL, TOKENS_PER_ENTRY, sizeof *saved.expires);
  for (uint32_t i = 0; i < tokens->size; i++) {
    TableEntry token = tokens->entries[i];
    if (token.key != 0 && token.value >= saver->capture->unix_seconds) {
      saved.ids[saved.n_ids++] = token.key;
      saved.expires[saved.n_expires++] = token.value;
    }
    if (saved.n_ids == TOKENS_PER_ENTRY || (i + 1 == tokens->size && saved.n_ids > 0)) {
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

static bool read_grant(const Host *host, const Pb(SavedSeat) * saved, const Seat *seat,
                       Grant *grant, Status *status) {
  bool plays = saved->role == PB(ROLE__ROLE_PLAYER);
  if (!status_check_range(status, "role", saved->role, PB(ROLE__ROLE_LOGIC),
                          PB(ROLE__ROLE_SPECTATOR)) ||
      ((plays || saved->player[0] != '\0') && !check_name(saved->player, "player", status))) {
    return false;
  }
  *grant = (Grant){.access = (Access)(saved->role - 1)};
  snprintf(grant->player, sizeof grant->player, "%s", saved->player);
  if (saved->world != 0 || grant->access != ACCESS_LOGIC) {
    const World *world = world_by_id(host->sim, saved->world, status);
    if (world == NULL) {
      return false;
    }
    if (plays && seats_find_player(&host->seats, world, saved->player) != seat) {
      return status_fail(status, STATUS_EXISTS, "player", "\"%s\" has two seats", saved->player);
    }
    grant->world = world->id;
    grant->world_place = world->place;
    memcpy(grant->world_name, world->name, sizeof grant->world_name);
  }
  if (seat != NULL && (seat->grant.access != grant->access || seat->grant.world != grant->world)) {
    return status_fail(status, STATUS_INVALID, "role", "a seat keeps its role and its world");
  }
  return quota_restore(saved->quota, grant, status);
}

// A seat may still list bodies that are gone.
static void read_holdings(const Pb(SavedSeat) * saved, const World *world, Seat *seat) {
  Table held = {0};
  seat->holdings = memory_zeroed(saved->n_holdings, sizeof *seat->holdings);
  for (size_t i = 0; world != NULL && i < saved->n_holdings; i++) {
    const Pb(SavedHolding) *holding = saved->holdings[i];
    Status gone;
    if (body_check(world, holding->body, &gone) && table_get(&held, holding->body) == TABLE_NONE) {
      bool lapses = holding->steered && entry_is_vehicle(body_entry(world, holding->body));
      uint64_t neutral_tick = holding->has_neutral_tick ? holding->neutral_tick : world->tick + 1;
      seat->holdings[seat->holding_count++] =
          (Holding){holding->body, holding->own_spawn != 0, lapses ? neutral_tick : 0};
      table_put(&held, holding->body, 0);
    }
  }
  table_free(&held);
}

bool restore_message(Restorer *restorer, const Pb(Relayed) * saved, Status *status) {
  if (saved->data.len > LETTER_MAX_BYTES) {
    return status_fail(status, STATUS_TOO_LARGE, "data", "it has over %d bytes", LETTER_MAX_BYTES);
  }
  Letter *letter = letter_create(saved->tick, saved->data.data, saved->data.len);
  bytes_append(&restorer->letters, &letter, sizeof(void *));
  return true;
}

static bool read_letters(Restorer *restorer, const Pb(SavedSeat) * saved, Letterbox *box,
                         Status *status) {
  Bytes *letters = &restorer->letters;
  for (size_t i = 0; i < saved->n_messages; i++) {
    if (!restore_message(restorer, saved->messages[i], status)) {
      return status_nest(status, "messages[%zu]", i);
    }
    letters->size -= sizeof(void *);
    Letter *letter = *(Letter **)(letters->data + letters->size);
    letterbox_add(box, letter);
    letter_release(letter);
  }
  for (size_t i = 0; i < saved->n_message_places; i++) {
    if (saved->message_places[i] >= letters->size / sizeof(void *)) {
      return status_fail(status, STATUS_NOT_FOUND, "message_places", "the file has no message %u",
                         saved->message_places[i]);
    }
    letterbox_add(box, ((Letter **)letters->data)[saved->message_places[i]]);
  }
  return true;
}

static bool check_digest(const char *field, ProtobufCBinaryData digest, Status *status) {
  return status_check_range(status, field, (double)digest.len, SHA256_DIGEST_LENGTH,
                            SHA256_DIGEST_LENGTH);
}

Seat *seat_read(Host *host, const Pb(SavedSeat) * saved, Seat *seat, Status *status) {
  Grant grant;
  if (!read_grant(host, saved, seat, &grant, status) ||
      !check_digest("ticket_digest", saved->ticket_digest, status) ||
      (saved->has_previous_ticket_digest &&
       !check_digest("previous_ticket_digest", saved->previous_ticket_digest, status)) ||
      !status_check_range(status, "number", (double)saved->number, 0, SAVED_MOST_COUNT) ||
      (seats_find(&host->seats, saved->number) != seat &&
       !status_fail(status, STATUS_EXISTS, "number", "two seats have it"))) {
    return NULL;
  }
  seat = seat != NULL ? seat : seats_add(&host->seats, &grant, saved->number);
  seat->grant = grant;
  memcpy(seat->ticket_digest, saved->ticket_digest.data, sizeof seat->ticket_digest);
  seat->has_previous_ticket = saved->has_previous_ticket_digest;
  if (seat->has_previous_ticket) {
    memcpy(seat->previous_ticket_digest, saved->previous_ticket_digest.data, SHA256_DIGEST_LENGTH);
  }
  seat->is_leaving = saved->leaving != 0;
  seat->meshes_made = saved->meshes_made;
  seat->relays_taken = saved->relays_taken;
  seat->letters.last_number = saved->earlier_messages;
  return seat;
}

bool restore_seat(Restorer *restorer, const Pb(SavedSeat) * saved, Status *status) {
  Host *host = restorer->host;
  Seat *seat = seat_read(host, saved, NULL, status);
  if (seat == NULL) {
    return false;
  }
  seat->ends_ns = saved->connected ? 0 : 1;
  read_holdings(saved, world_at(host->sim, seat->grant.world_place, seat->grant.world), seat);
  return read_letters(restorer, saved, &seat->letters, status);
}

bool seats_read_tokens(Seats *seats, const Pb(UsedTokens) * saved, Status *status) {
  if (saved->n_ids != saved->n_expires) {
    return status_fail(status, STATUS_INVALID, "expires", "there are %zu for %zu ids",
                       saved->n_expires, saved->n_ids);
  }
  for (size_t i = 0; i < saved->n_ids; i++) {
    table_put(&seats->used_tokens, saved->ids[i] | 1U, saved->expires[i]);
  }
  return true;
}
