#include "server/sim/assets/shape_pool.h"

// So that every allocation starts at a whole quad.
static uint32_t in_whole_quads(uint32_t words) {
  return (words + SHAPE_QUAD_WORDS - 1) / SHAPE_QUAD_WORDS * SHAPE_QUAD_WORDS;
}

bool shape_pool_check_room(const Sim *sim, uint32_t count, Status *status) {
  return sim_check_room(&sim->shape_pool, "shape", in_whole_quads(count), sim->config.shape_mib,
                        status);
}

Progress shape_pool_upload(Sim *sim, Allocation *allocation, const void *words, uint32_t count,
                           uint32_t *done, Status *status) {
  if (*done == count) {
    return PROGRESS_DONE;
  }
  if (allocation->words == 0) {
    if (!shape_pool_check_room(sim, count, status)) {
      return PROGRESS_FAILED;
    }
    if (!sim_reserve_words(sim, &sim->shape_pool, allocation, in_whole_quads(count))) {
      return PROGRESS_AGAIN;
    }
    bytes_append(&sim->shape_allocations, &allocation, sizeof(Allocation *));
  }
  uint32_t slice = count - *done < GPU_STAGING_WORDS ? count - *done : GPU_STAGING_WORDS;
  memcpy(sim->tables->staging, (const uint32_t *)words + *done, slice * sizeof(uint32_t));
  GpuWork work = {.staged = {allocation->first_word + *done, slice}, .stages_shape = true};
  GpuResult result;
  if (!sim_submit(sim, work, &result, status)) {
    return PROGRESS_FAILED;
  }
  *done += slice;
  return *done == count ? PROGRESS_DONE : PROGRESS_AGAIN;
}

void shape_pool_release(Sim *sim, Allocation *allocation) {
  if (allocation->words == 0) {
    return;
  }
  Allocation **allocations = (Allocation **)sim->shape_allocations.data;
  size_t index = 0;
  while (allocations[index] != allocation) {
    index++;
  }
  sim->shape_allocations.size -= sizeof(Allocation *);
  allocations[index] = allocations[sim->shape_allocations.size / sizeof(Allocation *)];
  range_allocator_release(&sim->shape_pool, allocation);
}
