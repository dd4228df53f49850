// What one player may see of one frame. The simulation thread decides this, whatever the player
// requests.
#ifndef JOUNCE_SERVER_REPLICATION_PLAYER_VISIBILITY_H
#define JOUNCE_SERVER_REPLICATION_PLAYER_VISIBILITY_H

#include "server/replication/fog.h"
#include "shaders/physics/records/layout.h"

// A range that takes in no body.
#define RANGE_SEES_NOTHING (-1.0f)

typedef struct PlayerVisibility {
  void *viewer;
  bool is_free; // the subscription chooses the centre, and `center` and `follow` do not apply
  Int3 center;  // in a PackedBody's position steps
  uint64_t follow;
  float range;
  float origin_range;    // for a free view; as in SubscriptionSettings
  uint32_t scene_offset; // added to the world's scene version to give the player's
  Fog fog;
} PlayerVisibility;

#endif
