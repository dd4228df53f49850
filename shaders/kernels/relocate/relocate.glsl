// For the kernels that correct addresses after a pool has been compacted.
#define RELOCATABLE
#include "shaders/kernels/common/store.glsl"

#include "shaders/physics/records/relocation_layout.h"

layout(local_size_x = RELOCATION_GROUP) in;

EACH_POOL_UPLOAD_BUFFER(DECLARE_BUFFER, DECLARE_ALIAS)

uint relocate(uint word) {
  KEEP_LOOP for (uint i = 0; i < relocation.count; i++) {
    word = move_address(relocation.moves[i], word);
  }
  return word;
}
