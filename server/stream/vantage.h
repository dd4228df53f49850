// What one player may see of one frame. The simulation thread decides it, whatever the player asks.
#ifndef JOUNCE_STREAM_VANTAGE_H
#define JOUNCE_STREAM_VANTAGE_H

#include "shaders/layout.h"
#include "stream/fog.h"

// As a range.
#define SEES_NOTHING (-1.0f)

typedef struct Vantage {
  void *viewer;
  bool is_free; // the subscription chooses the centre, and the next two do not apply
  Int3 center;  // in a Pose's steps
  uint64_t follow;
  float range;
  float blind_range;     // as in StreamSettings, for a free view
  uint32_t scene_offset; // from the world's version of the scene to the player's
  Fog fog;
} Vantage;

#endif
