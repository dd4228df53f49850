// Requests by which logic sets what players see, and where they spawn.
#include "server/protocol/checks.h"
#include "server/requests/handlers.h"
#include "server/requests/support/command_target.h"

// The limit on bodies times audiences (players and teams). It keeps a request to a few
// milliseconds.
enum { MAX_REQUEST_RULES = 65536 };

static bool read_player_view(const Pb(PlayerView) * message, AssignedView *view, Status *status) {
  bool has_point = message->center_case == PB(PLAYER_VIEW__CENTER_POINT);
  bool has_body = message->center_case == PB(PLAYER_VIEW__CENTER_FOLLOW);
  *view = (AssignedView){.center = has_point  ? CENTER_POINT
                                   : has_body ? CENTER_BODY
                                              : CENTER_OWN,
                         .body = has_body ? message->follow : 0,
                         .range = message->range};
  return (read_point(has_point ? message->point : NULL, "point", -MAX_COORDINATE, MAX_COORDINATE,
                     &view->point, status) &&
          status_check_float(status, "range", message->range, 0, 4 * (float)MAX_COORDINATE)) ||
         status_nest(status, "view");
}

bool read_player_settings(const Roster *roster, const Pb(ConfigurePlayer) * request,
                          PlayerSettings *settings, Status *status) {
  const char *team = request->team;
  if ((request->player[0] != '\0' && !check_name(request->player, "player", status)) ||
      (team != NULL && team[0] != '\0' && !check_name(team, "team", status))) {
    return false;
  }
  const PlayerSettings *earlier = roster_find(roster, audience_of_player(request->player));
  *settings = earlier != NULL && !request->clear ? *earlier : (PlayerSettings){0};
  snprintf(settings->name, sizeof settings->name, "%s", request->player);
  if (team != NULL) {
    snprintf(settings->team, sizeof settings->team, "%s", team);
    settings->team_audience = audience_of_team(team);
  }
  settings->has_spawn_point = settings->has_spawn_point || request->spawn_point != NULL;
  return (request->view == NULL || read_player_view(request->view, &settings->view, status)) &&
         read_point(request->spawn_point, "spawn_point", -MAX_COORDINATE, MAX_COORDINATE,
                    &settings->spawn_point, status);
}

static bool find_followed(Call *call, const World *world, AssignedView *view) {
  CommandTarget followed;
  if (!command_target_find(call, world, view->body, &followed)) {
    return status_fail(&call->status, call->status.code, "view.follow", "%s", call->status.message);
  }
  view->body = followed.id;
  return true;
}

static bool check_player_room(Call *call, const Roster *roster, const char *name) {
  // In a batch's real run, the dry run has already checked this.
  if (call->batch_results != NULL && call->dry_run == NULL) {
    return true;
  }
  uint32_t new_count = roster_find(roster, audience_of_player(name)) == NULL;
  new_count = call->dry_run != NULL ? call->dry_run->players += new_count : new_count;
  return roster->player_indices.count + new_count <= ROSTER_MAX_PLAYERS ||
         status_fail(&call->status, STATUS_FULL, "player",
                     "a world keeps the settings of %d players; `clear` those who have gone",
                     ROSTER_MAX_PLAYERS);
}

Progress handle_configure_player(ServerState *server, Call *call) {
  const Pb(ConfigurePlayer) *request = call->request->configure_player;
  World *world = world_by_id(server->sim, request->world, &call->status);
  if (world == NULL) {
    return PROGRESS_FAILED;
  }
  Roster *roster = &server->rosters[world->index];
  PlayerSettings settings;
  if (!read_player_settings(roster, request, &settings, &call->status) ||
      (request->view != NULL && settings.view.center == CENTER_BODY &&
       !find_followed(call, world, &settings.view)) ||
      !check_player_room(call, roster, request->player)) {
    return PROGRESS_FAILED;
  }
  if (call->dry_run == NULL) {
    roster_put(roster, &settings);
    world->version++;
  }
  return call_reply_done(call);
}

static bool read_audiences(const Pb(HideBodies) * request, Bytes *audiences, Status *status) {
  for (size_t i = 0; i < request->n_players + request->n_teams; i++) {
    bool is_player = i < request->n_players;
    size_t index = is_player ? i : i - request->n_players;
    const char *name = is_player ? request->players[index] : request->teams[index];
    if (!check_name(name, "", status)) {
      return status_nest(status, "%s[%zu]", is_player ? "players" : "teams", index);
    }
    uint64_t audience = is_player ? audience_of_player(name) : audience_of_team(name);
    bytes_append(audiences, &audience, sizeof audience);
  }
  if (audiences->size == 0) {
    bytes_append(audiences, &(uint64_t){AUDIENCE_EVERYONE}, sizeof(uint64_t));
  }
  return true;
}

static bool list_rules(Call *call, const World *world, const Bytes *audiences, Bytes *rules) {
  const Pb(HideBodies) *request = call->request->hide_bodies;
  for (size_t i = 0; i < request->n_bodies; i++) {
    CommandTarget target;
    if (!command_target_find(call, world, request->bodies[i], &target)) {
      call->status.field[0] = '\0';
      return status_nest(&call->status, "bodies[%zu]", i);
    }
    for (size_t j = 0; j < audiences->size / sizeof(uint64_t); j++) {
      FogRule rule = {target.id, ((const uint64_t *)audiences->data)[j]};
      bytes_append(rules, &rule, sizeof rule);
    }
  }
  return true;
}

static bool check_rule_room(Call *call, Roster *roster, const World *world, const Bytes *rules) {
  if (call->batch_results != NULL && call->dry_run == NULL) {
    return true;
  }
  uint64_t new_count = 0;
  for (size_t i = 0; i < rules->size / sizeof(FogRule); i++) {
    new_count += !roster_has_rule(roster, ((const FogRule *)rules->data)[i]);
  }
  new_count = call->dry_run != NULL ? call->dry_run->fog_rules += new_count : new_count;
  return roster_has_room(roster, world, new_count) ||
         status_fail(&call->status, STATUS_FULL, "bodies",
                     "a world keeps %u rules; one for a team or for everyone stands for many",
                     ROSTER_MAX_RULES);
}

static bool check_rule_count(const Pb(HideBodies) * request, Status *status) {
  size_t audiences = request->n_players + request->n_teams;
  size_t count = (request->n_bodies > 0 ? request->n_bodies : 1) * (audiences > 0 ? audiences : 1);
  return count <= MAX_REQUEST_RULES ||
         status_fail(
             status, STATUS_TOO_LARGE, "bodies",
             "with the players and teams they make %zu rules, over the limit of %d a request",
             count, MAX_REQUEST_RULES);
}

Progress handle_hide_bodies(ServerState *server, Call *call) {
  const Pb(HideBodies) *request = call->request->hide_bodies;
  World *world = world_by_id(server->sim, request->world, &call->status);
  if (world == NULL || !check_rule_count(request, &call->status)) {
    return PROGRESS_FAILED;
  }
  Roster *roster = &server->rosters[world->index];
  Bytes audiences = {0};
  Bytes rules = {0};
  bool ok = read_audiences(request, &audiences, &call->status) &&
            list_rules(call, world, &audiences, &rules) &&
            check_rule_room(call, roster, world, &rules);
  if (ok && call->dry_run == NULL) {
    for (size_t i = 0; i < rules.size / sizeof(FogRule); i++) {
      roster_set_rule(roster, ((const FogRule *)rules.data)[i], request->hidden);
    }
    world->version++;
  }
  bytes_free(&audiences);
  bytes_free(&rules);
  return ok ? call_reply_done(call) : PROGRESS_FAILED;
}
