// The table of vehicle controls. Its functions are declared in sim/body.h.
#include "server/sim/body.h"

// A piece takes about as long as waking a thread does.
enum { PIECE_BODIES = 2048 };
static const uint32_t press_buttons = BUTTON_JUMP | BUTTON_SELF_RIGHT;

typedef struct ControlsPacking {
  PackedControls *table;
  World *world;
  const uint64_t *ids;
  const Controls *controls;
  uint32_t count;
  struct {
    uint32_t first_slot;
    uint32_t slot_end; // 0 if this thread has packed nothing.
    bool has_presses;
  } threads[SIM_THREADS];
} ControlsPacking;

static void write_controls(Sim *sim, uint32_t slot, PackedControls controls) {
  sim->tables->controls[slot] = controls;
  gpu_mark_dirty(sim->gpu, GPU_TABLE_CONTROLS, slot);
}

void body_reset_controls(Sim *sim, uint32_t slot) {
  write_controls(sim, slot, (PackedControls){0});
}

// Two pieces may share a page, so its presses are read and set atomically.
static void pack_piece(void *user, uint32_t piece, uint32_t thread) {
  ControlsPacking *packing = user;
  const uint64_t *ids = packing->ids;
  const Controls *controls = packing->controls;
  PackedControls *table = packing->table;
  WorldPage *pages = packing->world->pages;
  uint32_t end = packing->threads[thread].slot_end;
  uint32_t first = end > 0 ? packing->threads[thread].first_slot : UINT32_MAX;
  uint32_t last = (uint32_t)min_int((int32_t)(piece + 1) * PIECE_BODIES, (int32_t)packing->count);
  for (uint32_t i = piece * PIECE_BODIES; i < last; i++) {
    uint32_t index = id_index(ids[i]);
    WorldPage *page = &pages[index / PAGE_SLOTS];
    uint32_t slot = page->store_page * PAGE_SLOTS + index % PAGE_SLOTS;
    uint32_t bit = 1U << (index % PAGE_SLOTS);
    PackedControls bits = controls_pack(controls[i]);
    if ((__atomic_load_n(&page->pressed, __ATOMIC_RELAXED) & bit) != 0) {
      bits.pedals |= table[slot].pedals & press_buttons;
    }
    if ((bits.pedals & press_buttons) != 0) {
      __atomic_fetch_or(&page->pressed, bit, __ATOMIC_RELAXED);
      packing->threads[thread].has_presses = true;
    }
    table[slot] = bits;
    first = slot < first ? slot : first;
    end = slot < end ? end : slot + 1;
  }
  packing->threads[thread].first_slot = first;
  packing->threads[thread].slot_end = end;
}

void body_set_many_controls(Sim *sim, World *world, const uint64_t *ids, const Controls *controls,
                            uint32_t count) {
  ControlsPacking packing = {sim->tables->controls, world, ids, controls, .count = count};
  if (count > PIECE_BODIES) {
    thread_pool_run(sim->thread_pool, pack_piece, &packing,
                    (count + PIECE_BODIES - 1) / PIECE_BODIES);
  } else {
    pack_piece(&packing, 0, 0);
  }
  for (uint32_t thread = 0; thread < SIM_THREADS; thread++) {
    if (packing.threads[thread].slot_end > 0) {
      gpu_mark_dirty(sim->gpu, GPU_TABLE_CONTROLS, packing.threads[thread].first_slot);
      gpu_mark_dirty(sim->gpu, GPU_TABLE_CONTROLS, packing.threads[thread].slot_end - 1);
      world->has_presses = world->has_presses || packing.threads[thread].has_presses;
    }
  }
}

void body_set_controls(Sim *sim, World *world, uint64_t id, Controls controls) {
  body_set_many_controls(sim, world, &id, &controls, 1);
}

void body_clear_presses(Sim *sim, World *world) {
  for (uint32_t i = 0; world->has_presses && i < world->page_count; i++) {
    WorldPage *page = &world->pages[i];
    for (uint32_t left = page->pressed & page->alive; left != 0; left &= left - 1) {
      uint32_t slot = page->store_page * PAGE_SLOTS + (uint32_t)__builtin_ctz(left);
      PackedControls held = sim->tables->controls[slot];
      write_controls(sim, slot, (PackedControls){held.axes, held.pedals & ~press_buttons});
    }
    page->pressed = 0;
  }
  world->has_presses = false;
}
