// Casts, ground queries and overlaps against a world as it stands, staged changes included. Each
// waits for the device, and its result lasts until the next query. docs/build-a-game/game-logic.md
// has the rules.
#ifndef JOUNCE_SERVER_SIM_QUERIES_QUERY_H
#define JOUNCE_SERVER_SIM_QUERIES_QUERY_H

#include "gpu/query.h"
#include "server/sim/world.h"

// Limits on a cast sphere's radius: in metres, and in terrain cells, each of which may need a test.
#define QUERY_MAX_RADIUS 100.0f
#define QUERY_MAX_RADIUS_CELLS 50

typedef struct CastDef {
  float radius;
  uint32_t layers;
  bool hits_terrain;
  // NULL, or the shape to sweep, as placed at the origin. `radius` is then that of a ball around
  // it.
  const QueryVolume *swept;
} CastDef;

// These two take up to QUERY_MAX_RAYS rows and return as many, packed as query.proto describes.
// Unlike the rest of sim/ they validate the values, since the device does that as it reads them.
const void *query_cast(Sim *sim, const World *world, const CastDef *def, const void *rays,
                       uint32_t count, Status *status);
// Returns a word for each hit of the last cast, as in Report.parts, or NULL if the world has no
// parts.
const uint32_t *query_cast_parts(Sim *sim);
const void *query_ground(Sim *sim, const World *world, uint32_t layers, const void *points,
                         uint32_t count, Status *status);

// Takes up to QUERY_MAX_VOLUMES. The results are sorted by volume, then by body id.
const OverlapHit *query_overlap(Sim *sim, const World *world, uint32_t layers,
                                const QueryVolume *volumes, uint32_t count, uint32_t *touch_count,
                                Status *status);

// memcpy on the thread pool. One thread alone would take longer over the rows than the device does.
void query_copy(Sim *sim, void *to, const void *from, size_t size);

#endif
