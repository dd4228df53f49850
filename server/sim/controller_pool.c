#include "server/sim/controller_pool.h"

#include <stdlib.h>

void controller_pool_init(ControllerPool *pool, uint32_t controller, uint32_t store_pages) {
  *pool = (ControllerPool){.controller = controller,
                           .max_pages = MAX_POOL_PAGES,
                           .pages.size = GPU_FIRST_POOL_PAGES,
                           .uses = memory_resize(NULL, store_pages, sizeof *pool->uses),
                           .store_pages = store_pages};
  for (uint32_t i = 0; i < store_pages; i++) {
    pool->uses[i] = (PoolPageUse){NO_PAGE, 0};
  }
}

void controller_pool_deinit(ControllerPool *pool) {
  bytes_free(&pool->pages.free_list);
  free(pool->uses);
}

// Backwards, so that the pages are handed out again in about their old order.
void controller_pool_trim(ControllerPool *pool) {
  for (uint32_t i = pool->store_pages; pool->idle_pages > 0 && i-- > 0;) {
    PoolPageUse *use = &pool->uses[i];
    if (use->pool_page != NO_PAGE && use->lanes == 0) {
      index_allocator_release(&pool->pages, use->pool_page);
      use->pool_page = NO_PAGE;
      pool->idle_pages--;
    }
  }
}

static bool resize(ControllerPool *pool, Gpu *gpu, uint32_t pages, Status *status) {
  if (!gpu_reserve(gpu, controller_capacity(pool->controller), pages * PAGE_SLOTS, status)) {
    return false;
  }
  pool->pages.size = pages;
  return true;
}

bool controller_pool_reserve(ControllerPool *pool, Gpu *gpu, uint32_t pages, Status *status) {
  uint32_t available = controller_pool_available(pool);
  if (pages <= available) {
    return true;
  }
  // No store page takes more than one.
  uint32_t size = pool->pages.size;
  uint32_t needed = min_uint(size + pages - available, pool->store_pages);
  if (needed <= size) {
    return true;
  }
  // New memory costs as much as a large tick, so the pool grows by more than it must if it can.
  uint32_t roomy = min_uint(2 * size, min_uint(pool->store_pages, pool->max_pages));
  bool ok = needed <= pool->max_pages
                ? (roomy > needed && resize(pool, gpu, roomy, status)) ||
                      resize(pool, gpu, needed, status)
                : status_fail(status, STATUS_FULL, "", "the limit is %u pages", pool->max_pages);
  return ok || status_fail(status, STATUS_FULL, "",
                           "the pool of this kind of vehicle cannot grow to %u pages of %d: %s",
                           needed, PAGE_SLOTS, status->message);
}

bool controller_pool_add(ControllerPool *pool, uint32_t slot) {
  PoolPageUse *use = &pool->uses[slot / PAGE_SLOTS];
  bool is_first = use->lanes == 0;
  if (use->pool_page == NO_PAGE) {
    use->pool_page = index_allocator_take(&pool->pages);
  } else {
    pool->idle_pages -= is_first;
  }
  use->lanes |= 1U << slot % PAGE_SLOTS;
  return is_first;
}

bool controller_pool_remove(ControllerPool *pool, uint32_t slot) {
  PoolPageUse *use = &pool->uses[slot / PAGE_SLOTS];
  use->lanes &= ~(1U << slot % PAGE_SLOTS);
  pool->idle_pages += use->lanes == 0;
  return use->lanes == 0;
}
