// Terrain assets: stored once for each content, and shared by worlds.
#ifndef JOUNCE_SERVER_SIM_ASSETS_TERRAIN_H
#define JOUNCE_SERVER_SIM_ASSETS_TERRAIN_H

#include "common/geometry/heightmap.h"
#include "server/sim/assets/asset.h"
#include "server/sim/sim.h"

struct Terrain {
  Terrain *next;
  uint32_t users;
  bool ready;
  Heightmap map;
  Asset *asset; // A header, and the heights and materials that `map` points into.
  float min_height;
  float max_height;
  Allocation allocation;
};

// Makes a terrain in slices of about a millisecond, so that ticks go on in between.
typedef struct TerrainBuild {
  Terrain *terrain;
  Bytes *heights;
  Bytes *materials;
  EVP_MD_CTX *digest;
  uint32_t rows_scanned; // Counts the rows of heights, and then the rows of materials.
  uint32_t tiles_uploaded;
} TerrainBuild;

// `layout` gives all but the samples. `materials` is empty or has a byte for each sample. Both
// arrays must stay as they are during the build; success empties them, and failure leaves them
// alone.
void terrain_build_init(TerrainBuild *build, const Heightmap *layout, Bytes *heights,
                        Bytes *materials);
// When done, build->terrain is ready, and the build holds it until terrain_build_deinit.
Progress terrain_build_advance(Sim *sim, TerrainBuild *build, Status *status);
// Runs all the slices at once, for when no tick is waiting.
bool terrain_build_finish(Sim *sim, TerrainBuild *build, Status *status);
// Also accepts a zero-initialized build.
void terrain_build_deinit(Sim *sim, TerrainBuild *build);

Terrain *terrain_by_id(const Sim *sim, const char *id, Status *status);
void terrain_retain(Terrain *terrain);
void terrain_release(Sim *sim, Terrain *terrain);

#endif
