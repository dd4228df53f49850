// For the kernels that correct addresses after a pool has been compacted.
#include "shaders/physics/records/relocation_layout.h"

layout(local_size_x = RELOCATION_GROUP) in;

layout(binding = BINDING_RELOCATION, scalar) restrict readonly buffer RelocationBuffer {
  Relocation relocation;
  TileTable tile_tables[];
};

uint relocate(uint word) {
  KEEP_LOOP for (uint i = 0; i < relocation.count; i++) {
    word = move_address(relocation.moves[i], word);
  }
  return word;
}
