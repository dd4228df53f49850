#include "gpu/relocation.h"

#include "gpu/context.h"

static uint32_t lesser(uint32_t one, uint32_t other) { return one < other ? one : other; }

static bool begin(Gpu *gpu, Status *status) {
  if (!command_buffer_begin(&gpu->commands, status)) {
    return false;
  }
  command_buffer_barrier(&gpu->commands, 0);
  return true;
}

static void copy(const Gpu *gpu, BufferId source, BufferId target, PoolMove move) {
  VkBufferCopy region = {move.from * sizeof(uint32_t), move.to * sizeof(uint32_t),
                         move.words * sizeof(uint32_t)};
  command_buffer_copy(&gpu->commands, store_buffer(&gpu->store, source),
                      store_buffer(&gpu->store, target), region);
  command_buffer_barrier(&gpu->commands, 0);
}

// Copies in rising order, so that no piece overwrites words that are still to be read.
static void slide(const Gpu *gpu, BufferId pool, PoolMove move) {
  uint32_t distance = move.from - move.to;
  uint32_t piece_words = distance > RELOCATION_PIECE_WORDS ? distance : RELOCATION_PIECE_WORDS;
  for (uint32_t done = 0; done < move.words; done += piece_words) {
    PoolMove piece = {move.from + done, move.to + done, lesser(move.words - done, piece_words)};
    if (piece.words <= distance) {
      copy(gpu, pool, pool, piece);
    } else {
      copy(gpu, pool, BUFFER_RELOCATED_WORDS, (PoolMove){piece.from, 0, piece.words});
      copy(gpu, BUFFER_RELOCATED_WORDS, pool, (PoolMove){0, piece.to, piece.words});
    }
  }
}

static bool begin_with_moves(Gpu *gpu, BufferId pool, const Relocation *relocation,
                             Status *status) {
  if (!begin(gpu, status)) {
    return false;
  }
  *(Relocation *)store_host(&gpu->store, BUFFER_RELOCATION) = *relocation;
  for (uint32_t i = 0; i < relocation->count; i++) {
    slide(gpu, pool, relocation->moves[i]);
  }
  return true;
}

// It does not go through the encoder, whose profiler times only ticks.
static void dispatch(Gpu *gpu, Kernel kernel, Range items, uint32_t groups) {
  program_bind(&gpu->pipelines.program, &gpu->commands, kernel,
               &(Parameters){.first = items.first, .count = items.count});
  vkCmdDispatch(gpu->commands.handle, groups, 1, 1);
  command_buffer_barrier(&gpu->commands, 0);
}

bool gpu_relocate_terrain(Gpu *gpu, const Relocation *relocation, const TileTable *tables,
                          uint32_t table_count, Status *status) {
  bool ok = begin_with_moves(gpu, BUFFER_TERRAIN_POOL, relocation, status) &&
            command_buffer_finish(&gpu->commands, status);
  for (uint32_t done = 0; ok && done < table_count; done += MAX_GROUPS) {
    uint32_t count = lesser(table_count - done, MAX_GROUPS);
    memcpy(store_host(&gpu->store, BUFFER_TILE_TABLES), tables + done, count * sizeof *tables);
    if (!begin(gpu, status)) {
      return false;
    }
    dispatch(gpu, KERNEL_RELOCATE_TILES, (Range){0, count}, count);
    ok = command_buffer_finish(&gpu->commands, status);
  }
  return ok;
}

bool gpu_relocate_shapes(Gpu *gpu, const Relocation *relocation, uint32_t slot_end,
                         Status *status) {
  if (!begin_with_moves(gpu, BUFFER_SHAPES, relocation, status)) {
    return false;
  }
  for (uint32_t done = 0; done < slot_end; done += MAX_GROUPS * RELOCATION_GROUP) {
    uint32_t count = lesser(slot_end - done, MAX_GROUPS * RELOCATION_GROUP);
    dispatch(gpu, KERNEL_RELOCATE_SHAPES, (Range){done, count}, (count - 1) / RELOCATION_GROUP + 1);
  }
  return command_buffer_finish(&gpu->commands, status);
}
