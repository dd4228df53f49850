// Restores seats and used tokens.
#include "server/changes/saved_seat.h"

#include <stdlib.h>

#include "server/auth/quota.h"
#include "server/protocol/checks.h"
#include "server/replay/restore/entries.h"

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
