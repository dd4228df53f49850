// Saves and restores the solver's caches: warm start impulses and sleep state. Without them a
// restored world wakes, settles again and continues.
#include "server/checkpoint/entries/saved.h"

enum { MAX_BODY_IMPULSES = 2 + MAX_WHEELS + MAX_CONTACTS };

static const NumberField sleep_numbers[] = {
    VECTOR_FIELD(BodyCache, rest_offset, SleepState, offset, -1, 1),
    NUMBER_FIELD(BodyCache, rest_seconds, SleepState, seconds, 0, SLEEP_SECONDS),
    {0}};

static const NumberField joint_numbers[] = {
    VECTOR_FIELD(JointCache, impulse, Joint, impulse, -ANY_NUMBER, ANY_NUMBER),
    VECTOR_FIELD(JointCache, twist, Joint, angular_impulse, -ANY_NUMBER, ANY_NUMBER),
    NUMBER_FIELD(JointCache, motor, Joint, motor_impulse, -ANY_NUMBER, ANY_NUMBER),
    NUMBER_FIELD(JointCache, stop, Joint, limit_impulse, -ANY_NUMBER, ANY_NUMBER),
    {0}};

// Lists the addresses in `state` of the vectors of BodyCache.impulses, and returns their count.
static size_t find_impulses(SlotState *state, uint32_t wheel_count, void **vectors) {
  void **next = vectors;
  *next++ = &state->vehicle.wheel_impulse;
  *next++ = &state->vehicle.wheel_angular_impulse;
  for (uint32_t i = 0; i < wheel_count; i++) {
    *next++ = (char *)&state->wheels[i] + offsetof(Wheel, normal_impulse);
  }
  for (uint32_t i = 0; i < state->vehicle.contact_count; i++) {
    *next++ = &state->contacts[i].impulse;
  }
  return (size_t)(next - vectors);
}

static void save_body_cache(Saver *saver, uint32_t index, Pb(SavedCache) cache) {
  const BodyRecord *record = world_body_record(saver->world, index);
  SlotState state;
  checkpoint_staging_read_slot(saver->staging, world_slot(saver->world, index), &state);
  void *vectors[MAX_BODY_IMPULSES];
  float impulses[3 * MAX_BODY_IMPULSES];
  uint32_t features[MAX_CONTACTS];
  SleepState *rest = &state.tick_state.sleep;
  Pb(BodyCache) saved = PB(BODY_CACHE__INIT);
  saved.id = world_body_id(saver->world, index);
  numbers_save(sleep_numbers, rest, &saved.base);
  saved.rest_orientation = (float *)&rest->orientation; // all zeros if the body has just been woken
  saved.n_rest_orientation = 4;
  floats_clamp(saved.rest_orientation, 4, 2);
  saved.company = rest->neighbour_hash;
  saved.asleep = rest->asleep != 0;
  size_t count = find_impulses(
      &state, body_record_is_vehicle(record) ? saver->captured->wheel_counts[record->model] : 0,
      vectors);
  for (size_t i = 0; i < count; i++) {
    memcpy(&impulses[3 * i], vectors[i], sizeof(Vec3));
  }
  saved.impulses = impulses;
  saved.n_impulses = 3 * count;
  floats_clamp(impulses, saved.n_impulses, ANY_NUMBER);
  saved.features = features;
  for (; saved.n_features < state.vehicle.contact_count; saved.n_features++) {
    features[saved.n_features] = state.contacts[saved.n_features].feature;
  }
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
  numbers_save(joint_numbers, &joint, &saved.base);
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

static bool read_contacts(const Pb(BodyCache) * saved, uint32_t wheel_count, SlotState *state,
                          Status *status) {
  if (saved->n_features > MAX_CONTACTS) {
    return status_fail(status, STATUS_INVALID, "", "it has more contacts than a body keeps");
  }
  state->vehicle.contact_count = (uint32_t)saved->n_features;
  void *vectors[MAX_BODY_IMPULSES];
  size_t count = find_impulses(state, wheel_count, vectors);
  if (!floats_check("impulses", saved->impulses, saved->n_impulses, 3 * count, ANY_NUMBER,
                    status)) {
    return false;
  }
  for (size_t i = 0; i < count; i++) {
    memcpy(vectors[i], &saved->impulses[3 * i], sizeof(Vec3));
  }
  for (size_t i = 0; i < saved->n_features; i++) {
    state->contacts[i].feature = saved->features[i];
  }
  return true;
}

static bool restore_body_cache(Sim *sim, const World *world, const Pb(BodyCache) * saved,
                               Status *status) {
  if (!body_check(world, saved->id, status)) {
    return false;
  }
  const BodyRecord *record = body_record(world, saved->id);
  uint32_t wheels =
      body_record_is_vehicle(record) ? world_model(sim, world, record->model)->wheel_count : 0;
  uint32_t slot = world_slot(world, id_index(saved->id));
  SlotState state;
  checkpoint_staging_read_slot(sim->checkpoint_staging, slot, &state);
  SleepState *rest = &state.tick_state.sleep;
  if (!numbers_restore(sleep_numbers, &saved->base, rest, status) ||
      !floats_check("rest_orientation", saved->rest_orientation, saved->n_rest_orientation, 4, 2,
                    status) ||
      !read_contacts(saved, wheels, &state, status)) {
    return false;
  }
  memcpy(&rest->orientation, saved->rest_orientation, sizeof rest->orientation);
  rest->neighbour_hash = saved->company;
  rest->asleep = saved->asleep != 0;
  checkpoint_staging_write_slot(sim->checkpoint_staging, slot, &state);
  return true;
}

// A restored body's contact cache stamp is 0, so the entry's stamp is left at 0.
static bool restore_pair_cache(Sim *sim, const World *world, const Pb(PairCache) * saved,
                               Status *status) {
  if (!body_check(world, saved->body, status) ||
      !status_check_range(status, "places", (double)saved->n_places, 1, MANIFOLD_POINTS) ||
      !floats_check("impulses", saved->impulses, saved->n_impulses, 3 * saved->n_places, ANY_NUMBER,
                    status)) {
    return false;
  }
  CacheEntry entry = {
      cache_key(world_slot(world, id_index(saved->body)), saved->other, saved->second != 0),
      .count = (uint32_t)saved->n_places};
  for (size_t i = 0; i < entry.count; i++) {
    memcpy(&entry.points[i].impulse, &saved->impulses[3 * i], sizeof(Vec3));
    entry.points[i].packed_arm = saved->places[i];
  }
  checkpoint_staging_write_cache(sim->checkpoint_staging, &entry);
  return true;
}

static bool restore_joint_cache(Sim *sim, const World *world, const Pb(JointCache) * saved,
                                Status *status) {
  const JointEntry *entry = joint_by_id(sim, world, saved->id, status);
  return entry != NULL && numbers_restore(joint_numbers, &saved->base,
                                          checkpoint_staging_joint(sim->checkpoint_staging,
                                                                   (uint32_t)(entry - sim->joints)),
                                          status);
}

bool restore_cache(Restorer *restorer, const Pb(SavedCache) * saved, Status *status) {
  Sim *sim = restorer->server->sim;
  const World *world = world_by_id(sim, saved->world, status);
  if (world == NULL) {
    return false;
  }
  switch (saved->kind_case) {
  case PB(SAVED_CACHE__KIND_OF_WORLD):
    sim->tables->worlds[world->index].fields.version = saved->of_world->fields_version;
    sim->tables->worlds[world->index].tick = saved->of_world->detail_ticks;
    gpu_mark_dirty(sim->gpu, GPU_TABLE_WORLDS, world->index);
    return true;
  case PB(SAVED_CACHE__KIND_OF_BODY):
    return restore_body_cache(sim, world, saved->of_body, status) || status_nest(status, "of_body");
  case PB(SAVED_CACHE__KIND_OF_PAIR):
    return restore_pair_cache(sim, world, saved->of_pair, status) || status_nest(status, "of_pair");
  case PB(SAVED_CACHE__KIND_OF_JOINT):
    return restore_joint_cache(sim, world, saved->of_joint, status) ||
           status_nest(status, "of_joint");
  default:
    return status_fail(status, STATUS_MALFORMED, "", "it has no kind");
  }
}
