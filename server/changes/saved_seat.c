#include "server/changes/saved_seat.h"

#include "server/auth/quota.h"
#include "server/protocol/checks.h"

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
