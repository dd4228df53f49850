// The commands by which logic sets what players own and see, and where they spawn.
#include "server/changes/presence.h"
#include "server/protocol/checks.h"
#include "server/requests/commands/commands.h"
#include "server/session/player_settings.h"

// The limit on bodies times audiences (players and teams). It keeps a request to a few
// milliseconds.
enum { MAX_REQUEST_RULES = 65536 };

static Roster *roster_of(const CommandScope *scope) {
  return &scope->server->rosters[scope->world->index];
}

static Progress validate_set_owner(const CommandScope *scope, Shadow *shadow, const void *message,
                                   void *decoded) {
  const Pb(SetOwner) *request = message;
  Status *status = &scope->call->status;
  Seat **owner = decoded;
  ShadowBody target;
  *owner = seats_find_player(&scope->server->seats, scope->world, request->player);
  return command_validated(
      shadow_find_body(shadow, request->body, &target) &&
      (*owner != NULL || request->player[0] == '\0' ||
       seats_fail_for_player(scope->world, request->player, "player", status)));
}

static void apply_set_owner(const CommandScope *scope, const void *message, const void *decoded,
                            CommandResults *results) {
  const Pb(SetOwner) *request = message;
  Seat *owner = *(Seat *const *)decoded;
  World *world = scope->world;
  uint64_t id = command_body_id(results, request->body);
  for (Seat *seat = NULL; (seat = seats_next_player(&scope->server->seats, world, seat)) != NULL;) {
    OwnedBody *owned = seat_find_owned_body(seat, id);
    if (owned != NULL) {
      presence_release_body(scope->server, world, seat, owned, seat == owner);
    }
  }
  if (owner != NULL) {
    seat_add_owned_body(owner, world, id, false);
  }
  world->version++; // so that a paused world sends a frame, and the players' views update
}

const CommandType set_owner_command = {sizeof(Seat *), validate_set_owner, apply_set_owner, NULL};

static bool check_followed(const Shadow *shadow, uint64_t id, Status *status) {
  ShadowBody followed;
  return shadow_find_body(shadow, id, &followed) ||
         status_fail(status, status->code, "view.follow", "%s", status->message);
}

static bool reserve_player(Shadow *shadow, const Roster *roster, const char *name, Status *status) {
  shadow->players += roster_find(roster, audience_of_player(name)) == NULL;
  return roster->player_indices.count + shadow->players <= ROSTER_MAX_PLAYERS ||
         status_fail(status, STATUS_FULL, "player",
                     "a world keeps the settings of %d players; `clear` those who have gone",
                     ROSTER_MAX_PLAYERS);
}

static Progress validate_configure_player(const CommandScope *scope, Shadow *shadow,
                                          const void *message, void *decoded) {
  (void)decoded;
  const Pb(ConfigurePlayer) *request = message;
  Status *status = &scope->call->status;
  PlayerSettings settings;
  return command_validated(read_player_settings(roster_of(scope), request, &settings, status) &&
                           (request->view == NULL || settings.view.center != CENTER_BODY ||
                            check_followed(shadow, settings.view.body, status)) &&
                           reserve_player(shadow, roster_of(scope), request->player, status));
}

static void apply_configure_player(const CommandScope *scope, const void *message,
                                   const void *decoded, CommandResults *results) {
  (void)decoded;
  const Pb(ConfigurePlayer) *request = message;
  Status *status = &scope->call->status;
  // The settings are read again, since they build on those of earlier commands.
  PlayerSettings settings;
  read_player_settings(roster_of(scope), request, &settings, status);
  if (request->view != NULL) {
    settings.view.body = command_body_id(results, settings.view.body);
  }
  roster_put(roster_of(scope), &settings);
  scope->world->version++;
}

const CommandType configure_player_command = {0, validate_configure_player, apply_configure_player,
                                              NULL};

static bool check_rule_count(const Pb(HideBodies) * request, Status *status) {
  size_t audiences = request->n_players + request->n_teams;
  size_t count = (request->n_bodies > 0 ? request->n_bodies : 1) * (audiences > 0 ? audiences : 1);
  return count <= MAX_REQUEST_RULES ||
         status_fail(
             status, STATUS_TOO_LARGE, "bodies",
             "with the players and teams they make %zu rules, over the limit of %d a request",
             count, MAX_REQUEST_RULES);
}

// The rules are each body with each audience. They are not stored, since they can far outnumber
// both.
typedef struct DecodedAudiences {
  size_t count;
  uint64_t *audiences;
} DecodedAudiences;

static bool read_audiences(const Pb(HideBodies) * request, Arena *arena, DecodedAudiences *list,
                           Status *status) {
  size_t name_count = request->n_players + request->n_teams;
  list->count = name_count > 0 ? name_count : 1;
  list->audiences = arena_allocate(arena, list->count * sizeof *list->audiences);
  list->audiences[0] = AUDIENCE_EVERYONE;
  for (size_t i = 0; i < name_count; i++) {
    bool is_player = i < request->n_players;
    size_t index = is_player ? i : i - request->n_players;
    const char *name = is_player ? request->players[index] : request->teams[index];
    if (!check_name(name, "", status)) {
      return status_nest(status, "%s[%zu]", is_player ? "players" : "teams", index);
    }
    list->audiences[i] = is_player ? audience_of_player(name) : audience_of_team(name);
  }
  return true;
}

static bool reserve_rules(Shadow *shadow, Roster *roster, const Pb(HideBodies) * request,
                          const DecodedAudiences *list, Status *status) {
  for (size_t i = 0; i < request->n_bodies; i++) {
    ShadowBody target;
    if (!shadow_find_body(shadow, request->bodies[i], &target)) {
      status->field[0] = '\0';
      return status_nest(status, "bodies[%zu]", i);
    }
    for (size_t j = 0; j < list->count; j++) {
      shadow->fog_rules += !roster_has_rule(roster, (FogRule){target.id, list->audiences[j]});
    }
  }
  return roster_has_room(roster, shadow->world, shadow->fog_rules) ||
         status_fail(status, STATUS_FULL, "bodies",
                     "a world keeps %u rules; one for a team or for everyone stands for many",
                     ROSTER_MAX_RULES);
}

static Progress validate_hide_bodies(const CommandScope *scope, Shadow *shadow, const void *message,
                                     void *decoded) {
  const Pb(HideBodies) *request = message;
  Status *status = &scope->call->status;
  return command_validated(check_rule_count(request, status) &&
                           read_audiences(request, scope->arena, decoded, status) &&
                           reserve_rules(shadow, roster_of(scope), request, decoded, status));
}

static void apply_hide_bodies(const CommandScope *scope, const void *message, const void *decoded,
                              CommandResults *results) {
  const Pb(HideBodies) *request = message;
  const DecodedAudiences *list = decoded;
  for (size_t i = 0; i < request->n_bodies; i++) {
    uint64_t id = command_body_id(results, request->bodies[i]);
    for (size_t j = 0; j < list->count; j++) {
      roster_set_rule(roster_of(scope), (FogRule){id, list->audiences[j]}, request->hidden);
    }
  }
  scope->world->version++;
}

const CommandType hide_bodies_command = {sizeof(DecodedAudiences), validate_hide_bodies,
                                         apply_hide_bodies, NULL};
