#include "server/daemon/replay.h"

#include <inttypes.h>
#include <stdlib.h>

#include "platform/clock.h"
#include "platform/log.h"
#include "server/checkpoint/checkpoint_file.h"
#include "server/log/record_header.h"
#include "server/loop/sim_loop.h"
#include "server/protocol/field_functions.h"
#include "server/replay/replayer.h"
#include "server/replay/restore/restore.h"
#include "server/sim/lifecycle.h"
#include "server/sim/queries/state_hash.h"

static const char too_short[] = "it is cut short before its world begins";

typedef struct Replay {
  RecordReader reader;
  SimLoop sim_loop;
  Replayer *replayer;
  World *world; // NULL until the world has been created

  Bytes origin; // text that says where the file was recorded
  uint64_t first_tick;
  uint64_t matched_tick;
  uint64_t hashes;
} Replay;

static bool read_settings(const Pb(RecordingHeader) * header, SimConfig *config, Status *status) {
  if (!status_check_range(status, "tick_rate", header->tick_rate, 10, 1000) ||
      !status_check_range(status, "substeps", header->substeps, 1, 64) ||
      !status_check_range(status, "contacts_per_body", header->contacts_per_body, 4,
                          SIM_MAX_CONTACTS_PER_BODY) ||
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

// The world may have used little of a large server's capacity, so if the recorded capacities fail,
// the configured ones are tried.
static Sim *create_sim(const Pb(RecordingHeader) * header, const SimConfig *config,
                       Status *status) {
  SimConfig raised = *config;
  bool is_raised = raise_to(&raised.max_bodies, header->max_bodies);
  is_raised |= raise_to(&raised.max_joints, header->max_joints);
  is_raised |= raise_to(&raised.terrain_mib, header->terrain_mib);
  is_raised |= raise_to(&raised.shape_mib, header->shape_mib);
  Sim *sim = sim_create(&raised, status);
  if (sim != NULL || !is_raised) {
    return sim;
  }
  log_warning("trying the flags' capacities, since the recorded ones fail: %s", status->message);
  return sim_create(config, status);
}

// Prefixes a failure's message with the path and `what`.
static bool fail_in(const Replay *replay, const char *what, Status *status) {
  return status_fail(status, status->code, "", "%s: %s: %s%s%s", replay->reader.path, what,
                     status->field, status->field[0] ? ": " : "", status->message);
}

// The result is valid until the next record is read.
static const Pb(Record) * read_header(RecordReader *reader, Status *status) {
  const Pb(Record) *first = NULL;
  if (!record_header_read(reader, &first, status)) {
    return NULL;
  }
  if (first == NULL) {
    record_reader_fail(reader, too_short, status);
  }
  return first;
}

static void compare_origin(Replay *replay, const Pb(RecordingHeader) * header) {
  const ServerState *server = &replay->sim_loop.server;
  GpuInfo current = record_describe_device(server->sim->gpu);
  bytes_print(&replay->origin, "recorded on %s (%s) by jounced %s, build %.12s\n",
              header->device->name, header->device->driver, header->server_version, header->build);
  replay->replayer->difference = record_header_compare(server_result_settings(server), header);
  if (replay->replayer->difference != NULL) {
    bytes_print(&replay->origin, "replayed on %s (%s) by jounced %s, build %.12s\n", current.name,
                current.driver, JOUNCE_VERSION, server->build_id);
  }
}

static bool load_functions(Replay *replay, const Pb(RecordingHeader) * header, Status *status) {
  Pb(WorldFile) file = PB(WORLD_FILE__INIT);
  file.n_functions = header->n_functions;
  file.functions = header->functions;
  return field_functions_load(&replay->sim_loop.server.functions, replay->sim_loop.server.sim->gpu,
                              &file, status) ||
         fail_in(replay, "its header", status);
}

static bool is_request(const Pb(Record) * record, Pb(Request__KindCase) kind) {
  return record->kind_case == PB(RECORD__KIND_REQUEST) && record->request->kind_case == kind;
}

static bool is_state(const Pb(Record) * record) {
  return record->kind_case == PB(RECORD__KIND_CHANGE) &&
         record->change->kind_case == PB(CHANGE__KIND_STATE);
}

static bool restore_state(Replay *replay, ProtobufCBinaryData state, Status *status) {
  ServerState *server = &replay->sim_loop.server;
  CheckpointPosition position;
  return checkpoint_verify(state.data, state.len, status) &&
         checkpoint_restore(replay->replayer, state.data, state.len, &position, status) &&
         status_check_range(status, "worlds", server->sim->world_count, 1, 1);
}

static bool begin_world(Replay *replay, Pb(Record) * record, Status *status) {
  if (!is_state(record) && !is_request(record, PB(REQUEST__KIND_CREATE_WORLD))) {
    return record_reader_fail(&replay->reader, "it does not begin with a world", status);
  }
  if (!(is_state(record) ? restore_state(replay, record->change->state, status)
                         : replayer_apply(replay->replayer, record, status))) {
    return fail_in(replay, "its world", status);
  }
  replay->world = replay->sim_loop.server.sim->worlds[0];
  replay->replayer->only_world = replay->world->id;
  replay->first_tick = replay->matched_tick = replay->world->tick;
  return true;
}

static bool check_hash(Replay *replay, uint64_t recorded, Status *status) {
  uint64_t hash = recorded;
  replay->hashes++;
  if (replay->replayer->difference == NULL &&
      !world_hash(replay->sim_loop.server.sim, replay->world, &hash, status)) {
    return false;
  }
  if (hash != recorded) {
    return status_fail(status, STATUS_INVALID, "",
                       "%s: the state differs at tick %" PRIu64 ", with the hash %016" PRIx64
                       " for the recorded %016" PRIx64 "; it last agreed at tick %" PRIu64,
                       replay->reader.path, replay->world->tick, hash, recorded,
                       replay->matched_tick);
  }
  replay->matched_tick = replay->world->tick;
  return true;
}

static bool play_record(Replay *replay, Pb(Record) * record, Status *status) {
  Pb(Record__KindCase) kind = record->kind_case;
  if (replay->world == NULL && kind != PB(RECORD__KIND_ASSET)) {
    return begin_world(replay, record, status);
  }
  if (kind == PB(RECORD__KIND_HEADER) || kind == PB(RECORD__KIND_CLOCKS) || is_state(record) ||
      is_request(record, PB(REQUEST__KIND_CREATE_WORLD)) ||
      is_request(record, PB(REQUEST__KIND_DESTROY_WORLD))) {
    return record_reader_fail(&replay->reader, "a record is out of place", status);
  }
  if (!replayer_apply(replay->replayer, record, status)) {
    return status_fail(status, status->code, "", "%s: %s%s%s", replay->reader.path, status->field,
                       status->field[0] ? ": " : "", status->message);
  }
  return kind != PB(RECORD__KIND_HASH) || check_hash(replay, record->hash, status);
}

static bool print_summary(const Replay *replay, double seconds, FILE *out, Status *status) {
  const World *world = replay->world;
  uint64_t hash = 0;
  if (!world_hash(replay->sim_loop.server.sim, world, &hash, status)) {
    return false;
  }
  fwrite(replay->origin.data, 1, replay->origin.size, out);
  fprintf(out, "world \"%s\": %" PRIu64 " ticks and %" PRIu64 " requests in %.1f s\n", world->name,
          world->tick - replay->first_tick, replay->replayer->requests, seconds);
  fprintf(out, "at tick %" PRIu64 ": %u bodies, state hash %016" PRIx64 "\n", world->tick,
          world->body_count, hash);
  if (replay->reader.is_truncated) {
    fputs("the file is cut short there\n", out);
  }
  if (replay->replayer->refusals > 0) {
    fprintf(out, "requests refused here: %" PRIu64 "\n", replay->replayer->refusals);
  }
  if (replay->replayer->difference != NULL) {
    fprintf(out, "hashes: %" PRIu64 ", not comparable, since the %s differs\n", replay->hashes,
            replay->replayer->difference);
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
    if (!record_reader_next(&replay->reader, &record, status) ||
        (record != NULL && !play_record(replay, record, status))) {
      return false;
    }
  } while (record != NULL);
  if (replay->world == NULL) {
    return record_reader_fail(&replay->reader, too_short, status);
  }
  return print_summary(replay, (double)(clock_now_ns() - start_ns) / NS_PER_SECOND, out, status);
}

bool replay_run(const char *path, SimConfig config, FILE *out, Status *status) {
  Replay *replay = memory_zeroed(1, sizeof *replay);
  RecordReader *reader = &replay->reader;
  const Pb(Record) *first = NULL;
  Sim *sim = NULL;
  bool ok =
      record_reader_open(reader, path, RECORD_FILE_RECORDING, status) &&
      (first = read_header(reader, status)) != NULL &&
      (read_settings(first->header, &config, status) || fail_in(replay, "its header", status)) &&
      (sim = create_sim(first->header, &config, status)) != NULL &&
      sim_loop_init(&replay->sim_loop, sim, 0, status);
  if (ok) {
    replay->replayer = replayer_create(&replay->sim_loop.server);
    ok = server_compute_build_id(&replay->sim_loop.server, status) &&
         load_functions(replay, first->header, status);
    if (ok) {
      compare_origin(replay, first->header);
    }
    ok = ok && play(replay, out, status);
    replayer_destroy(replay->replayer);
    sim_loop_deinit(&replay->sim_loop);
  }
  if (sim != NULL) {
    sim_destroy(sim);
  }
  record_reader_close(&replay->reader);
  bytes_free(&replay->origin);
  free(replay);
  return ok;
}
