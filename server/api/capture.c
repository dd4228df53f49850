#include "api/capture.h"

#include "sim/query.h"

// Shared out among all worlds, each of which keeps its latest in any case.
enum { JOURNAL_BYTES = 64 << 20 };
// From here on a copy is worth sharing among threads.
enum { LARGE_COPY_BYTES = 1 << 19 };
static const size_t page_bytes = sizeof(WorldPage) + PAGE_SLOTS * sizeof(Entry);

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
  for (size_t i = 0; i < capture->excerpts.size / sizeof(Excerpt); i++) {
    excerpt_release(((Excerpt *)capture->excerpts.data)[i]);
  }
  for (size_t i = 0; i < capture->seats.size / sizeof(Seat); i++) {
    letterbox_free(&((Seat *)capture->seats.data)[i].letters);
  }
  capture->assets.size = capture->excerpts.size = 0;
  capture->meshes.size = capture->seats.size = capture->joints.size = capture->pages.size = 0;
  table_free(&capture->driven_slots);
  arena_deinit(&capture->arena);
  capture->arena.used = 0;
}

void capture_deinit(Capture *capture) {
  capture_clear(capture);
  Bytes *lists[] = {&capture->assets, &capture->excerpts, &capture->meshes,
                    &capture->seats,  &capture->joints,   &capture->pages};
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

static void *copy(Capture *capture, const void *from, size_t count, size_t size) {
  void *room = arena_allocate(&capture->arena, count * size);
  return copy_to(capture->host->sim, room, from, count * size);
}

// Accepts NULL.
static Asset *hold(Capture *capture, Asset *asset) {
  if (asset != NULL) {
    asset_retain(asset);
    bytes_append(&capture->assets, &asset, sizeof(void *));
  }
  return asset;
}

// A shape that is not on the device is held by connections alone, and ends with them.
static void take_mesh(void *user, const Shape *shape) {
  Capture *capture = user;
  if (shape->collider != NULL) {
    CapturedMesh mesh = {hold(capture, shape->asset), shape->collider->lease.first_word,
                         shape->voxel_size};
    bytes_append(&capture->meshes, &mesh, sizeof mesh);
  }
}

static void take_models(Capture *capture, CapturedWorld *taken) {
  World *world = &taken->world;
  world->models = copy(capture, world->models, world->model_count, sizeof(NamedModel));
  taken->wheel_counts = arena_allocate(&capture->arena, world->model_count * sizeof(uint32_t));
  for (uint32_t i = 0; i < world->model_count; i++) {
    hold(capture, world->models[i].definition);
    taken->wheel_counts[i] = world_model(capture->host->sim, world, i)->wheel_count;
  }
}

static void take_scenery(Capture *capture, CapturedWorld *taken) {
  const GpuTables *tables = capture->host->sim->tables;
  World *world = &taken->world;
  TerrainEdits *edits = &world->edits;
  taken->terrain = hold(capture, world->terrain != NULL ? world->terrain->asset : NULL);
  edits->tiles = copy(capture, edits->tiles, edits->count, sizeof(EditedTile));
  for (uint32_t i = 0; i < edits->count; i++) {
    hold(capture, edits->tiles[i].asset);
  }
  world->fields = copy(capture, world->fields, world->field_count, sizeof(FieldEntry));
  for (uint32_t i = 0; i < world->field_count; i++) {
    FieldDef *def = &world->fields[i].def;
    def->record.data = copy(capture, def->record.data, def->record.size, 1);
    hold(capture, def->asset);
  }
  world->triggers = copy(capture, world->triggers, world->trigger_count, sizeof(TriggerEntry));
  taken->triggers = arena_allocate(&capture->arena, world->trigger_count * sizeof(Trigger));
  for (uint32_t i = 0; i < world->trigger_count; i++) {
    taken->triggers[i] = tables->triggers[world->triggers[i].place];
  }
  taken->viewers = copy(capture, tables->field_index + taken->record.viewer_word,
                        taken->record.viewer_count, sizeof(Int3));
}

static void take_roster(Capture *capture, CapturedWorld *taken, const Roster *live) {
  Roster *roster = &taken->roster;
  *roster = *live;
  roster->players.data = copy(capture, live->players.data, live->players.size, 1);
  roster->rules.data = copy(capture, live->rules.data, live->rules.size, 1);
  roster->hides.entries = copy(capture, live->hides.entries, live->hides.size, sizeof(TableEntry));
}

static void take_batches(Capture *capture, CapturedWorld *taken, const Agenda *agenda) {
  taken->last_batch = agenda->last_number;
  taken->batches = arena_allocate(&capture->arena, agenda->count * sizeof(CapturedBatch));
  for (const Waiting *waiting = agenda->first; waiting != NULL; waiting = waiting->next) {
    taken->batches[taken->batch_count++] =
        (CapturedBatch){waiting->number, hold(capture, waiting->packed)};
  }
}

static void take_excerpt(void *excerpts, Excerpt excerpt) {
  bytes_append(excerpts, &excerpt, sizeof excerpt);
}

static void take_events(Capture *capture, CapturedWorld *taken, const Journal *journal,
                        size_t bytes) {
  taken->journals[0] = (FormerId){journal->id, journal->last_number};
  memcpy(taken->journals + 1, journal->former, sizeof journal->former);
  uint32_t first = (uint32_t)(capture->excerpts.size / sizeof(Excerpt));
  taken->first_event = journal_read_latest(journal, bytes, take_excerpt, &capture->excerpts);
  taken->excerpts = (Range){first, (uint32_t)(capture->excerpts.size / sizeof(Excerpt)) - first};
}

// Gives each world's pages their place in one piece of memory.
static uint8_t *make_room_for_pages(Capture *capture, const Sim *sim) {
  size_t count = 0;
  for (uint32_t place = 0; place < sim->world_end; place++) {
    count += sim->worlds[place] != NULL ? sim->worlds[place]->page_count : 0;
  }
  return bytes_extend(&capture->pages, count * page_bytes);
}

static void take_worlds(Capture *capture, Host *host, bool is_thorough) {
  Sim *sim = host->sim;
  uint8_t *room = make_room_for_pages(capture, sim);
  capture->worlds = arena_allocate(&capture->arena, sim->world_count * sizeof(CapturedWorld));
  capture->world_count = 0;
  for (uint32_t place = 0; place < sim->world_end; place++) {
    const World *live = sim->worlds[place];
    if (live == NULL) {
      continue;
    }
    CapturedWorld *taken = &capture->worlds[capture->world_count++];
    World *world = &taken->world;
    *taken =
        (CapturedWorld){*live, sim->tables->worlds[place], .recording = recorder_mark(host, live)};
    size_t pages = live->page_count;
    world->pages = copy_to(sim, room, live->pages, pages * sizeof(WorldPage));
    world->entries = copy_to(sim, room + pages * sizeof(WorldPage), live->entries,
                             pages * PAGE_SLOTS * sizeof(Entry));
    room += pages * page_bytes;
    take_models(capture, taken);
    take_scenery(capture, taken);
    take_roster(capture, taken, &host->rosters[place]);
    take_batches(capture, taken, &host->batches.agendas[place]);
    take_events(capture, taken, &host->news.bulletins[place].journal,
                is_thorough ? SIZE_MAX : JOURNAL_BYTES / sim->world_count);
  }
}

static void take_seats(Capture *capture, const Host *host) {
  for (const Seat *seat = host->seats.first; seat != NULL; seat = seat->next) {
    const Grant *grant = &seat->grant;
    if (grant->world == 0 || world_at(host->sim, grant->world_place, grant->world) != NULL) {
      Seat taken = *seat;
      taken.holdings = copy(capture, seat->holdings, seat->holding_count, sizeof(Holding));
      taken.letters = letterbox_share(&seat->letters);
      bytes_append(&capture->seats, &taken, sizeof taken);
    }
  }
  capture->last_seat = host->seats.last_number;
  Table *tokens = &capture->used_tokens;
  *tokens = host->seats.used_tokens;
  tokens->entries = copy(capture, tokens->entries, tokens->size, sizeof(TableEntry));
}

static void take_drivers(Capture *capture, const Host *host) {
  for (const Session *session = host->drivers; session != NULL; session = session->driven.next) {
    const Driven *driven = &session->driven;
    const World *world = world_at(host->sim, driven->place, driven->world);
    if (world != NULL && body_lives(world, driven->body)) {
      table_put(&capture->driven_slots, world_slot(world, id_index(driven->body)) + 1, 0);
    }
  }
}

bool capture_take(Capture *capture, Host *host, bool is_thorough, Status *status) {
  Sim *sim = host->sim;
  if (!sim_take_to_vault(sim, status)) {
    return false;
  }
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  capture->host = host;
  capture->unix_seconds = (double)now.tv_sec + (double)now.tv_nsec / NS_PER_SECOND;
  capture->log_id = host->change_log.id;
  capture->sequence = host->change_log.sequence;
  capture->last_world_id = sim->last_world_id;
  size_t joint_bytes = sim->joint_places.end * sizeof(JointEntry);
  copy_to(sim, bytes_extend(&capture->joints, joint_bytes), sim->joints, joint_bytes);
  workshop_visit(&host->workshop, take_mesh, capture);
  take_worlds(capture, host, is_thorough);
  take_seats(capture, host);
  take_drivers(capture, host);
  return true;
}
