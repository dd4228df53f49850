// The host's account of one kind of controller's pool on the device. It gives a page of the pool to
// each page of the store that holds a body of that kind.
//
// A pool page stays with its store page after the last such body has gone, until the pool is
// trimmed. So the staged commands of two slots never reach the same entry, which matters because
// the device runs them in parallel.
#ifndef JOUNCE_SERVER_SIM_CONTROLLER_POOL_H
#define JOUNCE_SERVER_SIM_CONTROLLER_POOL_H

#include "gpu/gpu.h"
#include "server/sim/assets/index_allocator.h"

#define NO_PAGE UINT32_MAX

typedef struct PoolPageUse {
  uint32_t pool_page; // or NO_PAGE
  uint32_t lanes;     // A bit for each slot that has a body of the kind.
} PoolPageUse;

typedef struct ControllerPool {
  uint32_t controller;
  uint32_t max_pages;
  IndexAllocator pages; // Its size is the pool's capacity on the device, in pages.
  PoolPageUse *uses;    // By store page.
  uint32_t store_pages;
  uint32_t idle_pages; // Those that a store page holds for no body.
} ControllerPool;

void controller_pool_init(ControllerPool *pool, uint32_t controller, uint32_t store_pages);
void controller_pool_deinit(ControllerPool *pool);

static inline uint32_t controller_pool_available(const ControllerPool *pool) {
  return index_allocator_available(&pool->pages);
}

// Takes back the idle pages. No command may be staged.
void controller_pool_trim(ControllerPool *pool);
// Grows the pool until that many pages are available. Changes nothing if it fails.
bool controller_pool_reserve(ControllerPool *pool, Gpu *gpu, uint32_t pages, Status *status);

// A page must be available, unless the slot's store page has one. Each returns whether the slot is
// the only one of the kind in its store page.
bool controller_pool_add(ControllerPool *pool, uint32_t slot);
bool controller_pool_remove(ControllerPool *pool, uint32_t slot);

// The slot must have been added.
static inline uint32_t controller_pool_page(const ControllerPool *pool, uint32_t slot) {
  return pool->uses[slot / PAGE_SLOTS].pool_page;
}

static inline uint32_t controller_pool_entry(const ControllerPool *pool, uint32_t slot) {
  return controller_pool_page(pool, slot) * PAGE_SLOTS + slot % PAGE_SLOTS;
}

#endif
