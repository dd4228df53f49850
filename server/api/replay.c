#include "api/replay.h"

#include <inttypes.h>
#include <stdlib.h>

#include "api/aliases.h"
#include "api/function_entry.h"
#include "api/playback.h"
#include "api/replay_assets.h"
#include "api/service.h"
#include "base/clock.h"
#include "base/log.h"
#include "sim/state_hash.h"

enum { MAX_LOGGED_REFUSALS = 10 };
static const char too_short[] = "it is cut short before its world begins";

typedef struct Replay {
  Playback playback;
  Service service;
  Session session;
  AssetShelf assets;
  Aliases aliases;
  World *world; // NULL until the first request

  Bytes origin;           // a line that says where it was recorded
  const char *difference; // what keeps the hashes from being comparable; NULL if nothing does
  uint64_t first_tick;
  uint64_t matched_tick;
  uint64_t requests;
  uint64_t refusals;
  uint64_t hashes;
} Replay;

static bool read_settings(const Pb(RecordingHeader) * header, SimConfig *config, Status *status) {
  if (!status_check_range(status, "tick_rate", header->tick_rate, 10, 1000) ||
      !status_check_range(status, "substeps", header->substeps, 1, 64) ||
      !status_check_range(status, "contacts_per_body", header->contacts_per_body, 4,
                          SIM_MOST_CONTACTS_PER_BODY) ||
      !status_check_range(status, "max_bodies", header->max_bodies, 0, 8e6) ||
      !status_check_range(status, "max_joints", header->max_joints, 0, 8e6) ||
      !status_check_range(status, "terrain_mib", header->terrain_mib, 0, 4095) ||
      !status_check_range(status, "shape_mib", header->shape_mib, 0, 4095)) {
    return false;
  }
  config->tick_rate = header->tick_rate;
  config->max_step_seconds = 1.0 / (header->tick_rate * header->substeps);
  config->gatherer = header->raster_gatherer ? GATHERER_RASTER : GATHERER_COMPUTE;
  config->contacts_per_body = header->contacts_per_body;
  return true;
}

static bool raise_to(uint32_t *capacity, uint32_t recorded) {
  bool is_short = *capacity < recorded;
  *capacity = is_short ? recorded : *capacity;
  return is_short;
}

// The world may have used little of a large server, so a smaller device is still worth a try.
static Sim *create_sim(const Pb(RecordingHeader) * header, const SimConfig *config,
                       Status *status) {
  SimConfig ample = *config;
  bool is_raised = raise_to(&ample.max_bodies, header->max_bodies);
  is_raised |= raise_to(&ample.max_joints, header->max_joints);
  is_raised |= raise_to(&ample.terrain_mib, header->terrain_mib);
  is_raised |= raise_to(&ample.shape_mib, header->shape_mib);
  Sim *sim = sim_create(&ample, status);
  if (sim != NULL || !is_raised) {
    return sim;
  }
  log_warning("trying the flags' capacities, since the recorded ones fail: %s", status->message);
  return sim_create(config, status);
}

// Puts what was being done in front of a failure.
static bool fail_in(const Replay *replay, const char *what, Status *status) {
  return status_fail(status, status->code, "", "%s: %s: %s%s%s", replay->playback.path, what,
                     status->field, status->field[0] ? ": " : "", status->message);
}

// The result lasts until the next record is read.
static const Pb(RecordingHeader) * read_header(Playback *playback, Status *status) {
  Pb(Record) *record = NULL;
  if (!playback_read(playback, &record, status)) {
    return NULL;
  }
  const Pb(RecordingHeader) *header =
      record != NULL && record->kind_case == PB(RECORD__KIND_HEADER) ? record->header : NULL;
  if (header == NULL || header->device == NULL || header->build == NULL ||
      header->server_version == NULL) {
    playback_fail(playback, record == NULL ? too_short : "it has no whole header", status);
    return NULL;
  }
  return header;
}

static bool compare_origin(Replay *replay, const Pb(RecordingHeader) * header, Status *status) {
  GpuInfo here = record_name_device(replay->service.host.sim->gpu);
  char build[ASSET_ID_DIGITS + 1];
  if (!record_name_build(build, status)) {
    return false;
  }
  bytes_print(&replay->origin, "recorded on %s (%s) by jounced %s, build %.12s\n",
              header->device->name, header->device->driver, header->server_version, header->build);
  replay->difference = strcmp(header->device->name, here.name) != 0       ? "device"
                       : strcmp(header->device->driver, here.driver) != 0 ? "driver"
                       : strcmp(header->build, build) != 0                ? "build"
                                                                          : NULL;
  if (replay->difference != NULL) {
    bytes_print(&replay->origin, "replayed on %s (%s) by jounced %s, build %.12s\n", here.name,
                here.driver, JOUNCE_VERSION, build);
  }
  return true;
}

static bool load_functions(Replay *replay, const Pb(RecordingHeader) * header, Status *status) {
  Pb(WorldFile) file = PB(WORLD_FILE__INIT);
  file.n_functions = header->n_functions;
  file.functions = header->functions;
  return function_entries_load(&replay->service.host, &file, status) ||
         fail_in(replay, "its header", status);
}

static bool create_world(Replay *replay, Pb(Request) * request, Status *status) {
  Host *host = &replay->service.host;
  if (request->kind_case != PB(REQUEST__KIND_CREATE_WORLD)) {
    return playback_fail(&replay->playback, "its first request makes no world", status);
  }
  request->create_world->record = false;
  if (!host_serve_now(host, &replay->session, request, status)) {
    return fail_in(replay, "its world", status);
  }
  replay->world = world_by_name(host->sim, request->create_world->name, status);
  replay->first_tick = replay->matched_tick = replay->world->tick;
  return true;
}

static bool serve_request(Replay *replay, const Pb(Record) * record, Status *status) {
  aliases_apply(&replay->aliases, &record->request->base);
  Call *call = call_create(&replay->session);
  call->request = record->request;
  Progress progress = PROGRESS_AGAIN;
  while (progress == PROGRESS_AGAIN) {
    progress = host_serve(&replay->service.host, call);
  }
  if (record->made != NULL) {
    call->arena.limit = SIZE_MAX;
    Pb(Made) live = made_by(call, &call->arena);
    aliases_add(&replay->aliases, record->made, &live);
  }
  *status = call->status;
  call_destroy(call);
  return progress == PROGRESS_DONE;
}

// Elsewhere a body may leave the bounds a tick sooner, and a request for it is then no fault.
static bool play_request(Replay *replay, const Pb(Record) * record, Status *status) {
  Pb(Request) *request = record->request;
  if (replay->world == NULL) {
    return create_world(replay, request, status);
  }
  if (!host_records(request)) {
    return playback_fail(&replay->playback, "it has a request that changes no world", status);
  }
  *request_world(request) = replay->world->id;
  replay->requests++;
  if (serve_request(replay, record, status)) {
    return true;
  }
  char what[96];
  snprintf(what, sizeof what, "at tick %" PRIu64 " a %s is refused", replay->world->tick,
           request_kind(request)->name);
  fail_in(replay, what, status);
  if (replay->difference == NULL || status->code == STATUS_UNAVAILABLE) {
    return false;
  }
  if (replay->refusals++ < MAX_LOGGED_REFUSALS) {
    log_warning("%s", status->message);
  }
  return true;
}

static bool check_hash(Replay *replay, uint64_t recorded, Status *status) {
  uint64_t hash = recorded;
  replay->hashes++;
  if (replay->difference == NULL &&
      !world_hash(replay->service.host.sim, replay->world, &hash, status)) {
    return false;
  }
  if (hash != recorded) {
    return status_fail(status, STATUS_INVALID, "",
                       "%s: the state differs at tick %" PRIu64 ", with the hash %016" PRIx64
                       " for the recorded %016" PRIx64 "; it last agreed at tick %" PRIu64,
                       replay->playback.path, replay->world->tick, hash, recorded,
                       replay->matched_tick);
  }
  replay->matched_tick = replay->world->tick;
  return true;
}

static bool step_to(Replay *replay, uint64_t tick, Status *status) {
  World *world = replay->world;
  if (tick < world->tick) {
    return playback_fail(&replay->playback, "its ticks go backwards", status);
  }
  for (Frame *none = NULL; world->tick < tick;) {
    world->due = true;
    if (!sim_tick(replay->service.host.sim, &none, status)) {
      return false;
    }
  }
  return true;
}

static bool play_record(Replay *replay, const Pb(Record) * record, Status *status) {
  if (replay->world != NULL && !step_to(replay, record->tick, status)) {
    return false;
  }
  if (record->kind_case == PB(RECORD__KIND_ASSET)) {
    return asset_shelf_add(&replay->assets, &replay->service.host, &replay->session, record->asset,
                           status) ||
           fail_in(replay, "an asset", status);
  }
  if (record->kind_case == PB(RECORD__KIND_REQUEST)) {
    return play_request(replay, record, status);
  }
  if (record->kind_case == PB(RECORD__KIND_HASH) && replay->world != NULL) {
    return check_hash(replay, record->hash, status);
  }
  return record->kind_case == PB(RECORD__KIND_END) ||
         playback_fail(&replay->playback, "a record is out of place", status);
}

static bool print_summary(const Replay *replay, double seconds, FILE *out, Status *status) {
  const World *world = replay->world;
  uint64_t hash = 0;
  if (!world_hash(replay->service.host.sim, world, &hash, status)) {
    return false;
  }
  fwrite(replay->origin.data, 1, replay->origin.size, out);
  fprintf(out, "world \"%s\": %" PRIu64 " ticks and %" PRIu64 " requests in %.1f s\n", world->name,
          world->tick - replay->first_tick, replay->requests, seconds);
  fprintf(out, "at tick %" PRIu64 ": %u bodies, state hash %016" PRIx64 "\n", world->tick,
          world->body_count, hash);
  if (replay->playback.is_cut_short) {
    fputs("the file is cut short there\n", out);
  }
  if (replay->refusals > 0) {
    fprintf(out, "requests refused here: %" PRIu64 "\n", replay->refusals);
  }
  if (replay->difference != NULL) {
    fprintf(out, "hashes: %" PRIu64 ", not comparable, since the %s differs\n", replay->hashes,
            replay->difference);
  } else {
    fprintf(out, "hashes: %" PRIu64 "%s\n", replay->hashes,
            replay->hashes > 0 ? ", all match" : "");
  }
  return true;
}

static bool play(Replay *replay, FILE *out, Status *status) {
  uint64_t start_ns = clock_now_ns();
  Pb(Record) *record = NULL;
  do {
    if (!playback_read(&replay->playback, &record, status) ||
        (record != NULL && !play_record(replay, record, status))) {
      return false;
    }
  } while (record != NULL);
  if (replay->world == NULL) {
    return playback_fail(&replay->playback, too_short, status);
  }
  return print_summary(replay, (double)(clock_now_ns() - start_ns) / NS_PER_SECOND, out, status);
}

bool replay_run(const char *path, SimConfig config, FILE *out, Status *status) {
  Replay *replay = memory_zeroed(1, sizeof *replay);
  const Pb(RecordingHeader) *header = NULL;
  Sim *sim = NULL;
  bool ok = playback_open(&replay->playback, path, status) &&
            (header = read_header(&replay->playback, status)) != NULL &&
            (read_settings(header, &config, status) || fail_in(replay, "its header", status)) &&
            (sim = create_sim(header, &config, status)) != NULL &&
            service_init(&replay->service, sim, 0, status);
  if (ok) {
    ok = compare_origin(replay, header, status) && load_functions(replay, header, status) &&
         play(replay, out, status);
    host_end_session(&replay->service.host, &replay->session);
    asset_shelf_free(&replay->assets);
    aliases_free(&replay->aliases);
    service_deinit(&replay->service);
  }
  if (sim != NULL) {
    sim_destroy(sim);
  }
  playback_close(&replay->playback);
  bytes_free(&replay->origin);
  free(replay);
  return ok;
}
