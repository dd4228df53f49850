// Restores the solver's caches: warm start impulses and sleep state. Without them a restored world
// wakes, settles again and continues.
#include "server/replay/restore/entries.h"
#include "server/sim/joint.h"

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
  Transfer transfer = {.status = status};
  Pb(BodyCache) unread = *saved;
  if (!transfer_body(&transfer, &state, NULL, &unread) ||
      !transfer_controller(&transfer, &state, record->controller, wheels, NULL, &unread)) {
    return false;
  }
  if (unread.n_features > 0) {
    return status_fail(status, STATUS_INVALID, "", "it has more contacts than a body keeps");
  }
  if (unread.n_impulses > 0) {
    return status_fail(status, STATUS_INVALID, "impulses", "it has too many numbers");
  }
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
  return entry != NULL && transfer_joint(&(Transfer){.status = status},
                                         checkpoint_staging_joint(sim->checkpoint_staging,
                                                                  (uint32_t)(entry - sim->joints)),
                                         NULL, RESTORED(JointCache, saved));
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
