// Stands in for gpu/relocation.c. It checks that every move and table is within its pool.
#include "gpu/relocation.h"

#include "tests/fuzz/device/store.h"

static void check_moves(const Relocation *relocation, uint32_t pool_words) {
  require(relocation->count <= RELOCATION_MAX_MOVES);
  for (uint32_t i = 0; i < relocation->count; i++) {
    PoolMove move = relocation->moves[i];
    require(move.words > 0 && move.to < move.from);
    require((uint64_t)move.from + move.words <= pool_words);
  }
}

bool gpu_relocate_terrain(Gpu *gpu, const Relocation *relocation, const TileTable *tables,
                          uint32_t table_count, Status *status) {
  (void)status;
  check_moves(relocation, gpu->info.terrain_words);
  for (uint32_t i = 0; i < table_count; i++) {
    require((uint64_t)tables[i].first_word + tables[i].tiles <= gpu->info.terrain_words);
  }
  return true;
}

bool gpu_relocate_shapes(Gpu *gpu, const Relocation *relocation, uint32_t slot_end,
                         Status *status) {
  (void)status;
  check_moves(relocation, gpu->info.shape_words);
  require(slot_end <= slot_count(gpu));
  for (uint32_t slot = 0; slot < slot_end; slot++) {
    BodyProperties *solid = &gpu->slots[slot].properties;
    for (uint32_t i = 0; shape_has(solid->shape_type, TRAIT_COOKED) && i < relocation->count; i++) {
      solid->sdf.first_word = move_address(relocation->moves[i], solid->sdf.first_word);
    }
  }
  return true;
}
