// What one player may see of one frame. The simulation thread decides this, whatever the player
// requests.
#ifndef JOUNCE_STREAM_VANTAGE_H
#define JOUNCE_STREAM_VANTAGE_H

#include "shaders/layout.h"
#include "stream/fog.h"

// A range that takes in no body.
#define SEES_NOTHING (-1.0f)

typedef struct Vantage {
  void *viewer;
  bool is_free; // the subscription chooses the centre, and `center` and `follow` do not apply
  Int3 center; // in a PackedBody's position steps
  uint64_t follow;
  float range;
  float blind_range; // for a free view; as in SubscriptionSettings
  uint32_t scene_offset; // added to the world's scene version to give the player's
  Fog fog;
} Vantage;

#endif
