#include "server/checkpoint/capture.h"

#include "server/sim/queries/query.h"

// The budget for captured events, divided among all worlds. Each world keeps its latest events even
// if they exceed its share.
enum { JOURNAL_BYTES = 64 << 20 };
// A copy of at least this size is split among threads.
enum { LARGE_COPY_BYTES = 1 << 19 };
static const size_t page_bytes = sizeof(WorldPage) + PAGE_SLOTS * sizeof(BodyRecord);

void capture_init(Capture *capture, const Sim *sim) {
  const SimConfig *config = &sim->config;
  *capture = (Capture){.arena.limit = SIZE_MAX};
  bytes_extend_zeroed(&capture->pages,
                      (config->max_bodies / PAGE_SLOTS + config->max_worlds) * page_bytes);
  bytes_extend_zeroed(&capture->joints, config->max_joints * sizeof(JointEntry));
  capture_clear(capture);
}

void capture_clear(Capture *capture) {
  for (size_t i = 0; i < capture->assets.size / sizeof(void *); i++) {
    asset_release(((Asset **)capture->assets.data)[i]);
  }
  for (size_t i = 0; i < capture->journal_slices.size / sizeof(JournalSlice); i++) {
    journal_slice_release(((JournalSlice *)capture->journal_slices.data)[i]);
  }
  for (size_t i = 0; i < capture->seats.size / sizeof(Seat); i++) {
    relay_history_free(&((Seat *)capture->seats.data)[i].relay_history);
  }
  capture->assets.size = capture->journal_slices.size = 0;
  capture->meshes.size = capture->seats.size = capture->joints.size = capture->pages.size = 0;
  hash_map_free(&capture->driven_slots);
  arena_deinit(&capture->arena);
  capture->arena.used = 0;
}

void capture_deinit(Capture *capture) {
  capture_clear(capture);
  Bytes *lists[] = {&capture->assets, &capture->journal_slices, &capture->meshes,
                    &capture->seats,  &capture->joints,         &capture->pages};
  for (size_t i = 0; i < COUNT_OF(lists); i++) {
    bytes_free(lists[i]);
  }
}

static void *copy_to(Sim *sim, void *to, const void *from, size_t size) {
  if (size >= LARGE_COPY_BYTES) {
    query_copy(sim, to, from, size);
  } else if (size > 0) {
    memcpy(to, from, size);
  }
  return to;
}

static void *copy_to_arena(Capture *capture, const void *from, size_t count, size_t size) {
  void *memory = arena_allocate(&capture->arena, count * size);
  return copy_to(capture->server->sim, memory, from, count * size);
}

// Accepts NULL.
static Asset *retain_asset(Capture *capture, Asset *asset) {
  if (asset != NULL) {
    asset_retain(asset);
    bytes_append(&capture->assets, &asset, sizeof(void *));
  }
  return asset;
}

// A mesh that is not on the device is held only by connections, so it would not survive a restart.
static void capture_mesh(void *user, const CookedMesh *cooked) {
  Capture *capture = user;
  if (cooked->collider != NULL) {
    CapturedMesh mesh = {retain_asset(capture, cooked->asset),
                         cooked->collider->allocation.first_word, cooked->voxel_size};
    bytes_append(&capture->meshes, &mesh, sizeof mesh);
  }
}

static void capture_models(Capture *capture, CapturedWorld *captured) {
  World *world = &captured->world;
  world->models = copy_to_arena(capture, world->models, world->model_count, sizeof(NamedModel));
  captured->wheel_counts = arena_allocate(&capture->arena, world->model_count * sizeof(uint32_t));
  for (uint32_t i = 0; i < world->model_count; i++) {
    retain_asset(capture, world->models[i].definition);
    captured->wheel_counts[i] = world_model(capture->server->sim, world, i)->wheel_count;
  }
}

static void capture_scenery(Capture *capture, CapturedWorld *captured) {
  const GpuTables *tables = capture->server->sim->tables;
  World *world = &captured->world;
  TerrainEdits *edits = &world->edits;
  captured->terrain = retain_asset(capture, world->terrain != NULL ? world->terrain->asset : NULL);
  edits->tiles = copy_to_arena(capture, edits->tiles, edits->count, sizeof(EditedTile));
  for (uint32_t i = 0; i < edits->count; i++) {
    retain_asset(capture, edits->tiles[i].asset);
  }
  world->fields = copy_to_arena(capture, world->fields, world->field_count, sizeof(FieldEntry));
  for (uint32_t i = 0; i < world->field_count; i++) {
    FieldDef *def = &world->fields[i].def;
    def->record.data = copy_to_arena(capture, def->record.data, def->record.size, 1);
    retain_asset(capture, def->asset);
  }
  world->triggers =
      copy_to_arena(capture, world->triggers, world->trigger_count, sizeof(TriggerEntry));
  captured->triggers = arena_allocate(&capture->arena, world->trigger_count * sizeof(Trigger));
  for (uint32_t i = 0; i < world->trigger_count; i++) {
    captured->triggers[i] = tables->triggers[world->triggers[i].index];
  }
  captured->viewers = copy_to_arena(capture, tables->field_index + captured->record.viewer_word,
                                    captured->record.viewer_count, sizeof(Int3));
}

static void capture_roster(Capture *capture, CapturedWorld *captured, const Roster *live) {
  Roster *roster = &captured->roster;
  *roster = *live;
  roster->players.data = copy_to_arena(capture, live->players.data, live->players.size, 1);
  roster->rules.data = copy_to_arena(capture, live->rules.data, live->rules.size, 1);
  roster->hides.entries =
      copy_to_arena(capture, live->hides.entries, live->hides.capacity, sizeof(HashMapEntry));
}

static void capture_batches(Capture *capture, CapturedWorld *captured, const BatchQueue *queue) {
  captured->last_batch = queue->last_number;
  captured->batches = arena_allocate(&capture->arena, queue->count * sizeof(CapturedBatch));
  for (const ScheduledBatch *batch = queue->first; batch != NULL; batch = batch->next) {
    captured->batches[captured->batch_count++] =
        (CapturedBatch){batch->number, retain_asset(capture, batch->packed)};
  }
}

static void append_slice(void *excerpts, JournalSlice slice) {
  bytes_append(excerpts, &slice, sizeof slice);
}

static void capture_events(Capture *capture, CapturedWorld *captured, const EventJournal *journal,
                           size_t bytes) {
  captured->journals[0] = (FormerJournalId){journal->id, journal->last_number};
  memcpy(captured->journals + 1, journal->former, sizeof journal->former);
  uint32_t first = (uint32_t)(capture->journal_slices.size / sizeof(JournalSlice));
  captured->first_event =
      journal_read_latest(journal, bytes, append_slice, &capture->journal_slices);
  captured->journal_slices =
      (Range){first, (uint32_t)(capture->journal_slices.size / sizeof(JournalSlice)) - first};
}

// Allocates one block for the pages and body records of all worlds.
static uint8_t *allocate_pages(Capture *capture, const Sim *sim) {
  size_t count = 0;
  for (uint32_t world_index = 0; world_index < sim->world_end; world_index++) {
    count += sim->worlds[world_index] != NULL ? sim->worlds[world_index]->page_count : 0;
  }
  return bytes_extend(&capture->pages, count * page_bytes);
}

static void capture_worlds(Capture *capture, ServerState *server, bool keeps_all_events) {
  Sim *sim = server->sim;
  uint8_t *memory = allocate_pages(capture, sim);
  capture->worlds = arena_allocate(&capture->arena, sim->world_count * sizeof(CapturedWorld));
  capture->world_count = 0;
  for (uint32_t world_index = 0; world_index < sim->world_end; world_index++) {
    const World *live = sim->worlds[world_index];
    if (live == NULL) {
      continue;
    }
    CapturedWorld *captured = &capture->worlds[capture->world_count++];
    World *world = &captured->world;
    *captured = (CapturedWorld){*live, sim->tables->worlds[world_index],
                                .recording = recorder_position(&server->recorder, live)};
    size_t pages = live->page_count;
    world->pages = copy_to(sim, memory, live->pages, pages * sizeof(WorldPage));
    world->records = copy_to(sim, memory + pages * sizeof(WorldPage), live->records,
                             pages * PAGE_SLOTS * sizeof(BodyRecord));
    memory += pages * page_bytes;
    capture_models(capture, captured);
    capture_scenery(capture, captured);
    capture_roster(capture, captured, &server->rosters[world_index]);
    capture_batches(capture, captured, &server->batch_scheduler.queues[world_index]);
    capture_events(capture, captured, &server->event_bus.worlds[world_index].journal,
                   keeps_all_events ? SIZE_MAX : JOURNAL_BYTES / sim->world_count);
  }
}

static void capture_seats(Capture *capture, const ServerState *server) {
  for (const Seat *seat = server->seats.first; seat != NULL; seat = seat->next) {
    const Grant *grant = &seat->grant;
    if (grant->world == 0 || world_at(server->sim, grant->world_index, grant->world) != NULL) {
      Seat captured = *seat;
      captured.owned_bodies =
          copy_to_arena(capture, seat->owned_bodies, seat->owned_body_count, sizeof(OwnedBody));
      captured.relay_history = relay_history_share(&seat->relay_history);
      bytes_append(&capture->seats, &captured, sizeof captured);
    }
  }
  capture->last_seat = server->seats.last_number;
  HashMap *tokens = &capture->used_tokens;
  *tokens = server->seats.used_tokens;
  tokens->entries = copy_to_arena(capture, tokens->entries, tokens->capacity, sizeof(HashMapEntry));
}

static void capture_driven_slots(Capture *capture, const ServerState *server) {
  for (const Session *session = server->driving_sessions; session != NULL;
       session = session->driving.next) {
    const DrivingState *driven = &session->driving;
    const World *world = world_at(server->sim, driven->world_index, driven->world);
    if (world != NULL && body_is_alive(world, driven->body)) {
      hash_map_put(&capture->driven_slots, world_slot(world, id_index(driven->body)) + 1, 0);
    }
  }
}

bool capture_take(Capture *capture, ServerState *server, bool keeps_all_events, Status *status) {
  Sim *sim = server->sim;
  if (!sim_capture_checkpoint(sim, status)) {
    return false;
  }
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  capture->server = server;
  capture->unix_seconds = (double)now.tv_sec + (double)now.tv_nsec / NS_PER_SECOND;
  capture->log_id = server->change_log.id;
  capture->sequence = server->change_log.sequence;
  capture->last_world_id = sim->last_world_id;
  size_t joint_bytes = sim->joint_indices.end * sizeof(JointEntry);
  copy_to(sim, bytes_extend(&capture->joints, joint_bytes), sim->joints, joint_bytes);
  shape_cooker_visit(&server->cooker, capture_mesh, capture);
  capture_worlds(capture, server, keeps_all_events);
  capture_seats(capture, server);
  capture_driven_slots(capture, server);
  return true;
}
