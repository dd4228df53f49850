// Fog of war: the bodies that logic has hidden from one player.
#ifndef JOUNCE_SERVER_REPLICATION_FOG_H
#define JOUNCE_SERVER_REPLICATION_FOG_H

#include <stdbool.h>

#include "common/base/hash_map.h"

// An audience is the hash of a player's or a team's name with the top bit set, or
// AUDIENCE_EVERYONE.
#define AUDIENCE_EVERYONE 0U

// One player's fog. A zeroed one hides nothing.
typedef struct Fog {
  const HashMap *rules; // by fog_key: 1 to hide, and 0 to show
  uint64_t player;
  uint64_t team;
  const uint64_t *owned; // the player's own bodies that the rules would hide; they stay visible
  uint32_t owned_count;
} Fog;

static inline uint64_t fog_key(uint64_t body, uint64_t audience) { return body ^ audience; }

static inline bool fog_hides(const Fog *fog, uint64_t body) {
  if (fog->rules == NULL) {
    return false;
  }
  const uint64_t audiences[] = {fog->player, fog->team, AUDIENCE_EVERYONE};
  uint32_t rule = HASH_MAP_NONE;
  for (size_t i = 0; rule == HASH_MAP_NONE && i < sizeof audiences / sizeof *audiences; i++) {
    rule = hash_map_get(fog->rules, fog_key(body, audiences[i]));
  }
  bool hides = rule == 1;
  for (uint32_t i = 0; hides && i < fog->owned_count; i++) {
    hides = fog->owned[i] != body;
  }
  return hides;
}

#endif
