#include "server/sim/trigger.h"

#include <assert.h>
#include <stdlib.h>

bool trigger_check_room(const Sim *sim, const World *world, int64_t count, Status *status) {
  return (world->trigger_count + count <= WORLD_MAX_TRIGGERS &&
          count <= index_allocator_available(&sim->trigger_indices) &&
          world->last_trigger_id < INT32_MAX) ||
         status_fail(status, STATUS_FULL, "", "the limit is %d triggers in a world and %u in all",
                     WORLD_MAX_TRIGGERS, MAX_TRIGGERS);
}

static uint32_t take_number(World *world) {
  static_assert(TRIGGER_GROUP_SIZE == 16, "a group's numbers are the bits of a uint16_t");
  uint32_t group = 0;
  while (world->trigger_numbers[group] == UINT16_MAX) {
    group++;
  }
  uint32_t lane = (uint32_t)__builtin_ctz(~(uint32_t)world->trigger_numbers[group]);
  world->trigger_numbers[group] |= (uint16_t)(1U << lane);
  return group * TRIGGER_GROUP_SIZE + lane;
}

static void count_groups(Sim *sim, const World *world) {
  uint32_t groups = TRIGGER_GROUPS;
  while (groups > 0 && world->trigger_numbers[groups - 1] == 0) {
    groups--;
  }
  sim->tables->worlds[world->index].trigger_groups = groups;
  gpu_mark_dirty(sim->gpu, GPU_TABLE_WORLDS, world->index);
}

static uint32_t *group_head(const Sim *sim, const World *world, uint32_t number) {
  return &sim->tables->worlds[world->index].first_triggers[number / TRIGGER_GROUP_SIZE];
}

uint32_t trigger_add(Sim *sim, World *world, QueryVolume volume, Collider *collider,
                     uint32_t layers, uint64_t tag) {
  Trigger trigger = {volume.center,
                     volume.orientation,
                     volume.extent,
                     volume.radius,
                     layers,
                     .shape_type = volume.shape_type,
                     .grid = volume.grid};
  trigger.grid.first_word = collider != NULL ? collider->allocation.first_word : 0;
  collider_retain(collider);
  world->extended_count += shape_has(trigger.shape_type, TRAIT_EXTENDED);
  uint32_t index = index_allocator_take(&sim->trigger_indices);
  trigger.id = ++world->last_trigger_id;
  trigger.number = take_number(world);
  trigger.next = *group_head(sim, world, trigger.number);
  *group_head(sim, world, trigger.number) = index;
  sim->tables->triggers[index] = trigger;
  gpu_mark_dirty(sim->gpu, GPU_TABLE_TRIGGERS, index);
  count_groups(sim, world);
  world->triggers = memory_resize(world->triggers, world->trigger_count + 1, sizeof(TriggerEntry));
  world->triggers[world->trigger_count++] = (TriggerEntry){trigger.id, index, tag, collider};
  return trigger.id;
}

static int compare_ids(const void *id, const void *entry) {
  uint32_t wanted = *(const uint32_t *)id;
  uint32_t held = ((const TriggerEntry *)entry)->id;
  return (wanted > held) - (wanted < held);
}

TriggerEntry *trigger_by_id(const World *world, uint32_t id, Status *status) {
  TriggerEntry *entry =
      world->trigger_count > 0
          ? bsearch(&id, world->triggers, world->trigger_count, sizeof *entry, compare_ids)
          : NULL;
  if (entry == NULL) {
    status_fail(status, STATUS_NOT_FOUND, "trigger", "world \"%s\" has no trigger %u", world->name,
                id);
  }
  return entry;
}

void trigger_remove(Sim *sim, World *world, TriggerEntry *entry) {
  Trigger *table = sim->tables->triggers;
  uint32_t number = table[entry->index].number;
  uint32_t *link = group_head(sim, world, number);
  while (*link != entry->index) {
    gpu_mark_dirty(sim->gpu, GPU_TABLE_TRIGGERS, *link);
    link = &table[*link].next;
  }
  *link = table[entry->index].next;
  world->trigger_numbers[number / TRIGGER_GROUP_SIZE] &=
      (uint16_t) ~(1U << number % TRIGGER_GROUP_SIZE);
  count_groups(sim, world);
  world->extended_count -= shape_has(table[entry->index].shape_type, TRAIT_EXTENDED);
  collider_release(sim, entry->collider);
  index_allocator_release(&sim->trigger_indices, entry->index);
  const TriggerEntry *end = world->triggers + --world->trigger_count;
  memmove(entry, entry + 1, (size_t)(end - entry) * sizeof *entry);
}

void trigger_update_addresses(Sim *sim, const World *world) {
  for (uint32_t i = 0; i < world->trigger_count; i++) {
    const TriggerEntry *entry = &world->triggers[i];
    if (entry->collider != NULL) {
      sim->tables->triggers[entry->index].grid.first_word = entry->collider->allocation.first_word;
      gpu_mark_dirty(sim->gpu, GPU_TABLE_TRIGGERS, entry->index);
    }
  }
}

void trigger_mark_swept(Sim *sim, const World *world) {
  WorldRecord *record = &sim->tables->worlds[world->index];
  if (record->last_swept_trigger != world->last_trigger_id || record->has_unlisted_triggers != 0) {
    record->last_swept_trigger = world->last_trigger_id;
    record->has_unlisted_triggers = 0;
    gpu_mark_dirty(sim->gpu, GPU_TABLE_WORLDS, world->index);
  }
}

void trigger_clear_world(Sim *sim, World *world) {
  while (world->trigger_count > 0) {
    trigger_remove(sim, world, &world->triggers[world->trigger_count - 1]);
  }
  free(world->triggers);
  world->triggers = NULL;
}
