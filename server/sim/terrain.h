// Terrain assets: stored once for each content, and shared by worlds.
#ifndef JOUNCE_SIM_TERRAIN_H
#define JOUNCE_SIM_TERRAIN_H

#include "geometry/heightmap.h"
#include "sim/asset.h"
#include "sim/sim.h"

struct Terrain {
  Terrain *next;
  uint32_t users;
  bool ready;
  Heightmap map;
  Asset *asset; // a header, and the heights and materials that the map points into
  float min_height;
  float max_height;
  Lease lease;
};

// Makes a terrain in slices of about a millisecond, so that ticks go on in between.
typedef struct TerrainBuild {
  Terrain *terrain;
  Bytes *heights;
  Bytes *materials;
  EVP_MD_CTX *digest;
  uint32_t rows_scanned; // the heights', and then the materials'
  uint32_t tiles_uploaded;
} TerrainBuild;

// `shape` gives all but the samples. `materials` is empty or has a byte for each. Both arrays must
// stay as they are during the build; success empties them, and failure leaves them alone.
void terrain_build_init(TerrainBuild *build, const Heightmap *shape, Bytes *heights,
                        Bytes *materials);
// When done, build->terrain is ready, and the build holds it until terrain_build_deinit.
Progress terrain_build_advance(Sim *sim, TerrainBuild *build, Status *status);
// All the slices at once, for where no tick is waiting.
bool terrain_build_finish(Sim *sim, TerrainBuild *build, Status *status);
// Also accepts a build of zeros.
void terrain_build_deinit(Sim *sim, TerrainBuild *build);

Terrain *terrain_by_id(const Sim *sim, const char *id, Status *status);
void terrain_retain(Terrain *terrain);
void terrain_release(Sim *sim, Terrain *terrain);

#endif
