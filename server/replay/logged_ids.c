#include "server/replay/logged_ids.h"

#include "server/sim/body.h"

// Far below the generation that retires a body index, and the last joint or trigger id.
enum { MAX_LOGGED_GENERATION = 1 << 28, MAX_LOGGED_ID = 1 << 30 };

Bytes logged_ids_reserve(World *world, const Pb(Made) * made) {
  Bytes blocked = {0};
  uint32_t page_count = made->n_bodies > 0 ? world->page_count : 0;
  uint32_t *masks = bytes_extend_zeroed(&blocked, page_count * sizeof *masks);
  for (uint32_t page = 0; page < page_count; page++) {
    for (uint32_t left = ~(world->pages[page].alive | world->pages[page].retired); left != 0;
         left &= left - 1) {
      uint32_t bit = (uint32_t)__builtin_ctz(left);
      masks[page] |=
          world_body_record(world, page * PAGE_SLOTS + bit)->generation > 0 ? 1U << bit : 0;
    }
  }
  for (size_t i = 0; i < made->n_bodies; i++) {
    uint32_t index = id_index(made->bodies[i]);
    if (index / PAGE_SLOTS < page_count) {
      masks[index / PAGE_SLOTS] &= ~(1U << index % PAGE_SLOTS);
    }
  }
  for (uint32_t page = 0; page < page_count; page++) {
    world->pages[page].retired |= masks[page];
  }
  return blocked;
}

// Acts as if the body had been spawned and removed. A world uses its indices without gaps, so an id
// beyond a gap cannot come from a genuine log, and is ignored.
static void mark_body_id_used(World *world, uint64_t id) {
  uint32_t index = id_index(id);
  uint64_t generation = id >> ID_INDEX_BITS;
  uint32_t end = world->page_count * PAGE_SLOTS;
  if (generation > MAX_LOGGED_GENERATION || index > end ||
      (index > 0 && world_body_record(world, index - 1)->generation == 0)) {
    return;
  }
  if (index == end) {
    Status no_generation;
    body_restore_id(world, id, REMOVAL_REQUESTED, &no_generation);
    return;
  }
  BodyRecord *record = world_body_record(world, index);
  bool is_alive = (world->pages[index / PAGE_SLOTS].alive >> index % PAGE_SLOTS & 1U) != 0;
  if (!is_alive && record->generation < generation) {
    *record = (BodyRecord){.generation = (uint32_t)generation, .removal = REMOVAL_REQUESTED};
  }
}

static void mark_ids_used(uint32_t *last, const uint32_t *ids, size_t count) {
  for (size_t i = 0; i < count; i++) {
    *last = ids[i] > *last && ids[i] < MAX_LOGGED_ID ? ids[i] : *last;
  }
}

void logged_ids_commit(World *world, const Pb(Made) * made, Bytes *blocked) {
  for (uint32_t page = 0; page < blocked->size / sizeof(uint32_t); page++) {
    world->pages[page].retired &= ~((const uint32_t *)blocked->data)[page];
  }
  world->first_open_page = 0;
  bytes_free(blocked);
  for (size_t i = 0; i < made->n_bodies; i++) {
    mark_body_id_used(world, made->bodies[i]);
  }
  mark_ids_used(&world->joints.last_id, made->joints, made->n_joints);
  mark_ids_used(&world->last_trigger_id, made->triggers, made->n_triggers);
  mark_ids_used(&world->last_field_id, made->fields, made->n_fields);
}
