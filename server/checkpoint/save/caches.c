// Saves the solver's caches: warm start impulses and sleep state. Without them a restored world
// wakes, settles again and continues.
#include "server/checkpoint/save/entries.h"

static void save_body_cache(Saver *saver, uint32_t index, Pb(SavedCache) cache) {
  const BodyRecord *record = world_body_record(saver->world, index);
  SlotState state;
  checkpoint_staging_read_slot(saver->staging, world_slot(saver->world, index), &state);
  float impulses[BODY_CACHE_MAX_NUMBERS];
  uint32_t features[BODY_CACHE_MAX_NUMBERS];
  Pb(BodyCache) saved = PB(BODY_CACHE__INIT);
  saved.id = world_body_id(saver->world, index);
  saved.impulses = impulses;
  saved.features = features;
  Transfer transfer = {0};
  transfer_body(&transfer, &state, NULL, &saved);
  transfer_controller(&transfer, &state, record->controller,
                      body_record_is_vehicle(record) ? saver->captured->wheel_counts[record->model]
                                                     : 0,
                      NULL, &saved);
  cache.kind_case = PB(SAVED_CACHE__KIND_OF_BODY);
  cache.of_body = &saved;
  checkpoint_writer_add_cache(saver->writer, &cache);
}

static void save_pair_caches(Saver *saver, uint32_t index, Pb(SavedCache) cache) {
  uint32_t count = 0;
  const CacheEntry *entries =
      checkpoint_staging_read_cache(saver->staging, world_slot(saver->world, index), &count);
  for (const CacheEntry *entry = entries; entry < entries + count; entry++) {
    float impulses[3 * MANIFOLD_POINTS];
    uint32_t positions[MANIFOLD_POINTS];
    for (size_t i = 0; i < entry->count; i++) {
      memcpy(&impulses[3 * i], &entry->points[i].impulse, sizeof(Vec3));
      positions[i] = entry->points[i].packed_arm;
    }
    Pb(PairCache) saved = PB(PAIR_CACHE__INIT);
    saved.body = world_body_id(saver->world, index);
    saved.other = (uint32_t)entry->key;
    saved.second = cache_key_part(entry->key) != 0;
    saved.impulses = impulses;
    saved.n_impulses = 3 * (size_t)entry->count;
    floats_clamp(impulses, saved.n_impulses, ANY_NUMBER);
    saved.places = positions;
    saved.n_places = entry->count;
    cache.kind_case = PB(SAVED_CACHE__KIND_OF_PAIR);
    cache.of_pair = &saved;
    checkpoint_writer_add_cache(saver->writer, &cache);
  }
}

static void save_joint_cache(Saver *saver, uint32_t joint_index, Pb(SavedCache) cache) {
  Joint joint = *checkpoint_staging_joint(saver->staging, joint_index);
  Pb(JointCache) saved = PB(JOINT_CACHE__INIT);
  saved.id = joint.settings.id;
  transfer_joint(&(Transfer){0}, &joint, NULL, &saved);
  cache.kind_case = PB(SAVED_CACHE__KIND_OF_JOINT);
  cache.of_joint = &saved;
  checkpoint_writer_add_cache(saver->writer, &cache);
}

void save_caches(Saver *saver) {
  const World *world = saver->world;
  Pb(WorldCache) saved = PB(WORLD_CACHE__INIT);
  saved.fields_version = saver->captured->record.fields.version;
  saved.detail_ticks = saver->captured->record.tick;
  Pb(SavedCache) cache = PB(SAVED_CACHE__INIT);
  cache.world = world->id;
  cache.kind_case = PB(SAVED_CACHE__KIND_OF_WORLD);
  cache.of_world = &saved;
  checkpoint_writer_add_cache(saver->writer, &cache);
  for (uint32_t page = 0; page < world->page_count; page++) {
    for (uint32_t left = world->pages[page].alive; left != 0; left &= left - 1) {
      uint32_t index = page * PAGE_SLOTS + (uint32_t)__builtin_ctz(left);
      save_body_cache(saver, index, cache);
      save_pair_caches(saver, index, cache);
    }
  }
  for (uint32_t joint_index = NO_JOINT;
       (joint_index = save_next_joint(saver, joint_index)) != NO_JOINT;) {
    save_joint_cache(saver, joint_index, cache);
  }
}
