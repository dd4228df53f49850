// Restores the player settings and fog rules that logic has set for a world.
#include "server/protocol/checks.h"
#include "server/replay/restore/entries.h"
#include "server/session/player_settings.h"

// The body that the player's view follows may no longer exist.
bool restore_player(Restorer *restorer, const Pb(ConfigurePlayer) * saved, Status *status) {
  Roster *roster = &restorer->server->rosters[restorer->world->index];
  PlayerSettings settings;
  if (!status_check_range(status, "player", roster->player_indices.count + 1, 1,
                          ROSTER_MAX_PLAYERS) ||
      !read_player_settings(roster, saved, &settings, status)) {
    return false;
  }
  roster_put(roster, &settings);
  return true;
}

bool restore_fog(Restorer *restorer, const Pb(SavedFog) * saved, Status *status) {
  Roster *roster = &restorer->server->rosters[restorer->world->index];
  if (saved->n_audiences != saved->n_bodies || saved->n_hidden != saved->n_bodies) {
    return status_fail(status, STATUS_INVALID, "audiences", "the three lists differ in length");
  }
  if (!roster_has_room(roster, restorer->world, saved->n_bodies)) {
    return status_fail(status, STATUS_TOO_LARGE, "bodies", "a world has over %u rules",
                       ROSTER_MAX_RULES);
  }
  for (size_t i = 0; i < saved->n_bodies; i++) {
    FogRule rule = {saved->bodies[i], saved->audiences[i]};
    Status ignored;
    if (body_check(restorer->world, rule.body, &ignored) &&
        fog_key(rule.body, rule.audience) != 0) {
      roster_set_rule(roster, rule, saved->hidden[i]);
    }
  }
  return true;
}
