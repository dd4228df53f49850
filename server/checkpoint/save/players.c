// Saves the player settings and fog rules that logic has set for a world.
#include "server/checkpoint/save/entries.h"
#include "server/protocol/checks.h"

enum { RULES_PER_ENTRY = 16384 };

static void save_player(Saver *saver, const PlayerSettings *settings) {
  Pb(Vec3) point = write_point(settings->view.point);
  Pb(Vec3) spawn_point = write_point(settings->spawn_point);
  Pb(PlayerView) view = PB(PLAYER_VIEW__INIT);
  view.has_range = true;
  view.range = settings->view.range;
  if (settings->view.center == CENTER_POINT) {
    view.center_case = PB(PLAYER_VIEW__CENTER_POINT);
    view.point = &point;
  } else if (settings->view.center == CENTER_BODY) {
    view.center_case = PB(PLAYER_VIEW__CENTER_FOLLOW);
    view.follow = settings->view.body;
  }
  Pb(ConfigurePlayer) saved = PB(CONFIGURE_PLAYER__INIT);
  saved.player = (char *)settings->name;
  saved.team = (char *)settings->team;
  saved.view = &view;
  saved.spawn_point = settings->has_spawn_point ? &spawn_point : NULL;
  SAVE(saver, PLAYER, &saved);
}

static void save_rules(Saver *saver, const Roster *roster) {
  const FogRule *rules = (const FogRule *)roster->rules.data;
  size_t count = roster->rules.size / sizeof *rules;
  for (size_t first = 0; first < count; first += RULES_PER_ENTRY) {
    Arena arena = {.limit = SIZE_MAX};
    size_t part = count - first < RULES_PER_ENTRY ? count - first : RULES_PER_ENTRY;
    Pb(SavedFog) saved = PB(SAVED_FOG__INIT);
    saved.n_bodies = saved.n_audiences = saved.n_hidden = part;
    saved.bodies = arena_allocate(&arena, part * sizeof *saved.bodies);
    saved.audiences = arena_allocate(&arena, part * sizeof *saved.audiences);
    saved.hidden = arena_allocate(&arena, part * sizeof *saved.hidden);
    for (size_t i = 0; i < part; i++) {
      FogRule rule = rules[first + i];
      saved.bodies[i] = rule.body;
      saved.audiences[i] = rule.audience;
      saved.hidden[i] = hash_map_get(&roster->hides, fog_key(rule.body, rule.audience)) == 1;
    }
    SAVE(saver, FOG, &saved);
    arena_deinit(&arena);
  }
}

void save_players(Saver *saver) {
  const Roster *roster = &saver->captured->roster;
  for (size_t i = 0; i < roster->players.size / sizeof(PlayerSettings); i++) {
    save_player(saver, (const PlayerSettings *)roster->players.data + i);
  }
  save_rules(saver, roster);
}
