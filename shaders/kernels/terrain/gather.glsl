// What the compute and raster gatherers of box-terrain contacts share. Their unit of work is one
// quad of one listed hull.
#include "shaders/physics/terrain/box_terrain_features.h"

// The compute gatherer splits a footprint with more samples than a square of this side into such
// squares. So an invocation takes at most 256 samples of a quad.
#define GATHER_BLOCK_SIDE 32

struct QuadWork {
  Ground ground;
  SweptHull hull;
  HullQuad quad;
  uint slot;
  uint first_key;
};

QuadWork quad_work(uint slot, uint quad) {
  uint world = tick_states[slot].world;
  BodyState body = bodies[slot];
  SweptHull hull =
      hull_sweep(body_properties[slot].hull, body, worlds[world].gravity, parameters.tick_seconds);
  return QuadWork(ground_around(worlds[world].terrain, body.position), hull, hull_quad(hull, quad),
                  slot, quad * 4);
}

#define QUAD_KEYS_MERGE(work, keys)                                                                \
  for (uint quarter = 0; quarter < 4; quarter++) {                                                 \
    if (keys.quarters[quarter] != KEY_NONE) {                                                      \
      atomicMin(gathered[work.slot][work.first_key + quarter], keys.quarters[quarter]);            \
    }                                                                                              \
  }

// Gathers every `stride`th sample of the footprint, from the `first`.
QuadKeys quad_gather_strided(QuadWork work, Footprint area, int first, int stride) {
  int width = footprint_width(area);
  int count = width * footprint_height(area);
  QuadKeys keys = quad_keys_none();
  for (int i = first; i < count; i += stride) {
    quad_gather(keys, work.hull, work.quad, work.ground, area.first_column + i % width,
                area.first_row + i / width);
  }
  return keys;
}
