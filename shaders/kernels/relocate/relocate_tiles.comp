#version 460
// Reads the moves of the terrain pool. Corrects the addresses in its tables of tiles. A workgroup
// handles one table, of at most 128 x 128 tiles.
#include "shaders/kernels/relocate/relocate.glsl"

layout(binding = BINDING_RELOCATED_TERRAIN) restrict buffer TerrainPoolBuffer { uint pool[]; };

void main() {
  TileTable table = tile_tables[gl_WorkGroupID.x];
  KEEP_LOOP for (uint tile = gl_LocalInvocationID.x; tile < table.tiles; tile += RELOCATION_GROUP) {
    pool[table.first_word + tile] = relocate(pool[table.first_word + tile]);
  }
}
