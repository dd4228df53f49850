// Saves seats and used tokens.
#include "server/changes/saved_seat.h"

#include <stdlib.h>

#include "server/checkpoint/save/entries.h"
#include "server/protocol/checks.h"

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
