#include "server/session/player_settings.h"

#include "server/protocol/checks.h"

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
