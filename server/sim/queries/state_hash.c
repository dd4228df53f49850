// The device hashes the bodies and the joints; see shaders/kernels/readback/state_hash.glsl. This
// adds the rest.
#include "server/sim/queries/state_hash.h"

#include <stddef.h>
#include <stdlib.h>

#include "server/sim/field.h"
#include "server/sim/joint.h"
#include "server/sim/tick/joint_list.h"
#include "server/sim/trigger.h"

static uint64_t add_word(uint64_t hash, uint64_t word) { return hash_mix(hash ^ word) + 1; }

// The bytes must include no padding.
static uint64_t add_bytes(uint64_t hash, const void *bytes, size_t size) {
  for (size_t at = 0; at < size; at += sizeof hash) {
    uint64_t word = 0;
    memcpy(&word, (const uint8_t *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
    hash = add_word(hash, word);
  }
  return add_word(hash, size);
}

// An asset's id is a digest of its content. Accepts NULL.
static uint64_t add_asset(uint64_t hash, const Asset *asset) {
  return asset != NULL ? add_bytes(hash, asset->id, strlen(asset->id)) : add_word(hash, 0);
}

static uint64_t hash_settings(const Sim *sim, const World *world) {
  const WorldRecord *record = &sim->tables->worlds[world->index];
  const Point points[] = {world->gravity, world->low, world->high};
  uint64_t hash = add_bytes(add_word(world->sleeps, record->tick), points, sizeof points);
  hash = add_bytes(hash, &record->detail_distance, sizeof record->detail_distance);
  return add_bytes(hash, sim->tables->field_index + record->viewer_word,
                   record->viewer_count * sizeof(Int3));
}

static uint64_t hash_terrain(const World *world) {
  if (world->terrain == NULL) {
    return 0;
  }
  uint64_t sum = add_bytes(add_asset(0, world->terrain->asset), &world->terrain_origin,
                           sizeof world->terrain_origin);
  for (uint32_t i = 0; i < world->edits.count; i++) {
    sum += add_asset(world->edits.tiles[i].tile, world->edits.tiles[i].asset);
  }
  return sum;
}

static uint64_t add_fields(uint64_t hash, const Sim *sim, const World *world) {
  for (const FieldEntry *entry = world->fields; entry < world->fields + world->field_count;
       entry++) {
    const Field *field = &sim->tables->fields[entry->index];
    hash = add_asset(add_word(hash, entry->id), entry->def.asset);
    hash = add_bytes(hash, entry->def.record.data, entry->def.record.size);
    hash = add_bytes(hash, &field->position, offsetof(Field, extent) - offsetof(Field, position));
  }
  return hash;
}

static uint64_t add_triggers(uint64_t hash, const Sim *sim, const World *world) {
  for (uint32_t i = 0; i < world->trigger_count; i++) {
    const Trigger *trigger = &sim->tables->triggers[world->triggers[i].index];
    const Collider *collider = world->triggers[i].collider;
    hash = add_bytes(hash, trigger, offsetof(Trigger, number));
    if (shape_has(trigger->shape_type, TRAIT_EXTENDED)) {
      hash = add_asset(add_word(hash, trigger->shape_type),
                       collider != NULL ? collider->mesh->asset : NULL);
    }
  }
  return hash;
}

static uint64_t add_joints(uint64_t hash, Sim *sim, const World *world) {
  for (uint32_t link = world->joints.first; link != 0; link = *joint_next(sim, link)) {
    const JointEntry *joint = &sim->joints[joint_link_index(link)];
    hash = add_bytes(add_word(hash, joint->id), joint->bodies, sizeof joint->bodies);
  }
  return hash;
}

static uint64_t hash_look(const Sim *sim, const World *world, const Look *look) {
  uint64_t hash = add_asset(0, look->collider != NULL ? look->collider->mesh->asset : NULL);
  return look->properties.controller != CONTROLLER_NONE
             ? add_bytes(hash, world_model(sim, world, look->model), sizeof(VehicleModel))
             : hash;
}

static uint64_t add_bodies(uint64_t hash, const Sim *sim, const World *world) {
  const WorldLooks *looks = &world->looks;
  uint64_t *look_hashes = memory_zeroed(looks->count, sizeof *look_hashes);
  for (uint32_t i = 0; i < looks->count; i++) {
    look_hashes[i] = hash_look(sim, world, &looks->all[i]);
  }
  for (uint32_t page = 0; page < world->page_count; page++) {
    for (uint32_t left = world->pages[page].alive; left != 0; left &= left - 1) {
      const BodyRecord *record =
          world_body_record(world, page * PAGE_SLOTS + (uint32_t)__builtin_ctz(left));
      hash = add_word(hash, look_hashes[looks_find(looks, record->look) - looks->all]);
      hash = add_word(hash, record->end_tick != NEVER ? record->end_tick - world->tick : NEVER);
    }
  }
  free(look_hashes);
  return hash;
}

bool world_hash(Sim *sim, const World *world, uint64_t *hash, Status *status) {
  GpuWork work = {.hashed_joints = joint_list_write(sim, (Range){world->index, 1}, false).count};
  world_list_pages(sim, world, &work.hashed.count);
  GpuResult result;
  if (!sim_submit(sim, work, &result, status)) {
    return false;
  }
  *hash = add_word(add_word(hash_settings(sim, world), hash_terrain(world)), result.hash);
  *hash = add_triggers(add_fields(*hash, sim, world), sim, world);
  *hash = add_bodies(add_joints(*hash, sim, world), sim, world);
  return true;
}
