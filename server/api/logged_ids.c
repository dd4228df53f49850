#include "api/logged_ids.h"

#include "sim/body.h"

// Far below where a body's index is retired, or a count of joints or triggers ends.
enum { MOST_GENERATION = 1 << 28, MOST_ID = 1 << 30 };

Bytes logged_ids_steer(World *world, const Pb(Made) * made) {
  Bytes closed = {0};
  uint32_t page_count = made->n_bodies > 0 ? world->page_count : 0;
  uint32_t *lanes = bytes_extend_zeroed(&closed, page_count * sizeof *lanes);
  for (uint32_t page = 0; page < page_count; page++) {
    for (uint32_t left = ~(world->pages[page].alive | world->pages[page].retired); left != 0;
         left &= left - 1) {
      uint32_t lane = (uint32_t)__builtin_ctz(left);
      lanes[page] |= world_entry(world, page * PAGE_SLOTS + lane)->generation > 0 ? 1U << lane : 0;
    }
  }
  for (size_t i = 0; i < made->n_bodies; i++) {
    uint32_t index = id_index(made->bodies[i]);
    if (index / PAGE_SLOTS < page_count) {
      lanes[index / PAGE_SLOTS] &= ~(1U << index % PAGE_SLOTS);
    }
  }
  for (uint32_t page = 0; page < page_count; page++) {
    world->pages[page].retired |= lanes[page];
  }
  return closed;
}

// As if its body had come and gone. A world uses its indices with no gap, so one past a gap is not
// from a true log.
static void spend_body_id(World *world, uint64_t id) {
  uint32_t index = id_index(id);
  uint64_t generation = id >> ID_INDEX_BITS;
  uint32_t end = world->page_count * PAGE_SLOTS;
  if (generation > MOST_GENERATION || index > end ||
      (index > 0 && world_entry(world, index - 1)->generation == 0)) {
    return;
  }
  if (index == end) {
    Status no_generation;
    body_put_back_id(world, id, REMOVAL_REQUESTED, &no_generation);
    return;
  }
  Entry *entry = world_entry(world, index);
  bool is_alive = (world->pages[index / PAGE_SLOTS].alive >> index % PAGE_SLOTS & 1U) != 0;
  if (!is_alive && entry->generation < generation) {
    *entry = (Entry){.generation = (uint32_t)generation, .removal = REMOVAL_REQUESTED};
  }
}

static void spend_ids(uint32_t *last, const uint32_t *ids, size_t count) {
  for (size_t i = 0; i < count; i++) {
    *last = ids[i] > *last && ids[i] < MOST_ID ? ids[i] : *last;
  }
}

void logged_ids_settle(World *world, const Pb(Made) * made, Bytes *closed) {
  for (uint32_t page = 0; page < closed->size / sizeof(uint32_t); page++) {
    world->pages[page].retired &= ~((const uint32_t *)closed->data)[page];
  }
  world->first_open_page = 0;
  bytes_free(closed);
  for (size_t i = 0; i < made->n_bodies; i++) {
    spend_body_id(world, made->bodies[i]);
  }
  spend_ids(&world->joints.last_id, made->joints, made->n_joints);
  spend_ids(&world->last_trigger_id, made->triggers, made->n_triggers);
  spend_ids(&world->last_field_id, made->fields, made->n_fields);
}
