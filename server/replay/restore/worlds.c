// Restores a world's settings, counters, vehicle models, scheduled batches and events.
#include <stdlib.h>

#include "server/changes/recorder.h"
#include "server/changes/used_assets.h"
#include "server/log/asset_uses.h"
#include "server/protocol/checks.h"
#include "server/protocol/validate.h"
#include "server/replay/restore/entries.h"
#include "server/requests/handlers.h"

static bool check_counters(const Restorer *restorer, const Pb(SavedWorld) * saved, Status *status) {
  return restore_check_id(saved->id, 0, restorer->last_world_id, status) &&
         (world_find(restorer->server->sim, saved->id) == NULL ||
          status_fail(status, STATUS_EXISTS, "id", "two worlds have %u", saved->id)) &&
         status_check_range(status, "tick", (double)saved->tick, 0, 0x1p53) &&
         status_check_range(status, "last_look", saved->last_look, 0, UINT32_MAX - 0x1p24) &&
         status_check_range(status, "last_batch", (double)saved->last_batch, 0, SAVED_MAX_COUNT) &&
         status_check_range(status, "earlier_events", (double)saved->earlier_events, 0,
                            SAVED_MAX_COUNT);
}

static bool restore_viewers(Restorer *restorer, const Pb(SavedWorld) * saved, Status *status) {
  uint32_t count = (uint32_t)(saved->n_viewers / 3);
  if (saved->n_viewers % 3 != 0 || saved->n_viewers > 3 * (size_t)WORLD_MAX_VIEWERS) {
    return status_fail(status, STATUS_INVALID, "viewers", "%zu numbers are not up to %d points",
                       saved->n_viewers, WORLD_MAX_VIEWERS);
  }
  Point *points = memory_zeroed(count, sizeof *points);
  bool ok = true;
  for (size_t i = 0; ok && i < count; i++) {
    const int32_t *metres = &saved->viewers[3 * i];
    Pb(Vec3) point = write_point((Point){metres[0], metres[1], metres[2]});
    ok = read_point(&point, "viewers", -MAX_COORDINATE, MAX_COORDINATE, &points[i], status);
  }
  ok = ok && field_set_viewers(restorer->server->sim, restorer->world, points, count, status);
  free(points);
  return ok;
}

static void restore_journal(EventJournal *journal, const Pb(SavedWorld) * saved) {
  journal->last_number = saved->earlier_events;
  for (size_t i = 0, count = 0; i < saved->n_journals && count < JOURNAL_FORMER_IDS; i++) {
    if (saved->journals[i]->current) {
      journal->id = saved->journals[i]->id;
    } else {
      journal->former[count++] =
          (FormerJournalId){saved->journals[i]->id, saved->journals[i]->last_event};
    }
  }
}

bool restore_world(Restorer *restorer, const Pb(SavedWorld) * saved, Status *status) {
  ServerState *server = restorer->server;
  if (!check_counters(restorer, saved, status)) {
    return false;
  }
  Pb(CreateWorld) settings = *saved->settings;
  settings.record = false;
  server->sim->last_world_id = saved->id - 1;
  World *world = restorer->world =
      validate_message(&settings.base, status) &&
              replay_assets_create_terrain(&restorer->replayer->assets, server, &restorer->session,
                                           settings.terrain, status)
          ? world_create_from_request(server, &settings, status)
          : NULL;
  session_drop_terrains(server, &restorer->session);
  if (world == NULL) {
    return status_nest(status, "settings");
  }
  const Pb(SavedRecording) *recording = saved->recording;
  if (saved->settings->record &&
      !recorder_expect(server, world, recording != NULL ? recording->file : "",
                       recording != NULL ? recording->sequence : 0, status)) {
    return status_nest(status, "recording");
  }
  world->tick = saved->tick;
  world->dropped_pairs = saved->dropped_pairs;
  world->looks.last_number = saved->last_look;
  restore_journal(&server->event_bus.worlds[world->index].journal, saved);
  restorer->counters = (WorldCounters){saved->last_field, saved->last_trigger, saved->last_joint,
                                       saved->scene_version, saved->last_batch};
  restorer->props.size = 0;
  restorer->next_index = 0;
  return restore_viewers(restorer, saved, status);
}

// The whole scene counts as changed in its last version, so a client with an older version gets all
// of it.
void restore_end_world(Restorer *restorer) {
  World *world = restorer->world;
  WorldCounters counters = restorer->counters;
  if (world == NULL) {
    return;
  }
  world->last_field_id = counters.field;
  world->last_trigger_id = counters.trigger;
  restorer->server->sim->tables->worlds[world->index].last_swept_trigger = counters.trigger;
  gpu_mark_dirty(restorer->server->sim->gpu, GPU_TABLE_WORLDS, world->index);
  world->joints.last_id = counters.joint;
  restorer->server->batch_scheduler.queues[world->index].last_number = counters.batch;
  world->scene_version = world->level_version = counters.scene_version;
  world->edits.cleared_version = counters.scene_version;
  for (uint32_t i = 0; i < world->edits.count; i++) {
    world->edits.tiles[i].version = counters.scene_version;
  }
  field_advance(restorer->server->sim, world);
  restorer->world = NULL;
}

bool restore_model(Restorer *restorer, Pb(DefineVehicle) * saved, Status *status) {
  return restore_by_request(restorer, PB(REQUEST__KIND_DEFINE_VEHICLE), &saved->base, status);
}

// A batch runs in one turn at its tick, so its meshes must be on the device.
static bool hold_meshes(Restorer *restorer, const Pb(Request) * request, Bytes *colliders,
                        Status *status) {
  Bytes named = {0};
  asset_uses_add_request(&named, restorer->server, request);
  bool ok = true;
  for (size_t i = 0; ok && i < asset_uses_count(&named); i++) {
    Collider *collider = restore_collider(restorer, asset_use_at(&named, i).asset->id, status);
    collider_retain(collider);
    bytes_append(colliders, &collider, sizeof(void *));
    ok = collider != NULL;
  }
  asset_uses_free(&named);
  return ok;
}

// The commands are not validated here. A batch that has become invalid is refused at its tick, as
// it would have been without the restart.
bool restore_batch(Restorer *restorer, const Pb(SavedBatch) * saved, Status *status) {
  ServerState *server = restorer->server;
  const World *world = restorer->world;
  Pb(Request) request = PB(REQUEST__INIT);
  request.kind_case = PB(REQUEST__KIND_BATCH);
  request.batch = saved->batch;
  request.batch->world = world->id;
  if (!status_check_range(status, "number", (double)saved->number, 1,
                          (double)restorer->counters.batch) ||
      !(validate_request(&request, status) || status_nest(status, "batch"))) {
    return false;
  }
  Call *call = call_create(&restorer->session);
  call->request = &request;
  uint64_t number = 0;
  Bytes colliders = {0};
  server->batch_scheduler.queues[world->index].last_number = saved->number - 1;
  bool ok = hold_meshes(restorer, &request, &colliders, &call->status) &&
            batch_scheduler_add(&server->batch_scheduler, call, world, &colliders, &number);
  *status = call->status;
  colliders_release(server->sim, &colliders);
  call_destroy(call);
  return ok;
}

bool restore_events(Restorer *restorer, const Pb(Events) * saved, Status *status) {
  EventBus *event_bus = &restorer->server->event_bus;
  for (size_t i = 0; i < saved->n_events; i++) {
    if (protobuf_c_message_get_packed_size(&saved->events[i]->base) > MAX_FRAME_BYTES) {
      return status_fail(status, STATUS_TOO_LARGE, "events", "one is larger than a frame");
    }
    journal_add(&event_bus->worlds[restorer->world->index].journal, saved->events[i],
                event_bus->journal_bytes);
  }
  return true;
}
