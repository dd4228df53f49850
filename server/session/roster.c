#include "server/session/roster.h"

#include <openssl/sha.h>

#include "server/sim/body.h"
#include "server/sim/queries/placement.h"

enum { MIN_SWEEP_COUNT = 1024 };

static uint64_t digest_name(char kind, const char *name) {
  char text[MAX_NAME_BYTES + 2];
  int size = snprintf(text, sizeof text, "%c%.*s", kind, MAX_NAME_BYTES, name);
  uint8_t digest[SHA256_DIGEST_LENGTH];
  uint64_t audience = 0;
  memcpy(&audience, SHA256((const uint8_t *)text, (size_t)size, digest), sizeof audience);
  return audience | 1ULL << 63U;
}

uint64_t audience_of_player(const char *name) {
  return name[0] != '\0' ? digest_name('p', name) : UINT64_MAX;
}

uint64_t audience_of_team(const char *name) {
  return name[0] != '\0' ? digest_name('t', name) : AUDIENCE_EVERYONE;
}

void roster_clear(Roster *roster, const Sim *sim) {
  bytes_free(&roster->players);
  hash_map_free(&roster->player_indices);
  bytes_free(&roster->rules);
  hash_map_free(&roster->hides);
  roster->version++;
  roster->rules_version++;
  roster->sweep_at = 0;
  for (uint32_t slot = 0; slot < GPU_RING_SLOTS; slot++) {
    if (sim == NULL || !atomic_load(&sim->frames[slot].held)) {
      hash_map_free(&roster->hides_copies[slot]);
    }
  }
}

void roster_deinit(Roster *roster) { roster_clear(roster, NULL); }

const PlayerSettings *roster_find(const Roster *roster, uint64_t player) {
  uint32_t index = hash_map_get(&roster->player_indices, player);
  return index != HASH_MAP_NONE ? (const PlayerSettings *)roster->players.data + index : NULL;
}

static bool has_view(const PlayerSettings *settings) {
  return settings->view.center != CENTER_OWN || settings->view.range > 0;
}

static bool has_team(const PlayerSettings *settings) { return settings->team[0] != '\0'; }

static bool has_spawn_point(const PlayerSettings *settings) { return settings->has_spawn_point; }

void roster_put(Roster *roster, const PlayerSettings *settings) {
  uint64_t player = audience_of_player(settings->name);
  uint32_t index = hash_map_get(&roster->player_indices, player);
  if (index != HASH_MAP_NONE) {
    PlayerSettings *all = (PlayerSettings *)roster->players.data;
    all[index] = all[roster->player_indices.count - 1];
    hash_map_put(&roster->player_indices, audience_of_player(all[index].name), index);
    hash_map_remove(&roster->player_indices, player);
    roster->players.size -= sizeof *all;
  }
  if (has_view(settings) || has_team(settings) || has_spawn_point(settings)) {
    hash_map_put(&roster->player_indices, player, roster->player_indices.count);
    bytes_append(&roster->players, settings, sizeof *settings);
  }
  roster->version++;
}

// Returns NULL if neither the player's settings nor the defaults have the setting.
static const PlayerSettings *find_setting(const Roster *roster, uint64_t player,
                                          bool (*has)(const PlayerSettings *)) {
  const PlayerSettings *own = roster_find(roster, player);
  const PlayerSettings *defaults = roster_find(roster, audience_of_player(""));
  return own != NULL && has(own) ? own : defaults != NULL && has(defaults) ? defaults : NULL;
}

AssignedView roster_view(const Roster *roster, uint64_t player) {
  const PlayerSettings *settings = find_setting(roster, player, has_view);
  return settings != NULL ? settings->view : (AssignedView){0};
}

const PlayerSettings *roster_team(const Roster *roster, uint64_t player) {
  return find_setting(roster, player, has_team);
}

Point roster_spawn_point(const Roster *roster, const World *world, uint64_t player) {
  const PlayerSettings *settings = find_setting(roster, player, has_spawn_point);
  return settings != NULL ? settings->spawn_point : placement_middle(world);
}

static void drop_rules_of_removed_bodies(Roster *roster, const World *world) {
  FogRule *rules = (FogRule *)roster->rules.data;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < roster->rules.size / sizeof *rules; i++) {
    if (body_is_alive(world, rules[i].body)) {
      rules[kept++] = rules[i];
    } else {
      hash_map_remove(&roster->hides, fog_key(rules[i].body, rules[i].audience));
    }
  }
  roster->rules.size = kept * sizeof *rules;
  roster->sweep_at = 2 * kept + MIN_SWEEP_COUNT;
}

bool roster_has_room(Roster *roster, const World *world, uint64_t rules) {
  if (roster->hides.count >= roster->sweep_at || roster->hides.count + rules > ROSTER_MAX_RULES) {
    drop_rules_of_removed_bodies(roster, world);
  }
  return roster->hides.count + rules <= ROSTER_MAX_RULES;
}

bool roster_has_rule(const Roster *roster, FogRule rule) {
  return hash_map_get(&roster->hides, fog_key(rule.body, rule.audience)) != HASH_MAP_NONE;
}

void roster_set_rule(Roster *roster, FogRule rule, bool hides) {
  uint64_t key = fog_key(rule.body, rule.audience);
  uint32_t old = hash_map_get(&roster->hides, key);
  if (old == HASH_MAP_NONE) {
    bytes_append(&roster->rules, &rule, sizeof rule);
  }
  if (old != (uint32_t)hides) {
    hash_map_put(&roster->hides, key, hides);
    roster->version++;
    roster->rules_version++;
  }
}

static const HashMap *copy_rules(Roster *roster, uint32_t slot) {
  HashMap *copy = &roster->hides_copies[slot];
  if (roster->copy_versions[slot] != roster->rules_version) {
    HashMapEntry *entries = memory_resize(copy->entries, roster->hides.capacity, sizeof *entries);
    *copy = roster->hides;
    copy->entries = memcpy(entries, copy->entries, copy->capacity * sizeof *entries);
    roster->copy_versions[slot] = roster->rules_version;
  }
  return copy;
}

Fog roster_fog(Roster *roster, uint64_t player, const Frame *frame) {
  if (roster->hides.count == 0) {
    return (Fog){0};
  }
  const PlayerSettings *team = roster_team(roster, player);
  return (Fog){.rules = frame != NULL ? copy_rules(roster, frame->ring_slot) : &roster->hides,
               .player = player,
               .team = team != NULL ? team->team_audience : AUDIENCE_EVERYONE};
}
