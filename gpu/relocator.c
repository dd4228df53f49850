#include "gpu/relocator.h"

#include <assert.h>

#include "gpu/relocation.h"

extern const Spirv spirv_relocate_relocate_tiles_comp, spirv_relocate_relocate_shapes_comp;

enum { RELOCATE_TILES, RELOCATE_BODIES };
enum { SCRATCH_WORDS = 1 << 20 };

static_assert(sizeof(Relocation) + MAX_GROUPS * sizeof(TileTable) <=
                  GPU_STAGING_WORDS * sizeof(uint32_t),
              "the tables of one dispatch fit the staging buffer");

static uint32_t lesser(uint32_t one, uint32_t other) { return one < other ? one : other; }

static Relocation *staged_relocation(const Relocator *relocator) {
  return relocator->store->buffers[BUFFER_STAGING].mapped;
}

static bool begin(Relocator *relocator, Status *status) {
  if (!command_buffer_begin(&relocator->commands, status)) {
    return false;
  }
  command_buffer_barrier(&relocator->commands, 0);
  program_bind_buffers(&relocator->program, relocator->commands.handle,
                       VK_PIPELINE_BIND_POINT_COMPUTE);
  return true;
}

static void copy(const Relocator *relocator, const Buffer *source, const Buffer *target,
                 PoolMove move) {
  VkBufferCopy region = {move.from * sizeof(uint32_t), move.to * sizeof(uint32_t),
                         move.words * sizeof(uint32_t)};
  vkCmdCopyBuffer(relocator->commands.handle, source->handle, target->handle, 1, &region);
  command_buffer_barrier(&relocator->commands, 0);
}

// Copies in rising order, so that no piece overwrites words that are still to be read.
static void slide(const Relocator *relocator, const Buffer *pool, PoolMove move) {
  uint32_t distance = move.from - move.to;
  uint32_t piece_words = distance > SCRATCH_WORDS ? distance : SCRATCH_WORDS;
  for (uint32_t done = 0; done < move.words; done += piece_words) {
    PoolMove piece = {move.from + done, move.to + done, lesser(move.words - done, piece_words)};
    if (piece.words <= distance) {
      copy(relocator, pool, pool, piece);
    } else {
      copy(relocator, pool, &relocator->scratch, (PoolMove){piece.from, 0, piece.words});
      copy(relocator, &relocator->scratch, pool, (PoolMove){0, piece.to, piece.words});
    }
  }
}

static bool begin_with_moves(Relocator *relocator, uint32_t binding, const Relocation *relocation,
                             Status *status) {
  if (!begin(relocator, status)) {
    return false;
  }
  *staged_relocation(relocator) = *relocation;
  for (uint32_t i = 0; i < relocation->count; i++) {
    slide(relocator, &relocator->store->buffers[binding], relocation->moves[i]);
  }
  return true;
}

static void dispatch(const Relocator *relocator, uint32_t kernel, uint32_t first_slot,
                     uint32_t slot_end, uint32_t groups) {
  program_bind(&relocator->program, relocator->commands.handle, VK_PIPELINE_BIND_POINT_COMPUTE,
               relocator->program.kernels[kernel], (const uint32_t[]){first_slot, slot_end});
  vkCmdDispatch(relocator->commands.handle, groups, 1, 1);
  command_buffer_barrier(&relocator->commands, 0);
}

bool gpu_relocate_terrain(Gpu *gpu, const Relocation *relocation, const TileTable *tables,
                          uint32_t table_count, Status *status) {
  Relocator *relocator = gpu_relocator(gpu);
  bool ok = begin_with_moves(relocator, BINDING_TERRAIN_POOL, relocation, status) &&
            command_buffer_finish(&relocator->commands, status);
  for (uint32_t done = 0; ok && done < table_count; done += MAX_GROUPS) {
    uint32_t count = lesser(table_count - done, MAX_GROUPS);
    memcpy(staged_relocation(relocator) + 1, tables + done, count * sizeof *tables);
    if (!begin(relocator, status)) {
      return false;
    }
    dispatch(relocator, RELOCATE_TILES, 0, 0, count);
    ok = command_buffer_finish(&relocator->commands, status);
  }
  return ok;
}

bool gpu_relocate_shapes(Gpu *gpu, const Relocation *relocation, uint32_t slot_end,
                         Status *status) {
  Relocator *relocator = gpu_relocator(gpu);
  if (!begin_with_moves(relocator, BINDING_SHAPES, relocation, status)) {
    return false;
  }
  for (uint32_t done = 0; done < slot_end; done += MAX_GROUPS * RELOCATION_GROUP) {
    dispatch(relocator, RELOCATE_BODIES, done, slot_end,
             lesser((slot_end - done - 1) / RELOCATION_GROUP + 1, MAX_GROUPS));
  }
  return command_buffer_finish(&relocator->commands, status);
}

static bool warm_up(Relocator *relocator, Status *status) {
  if (!begin(relocator, status)) {
    return false;
  }
  memset(staged_relocation(relocator), 0, sizeof(Relocation) + sizeof(TileTable));
  dispatch(relocator, RELOCATE_TILES, 0, 0, 1);
  dispatch(relocator, RELOCATE_BODIES, 0, 0, 1);
  return command_buffer_finish(&relocator->commands, status);
}

bool relocator_init(Relocator *relocator, const Device *device, const Store *store,
                    Status *status) {
  *relocator = (Relocator){.store = store};
  const Buffer buffers[] = {[BINDING_RELOCATION] = store->buffers[BUFFER_STAGING],
                            [BINDING_RELOCATED_TERRAIN] = store->buffers[BINDING_TERRAIN_POOL],
                            [BINDING_RELOCATED_BODY_PROPERTIES] =
                                store->buffers[BINDING_BODY_PROPERTIES]};
  const Spirv *const kernels[] = {[RELOCATE_TILES] = &spirv_relocate_relocate_tiles_comp,
                                  [RELOCATE_BODIES] = &spirv_relocate_relocate_shapes_comp};
  ProgramDef def = {VK_SHADER_STAGE_COMPUTE_BIT, buffers, COUNT_OF(buffers),
                    2 * sizeof(uint32_t),        kernels, COUNT_OF(kernels)};
  return command_buffer_init(&relocator->commands, device->handle, device->queue, status) &&
         buffer_init(&relocator->scratch, device, SCRATCH_WORDS * sizeof(uint32_t), MEMORY_DEVICE,
                     status) &&
         program_init(&relocator->program, device, &def, status) && warm_up(relocator, status);
}

void relocator_deinit(Relocator *relocator, const Device *device) {
  command_buffer_deinit(&relocator->commands);
  program_deinit(&relocator->program, device);
  buffer_deinit(&relocator->scratch, device);
}
