#version 460
// Reads the moves of the terrain pool. Corrects the addresses in its tables of tiles. A workgroup
// handles one table, of at most 128 x 128 tiles.
#include "shaders/kernels/relocate/relocate.glsl"

void main() {
  if (gl_WorkGroupID.x >= parameters.count) {
    return;
  }
  TileTable table = tile_tables[gl_WorkGroupID.x];
  KEEP_LOOP for (uint tile = gl_LocalInvocationID.x; tile < table.tiles; tile += RELOCATION_GROUP) {
    terrain_pool[table.first_word + tile] = relocate(terrain_pool[table.first_word + tile]);
  }
}
