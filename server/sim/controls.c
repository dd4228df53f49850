// The tables of vehicles' controls, one in each kind's pool. Its functions are declared in
// sim/body.h.
#include "server/sim/body.h"

// A piece takes about as long as waking a thread does.
enum { PIECE_BODIES = 2048 };

// What one thread has packed.
typedef struct PackingResult {
  struct {
    uint32_t first;
    uint32_t end; // 0 if it has packed nothing of the kind.
  } entries[CONTROLLER_COUNT];
  bool has_presses;
} PackingResult;

typedef struct ControlsPacking {
  const Sim *sim;
  World *world;
  const uint64_t *ids;
  const Controls *controls;
  uint32_t count;
  PackingResult threads[SIM_THREADS];
} ControlsPacking;

static void mark_dirty(Sim *sim, uint32_t controller, uint32_t first_entry, uint32_t entry_end) {
  ControlsTable table = gpu_controls_table(sim->tables, controller);
  gpu_mark_dirty(sim->gpu, table.table, first_entry * table.entry_words);
  gpu_mark_dirty(sim->gpu, table.table, entry_end * table.entry_words - 1);
}

static PackedControls read_controls(const Sim *sim, uint32_t controller, uint32_t slot) {
  ControlsTable table = gpu_controls_table(sim->tables, controller);
  size_t entry = controller_pool_entry(&sim->controller_pools[controller], slot);
  PackedControls controls = {0};
  for (size_t i = 0; i < table.entry_words; i++) {
    controls.words[i] = table.words[entry * table.entry_words + i];
  }
  return controls;
}

// Returns the slot's entry, which the caller marks dirty.
static inline uint32_t write_controls(const Sim *sim, uint32_t controller, uint32_t slot,
                                      Controls controls) {
  ControlsTable table = gpu_controls_table(sim->tables, controller);
  uint32_t entry = controller_pool_entry(&sim->controller_pools[controller], slot);
  PackedControls packed = controls_pack(controller, controls);
  for (size_t i = 0; i < table.entry_words; i++) {
    table.words[(size_t)entry * table.entry_words + i] = packed.words[i];
  }
  return entry;
}

static Controls controls_of_slot(const Sim *sim, uint32_t controller, uint32_t slot) {
  return controls_unpack(controller, read_controls(sim, controller, slot));
}

static void replace_controls(Sim *sim, uint32_t controller, uint32_t slot, Controls controls) {
  uint32_t entry = write_controls(sim, controller, slot, controls);
  mark_dirty(sim, controller, entry, entry + 1);
}

void body_reset_controls(Sim *sim, uint32_t controller, uint32_t slot) {
  replace_controls(sim, controller, slot, (Controls){0});
}

Controls body_controls(const Sim *sim, const World *world, uint64_t id) {
  return controls_of_slot(sim, body_record(world, id)->controller, world_slot(world, id_index(id)));
}

static bool slot_has_kind(const Sim *sim, uint32_t controller, uint32_t slot) {
  return (sim->controller_pools[controller].uses[slot / PAGE_SLOTS].lanes >> slot % PAGE_SLOTS &
          1U) != 0;
}

// It is inlined once for each kind, so that the kind's table of parts becomes constants.
__attribute__((always_inline)) static inline void pack_body(const Sim *sim, uint32_t controller,
                                                            uint32_t slot, Controls controls,
                                                            bool had_press, PackingResult *result) {
  if (had_press) {
    controls.buttons |= controls_of_slot(sim, controller, slot).buttons & PRESS_BUTTONS;
  }
  uint32_t entry = write_controls(sim, controller, slot, controls);
  uint32_t *first = &result->entries[controller].first;
  uint32_t *end = &result->entries[controller].end;
  *first = *end == 0 || entry < *first ? entry : *first;
  *end = entry < *end ? *end : entry + 1;
}

// The pools say which kind a body has. Its record would cost a cache miss.
#define PACK_IF_KIND(NAME, name, State)                                                            \
  if (slot_has_kind(sim, CONTROLLER_##NAME, slot)) {                                               \
    pack_body(sim, CONTROLLER_##NAME, slot, packing->controls[i], had_press, &result);             \
  } else

// Two pieces may share a page, so its presses are read and set atomically.
static void pack_piece(void *user, uint32_t piece, uint32_t thread) {
  ControlsPacking *packing = user;
  const Sim *sim = packing->sim;
  WorldPage *pages = packing->world->pages;
  PackingResult result = packing->threads[thread];
  uint32_t last = min_uint((piece + 1) * PIECE_BODIES, packing->count);
  for (uint32_t i = piece * PIECE_BODIES; i < last; i++) {
    uint32_t index = id_index(packing->ids[i]);
    WorldPage *page = &pages[index / PAGE_SLOTS];
    uint32_t slot = page->store_page * PAGE_SLOTS + index % PAGE_SLOTS;
    uint32_t bit = 1U << (index % PAGE_SLOTS);
    bool had_press = (__atomic_load_n(&page->pressed, __ATOMIC_RELAXED) & bit) != 0;
    if ((packing->controls[i].buttons & PRESS_BUTTONS) != 0) {
      __atomic_fetch_or(&page->pressed, bit, __ATOMIC_RELAXED);
      result.has_presses = true;
    }
    EACH_KIND(PACK_IF_KIND) {}
  }
  packing->threads[thread] = result;
}

void body_set_many_controls(Sim *sim, World *world, const uint64_t *ids, const Controls *controls,
                            uint32_t count) {
  ControlsPacking packing = {sim, world, ids, controls, .count = count};
  uint32_t threads = count > PIECE_BODIES ? SIM_THREADS : 1;
  if (threads > 1) {
    thread_pool_run(sim->thread_pool, pack_piece, &packing,
                    (count + PIECE_BODIES - 1) / PIECE_BODIES);
  } else {
    pack_piece(&packing, 0, 0);
  }
  for (const PackingResult *result = packing.threads; result < packing.threads + threads;
       result++) {
    for (uint32_t controller = CONTROLLER_NONE + 1; controller < CONTROLLER_COUNT; controller++) {
      if (result->entries[controller].end > 0) {
        mark_dirty(sim, controller, result->entries[controller].first,
                   result->entries[controller].end);
      }
    }
    world->has_presses = world->has_presses || result->has_presses;
  }
}

void body_set_controls(Sim *sim, World *world, uint64_t id, Controls controls) {
  body_set_many_controls(sim, world, &id, &controls, 1);
}

// A prop may have taken the index of a vehicle that had a press.
void body_clear_presses(Sim *sim, World *world) {
  for (uint32_t i = 0; world->has_presses && i < world->page_count; i++) {
    WorldPage *page = &world->pages[i];
    for (uint32_t left = page->pressed & page->alive; left != 0; left &= left - 1) {
      uint32_t index = i * PAGE_SLOTS + (uint32_t)__builtin_ctz(left);
      uint32_t controller = world_body_record(world, index)->controller;
      if (controller != CONTROLLER_NONE) {
        Controls held = controls_of_slot(sim, controller, world_slot(world, index));
        held.buttons &= ~PRESS_BUTTONS;
        replace_controls(sim, controller, world_slot(world, index), held);
      }
    }
    page->pressed = 0;
  }
  world->has_presses = false;
}
