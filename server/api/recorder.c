#include "api/recorder.h"

#include <stdlib.h>

#include "api/aliases.h"
#include "api/controls.h"
#include "api/function_entry.h"
#include "api/host.h"
#include "base/clock.h"
#include "base/log.h"
#include "sim/state_hash.h"

// Records go to the scribe once there are so many, or once the oldest has waited so long.
enum { HANDOVER_BYTES = 64 << 10 };
static const uint64_t handover_ns = 200 * NS_PER_MS;
// Each hash is a submission. Those that a tick has no time for are taken after the next.
static const uint64_t hashing_ns = NS_PER_MS;

struct Recording {
  Tape *tape;
  Bytes records;
  uint64_t handed_over_ns;
  uint64_t hash_tick; // when the next is due
  Table meshes;       // that it has, by the start of their ids
  Bytes neutralized;  // a uint64 for each SetOwner of the call at hand
};

static Recording *recording_of(const Host *host, const World *world) {
  return host->recorder.count > 0 ? host->recorder.recordings[world->place] : NULL;
}

static void hand_over(Host *host, Recording *recording) {
  scribe_write(&host->recorder.scribe, recording->tape, &recording->records);
  recording->handed_over_ns = clock_now_ns();
}

static void add_asset(Host *host, const World *world, Asset *asset, bool is_terrain) {
  Recording *recording = recording_of(host, world);
  hand_over(host, recording);
  scribe_write_asset(&host->recorder.scribe, recording->tape, world->tick, asset, is_terrain);
}

static void add_packed(Host *host, const World *world, const Bytes *request, Pb(Made) * made) {
  Recording *recording = recording_of(host, world);
  record_append_request(&recording->records, world->tick, request, made);
  if (recording->records.size >= HANDOVER_BYTES) {
    hand_over(host, recording);
  }
}

static void add_request(Host *host, const World *world, const Pb(Request) * request) {
  transcript_pack(request, &host->recorder.scratch);
  add_packed(host, world, &host->recorder.scratch, NULL);
}

static void add_hash(Host *host, const World *world) {
  Recording *recording = recording_of(host, world);
  Status kept_in_sim;
  RECORD(record, world->tick, HASH, hash, 0);
  if (world_hash(host->sim, world, &record.hash, &kept_in_sim)) {
    record_append(&recording->records, &record);
  }
  recording->hash_tick = world->tick + host->sim->config.tick_rate;
}

static void add_header(Host *host, const World *world) {
  const Sim *sim = host->sim;
  GpuInfo info = record_name_device(sim->gpu);
  Pb(Device) device = PB(DEVICE__INIT);
  device.name = info.name;
  device.driver = info.driver;
  device.gpu = info.is_gpu;
  Pb(RecordingHeader) header = PB(RECORDING_HEADER__INIT);
  header.device = &device;
  header.build = host->recorder.build;
  header.server_version = JOUNCE_VERSION;
  header.has_started = header.has_tick_rate = header.has_substeps = true;
  header.has_raster_gatherer = header.has_contacts_per_body = true;
  header.started = (uint64_t)time(NULL);
  header.tick_rate = sim->config.tick_rate;
  header.substeps = sim->substeps;
  header.raster_gatherer = sim->config.gatherer == GATHERER_RASTER;
  header.contacts_per_body = sim->config.contacts_per_body;
  header.has_max_bodies = header.has_max_joints = true;
  header.has_terrain_mib = header.has_shape_mib = true;
  header.max_bodies = sim->config.max_bodies;
  header.max_joints = sim->config.max_joints;
  header.terrain_mib = sim->config.terrain_mib;
  header.shape_mib = sim->config.shape_mib;
  Pb(FunctionEntry) functions[MAX_FUNCTIONS];
  Pb(FunctionEntry) * list[MAX_FUNCTIONS];
  header.n_functions = function_entries_write(host, functions, list);
  header.functions = list;
  RECORD(record, world->tick, HEADER, header, &header);
  record_append(&recording_of(host, world)->records, &record);
}

bool recorder_check(const Host *host, const Pb(CreateWorld) * request, Status *status) {
  return !request->record || host->recorder.recordings != NULL ||
         status_fail(status, STATUS_WRONG_STATE, "record",
                     "this server was started without --record-dir");
}

void recorder_begin(Host *host, World *world, const Pb(Request) * request) {
  Recorder *recorder = &host->recorder;
  if (!request->create_world->record || recorder->is_dry) {
    return;
  }
  Recording *recording = memory_zeroed(1, sizeof *recording);
  recording->tape = scribe_open(&recorder->scribe, world->name);
  recording->hash_tick = world->tick + host->sim->config.tick_rate;
  recorder->recordings[world->place] = recording;
  recorder->count++;
  log_info("world \"%s\" is being recorded as %s", world->name, recording->tape->name);
  add_header(host, world);
  if (world->terrain != NULL) {
    add_asset(host, world, world->terrain->asset, true);
  }
  add_request(host, world, request);
  hand_over(host, recording);
}

static void close_recording(Host *host, const World *world) {
  Recording *recording = recording_of(host, world);
  hand_over(host, recording);
  scribe_close(&host->recorder.scribe, recording->tape);
  table_free(&recording->meshes);
  bytes_free(&recording->neutralized);
  free(recording);
  host->recorder.recordings[world->place] = NULL;
  host->recorder.count--;
}

void recorder_end(Host *host, const World *world) {
  Recording *recording = recording_of(host, world);
  if (recording != NULL) {
    add_hash(host, world);
    Pb(Done) done = PB(DONE__INIT);
    RECORD(record, world->tick, END, end, &done);
    record_append(&recording->records, &record);
    close_recording(host, world);
  }
}

const char *recorder_file_name(const Host *host, const World *world) {
  const Recording *recording = recording_of(host, world);
  return recording != NULL ? recording->tape->name : "";
}

void recorder_open_call(Host *host, Call *call) {
  Status left_to_handler;
  const World *world = host->recorder.count > 0
                           ? world_by_id(host->sim, *request_world(call->request), &left_to_handler)
                           : NULL;
  if (world != NULL && recording_of(host, world) != NULL) {
    call->transcript = (Transcript){.world = world->id, .place = world->place};
    transcript_take(&call->transcript, &host->workshop, call->request);
  }
}

static void add_transcript(Host *host, const World *world, const Call *call) {
  const Transcript *transcript = &call->transcript;
  Recording *recording = recording_of(host, world);
  for (size_t i = 0; i < transcript->meshes.size / sizeof(void *); i++) {
    Asset *mesh = ((Asset **)transcript->meshes.data)[i];
    char start[16] = "";
    uint64_t key = 1 + strtoull(memcpy(start, mesh->id, sizeof start - 1), NULL, 16);
    if (table_get(&recording->meshes, key) == TABLE_NONE) {
      table_put(&recording->meshes, key, 0);
      add_asset(host, world, mesh, false);
    }
  }
  Arena arena = {.limit = SIZE_MAX};
  Pb(Made) made = made_by(call, &arena);
  add_packed(host, world, &transcript->request, &made);
  arena_deinit(&arena);
}

// A SetOwner has noted the controls that it neutralized, and alone it needs no more. A batch must
// neutralize them again in its place, since an earlier command of it may have set them.
void recorder_close_call(Host *host, Call *call, bool has_succeeded) {
  Transcript *transcript = &call->transcript;
  const Pb(Request) *request = call->request;
  const World *world =
      transcript->world != 0 ? world_at(host->sim, transcript->place, transcript->world) : NULL;
  Recording *recording = world != NULL ? recording_of(host, world) : NULL;
  if (recording != NULL) {
    bool is_batch = request->kind_case == PB(REQUEST__KIND_BATCH);
    bool only_waits = is_batch && request->batch->tick > world->tick;
    if (has_succeeded && !only_waits && request->kind_case != PB(REQUEST__KIND_SET_OWNER)) {
      if (is_batch && recording->neutralized.size > 0) {
        transcript_replace_owners(transcript, (const uint64_t *)recording->neutralized.data,
                                  recording->neutralized.size / sizeof(uint64_t));
      }
      add_transcript(host, world, call);
    }
    recording->neutralized.size = 0;
  }
  transcript_free(transcript);
}

void recorder_note_owner(Host *host, const World *world, uint64_t neutralized) {
  Recording *recording = recording_of(host, world);
  if (recording != NULL) {
    bytes_append(&recording->neutralized, &neutralized, sizeof neutralized);
  }
}

void recorder_note_controls(Host *host, const World *world, uint64_t body, Steering steering) {
  if (recording_of(host, world) == NULL) {
    return;
  }
  Pb(Controls) controls = controls_write(steering);
  Pb(BodyControls) entry = PB(BODY_CONTROLS__INIT);
  entry.body = body;
  entry.controls = &controls;
  Pb(SetControls) command = PB(SET_CONTROLS__INIT);
  command.world = world->id;
  command.n_bodies = 1;
  command.bodies = (Pb(BodyControls) *[]){&entry};
  Pb(Request) request = PB(REQUEST__INIT);
  request.kind_case = PB(REQUEST__KIND_SET_CONTROLS);
  request.set_controls = &command;
  add_request(host, world, &request);
}

void recorder_note_removal(Host *host, const World *world, uint64_t body) {
  if (recording_of(host, world) == NULL) {
    return;
  }
  Pb(RemoveBody) command = PB(REMOVE_BODY__INIT);
  command.world = world->id;
  command.body = body;
  Pb(Request) request = PB(REQUEST__INIT);
  request.kind_case = PB(REQUEST__KIND_REMOVE_BODY);
  request.remove_body = &command;
  add_request(host, world, &request);
}

void recorder_tend(Host *host) {
  Recorder *recorder = &host->recorder;
  const Sim *sim = host->sim;
  uint64_t start_ns = recorder->count > 0 ? clock_now_ns() : 0;
  uint32_t first = recorder->next_place;
  for (uint32_t i = 0; i < sim->world_end && recorder->count > 0; i++) {
    uint32_t place = (first + i) % sim->world_end;
    Recording *recording = recorder->recordings[place];
    if (recording == NULL) {
      continue;
    }
    const World *world = sim->worlds[place];
    if (world->tick >= recording->hash_tick && clock_now_ns() - start_ns < hashing_ns) {
      add_hash(host, world);
      recorder->next_place = place + 1;
    }
    if (atomic_load(&recording->tape->has_failed)) {
      close_recording(host, world);
    } else if (recording->records.size > 0 && start_ns >= recording->handed_over_ns + handover_ns) {
      hand_over(host, recording);
    }
  }
}

bool recorder_start(Host *host, const char *folder, Status *status) {
  Recorder *recorder = &host->recorder;
  if (!record_name_build(recorder->build, status) ||
      !scribe_start(&recorder->scribe, folder, status)) {
    return false;
  }
  recorder->recordings = memory_zeroed(host->sim->config.max_worlds, sizeof(Recording *));
  return true;
}

void recorder_stop(Host *host) {
  Recorder *recorder = &host->recorder;
  if (recorder->recordings == NULL) {
    return;
  }
  for (uint32_t place = 0; place < host->sim->world_end; place++) {
    if (recorder->recordings[place] != NULL) {
      recorder_end(host, host->sim->worlds[place]);
    }
  }
  scribe_stop(&recorder->scribe);
  bytes_free(&recorder->scratch);
  free(recorder->recordings);
  *recorder = (Recorder){0};
}
