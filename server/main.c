// jounced: reads its settings, opens the device, loads the worlds and serves them.
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "platform/log.h"
#include "server/changes/recorder.h"
#include "server/checkpoint/checkpointer.h"
#include "server/daemon/options.h"
#include "server/daemon/replay.h"
#include "server/ops/http_client.h"
#include "server/ops/json_log.h"
#include "server/sim/lifecycle.h"
#include "server/worldfile/world_file.h"

enum { EXIT_USAGE = 2 };

static void prepare_process(void) {
  log_start_threads();
  signal(SIGPIPE, SIG_IGN);
  signal(SIGHUP, SIG_IGN); // until the server handles it
  // A write past the file size limit must fail without ending the process.
  signal(SIGXFSZ, SIG_IGN);
  // The usual soft limit of 1,024 descriptors is below --max-connections.
  struct rlimit descriptors;
  if (getrlimit(RLIMIT_NOFILE, &descriptors) == 0) {
    descriptors.rlim_cur = descriptors.rlim_max;
    setrlimit(RLIMIT_NOFILE, &descriptors);
  }
}

static bool run(SimLoop *sim_loop, const DaemonOptions *options, Status *status) {
  Checkpointer *checkpointer = sim_loop->server.checkpointer;
  return (checkpointer == NULL ||
          checkpointer_start(checkpointer, options->checkpoint_seconds, status)) &&
         io_loop_run(sim_loop, &options->io_loop, status) &&
         (checkpointer == NULL || checkpointer_take_final(checkpointer, status));
}

// `state` is NULL with no --state-dir.
static bool serve_on_device(const DaemonOptions *options, StateFolder *state, Status *status) {
  Sim *sim = sim_create(&options->sim, status);
  if (sim == NULL) {
    return false;
  }
  const GpuInfo *device = gpu_info(sim->gpu);
  log_info("jounced %s on %s (%s), %u ticks a second of %u substeps", JOUNCE_VERSION, device->name,
           device->driver, sim->config.tick_rate, sim->substeps);
  if (!device->is_gpu && options->sim.device == NULL) {
    log_warning("no GPU was found, so lavapipe simulates on the CPU; --require-gpu refuses this");
  }
  SimLoop sim_loop;
  bool ok = sim_loop_init(&sim_loop, sim, options->max_connections, status);
  if (ok) {
    sim_loop.server.seats.config = options->seats;
    sim_loop.server.event_bus.journal_bytes = (size_t)options->journal_kib << 10U;
    sim_loop.server.recorder.is_dry_run = options->check;
    bool needs_checkpointer = state != NULL || options->record_folder != NULL;
    sim_loop.server.checkpointer =
        needs_checkpointer ? checkpointer_create(&sim_loop.server, state, status) : NULL;
    ok = (!needs_checkpointer || sim_loop.server.checkpointer != NULL) &&
         (options->record_folder == NULL ||
          recorder_start(&sim_loop.server, options->record_folder, status)) &&
         world_file_load(&sim_loop.server, options->world_file, status) &&
         (options->check ? io_loop_check(&options->io_loop, status)
                         : run(&sim_loop, options, status));
    checkpointer_destroy(sim_loop.server.checkpointer);
    sim_loop_deinit(&sim_loop);
  }
  if (ok && options->check) {
    log_info("the check has passed");
  }
  sim_destroy(sim);
  return ok;
}

static bool serve(const DaemonOptions *options, Status *status) {
  prepare_process();
  if (options->state_folder == NULL) {
    return serve_on_device(options, NULL, status);
  }
  StateFolder state;
  bool ok = state_folder_open(&state, options->state_folder, options->check, status) &&
            serve_on_device(options, &state, status);
  state_folder_close(&state);
  return ok;
}

int main(int argc, char **argv) {
  DaemonOptions options;
  Status status;
  if (!options_parse(&options, argc, argv, &status)) {
    fprintf(stderr, "jounced: %s: %s (see --help)\n", status.field, status.message);
    keyring_destroy(options.seats.keys);
    return EXIT_USAGE;
  }
  if (options.logs_json) {
    log_set_writer(json_log_write);
  }
  bool ok = true;
  if (options.help) {
    options_print_help(stdout);
  } else if (options.version) {
    puts("jounced " JOUNCE_VERSION);
  } else if (options.probe) {
    ok = http_client_request("GET", options.io_loop.http, "/healthz", NULL, &status);
  } else if (options.replay_file != NULL) {
    ok = replay_run(options.replay_file, options.sim, stdout, &status);
  } else {
    ok = options.list_devices ? gpu_list_devices(stdout, &status) : serve(&options, &status);
  }
  if (!ok) {
    log_error("%s", status.message);
  }
  keyring_destroy(options.seats.keys);
  return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
