#include "server/ops/metrics.h"

#include <ctype.h>
#include <glob.h>
#include <unistd.h>

#include "platform/log.h"

typedef struct Metric {
  const char *name; // a name with _total is a counter, and any other a gauge
  const char *help;
  double value;
} Metric;

static void write_metric_header(Bytes *body, const char *name, const char *help) {
  bytes_print(body, "# HELP %s %s\n# TYPE %s %s\n", name, help, name,
              strstr(name, "_total") != NULL ? "counter" : "gauge");
}

static void write_plain(Bytes *body, const Metric *metrics, size_t count) {
  for (const Metric *metric = metrics; metric < metrics + count; metric++) {
    write_metric_header(body, metric->name, metric->help);
    bytes_print(body, "%s %.15g\n", metric->name, metric->value);
  }
}

// One sample for each of `count` values of a label.
static void write_family(Bytes *body, const char *name, const char *help, const char *label,
                         const char *const *keys, const double *values, size_t count) {
  write_metric_header(body, name, help);
  for (size_t i = 0; i < count; i++) {
    bytes_print(body, "%s{%s=\"%s\"} %.15g\n", name, label, keys[i], values[i]);
  }
}

static void write_quoted(Bytes *body, const char *text) {
  bytes_print(body, "\"");
  for (; *text != '\0'; text++) {
    bytes_print(body, *text == '"' || *text == '\\' ? "\\%c" : "%c", *text == '\n' ? ' ' : *text);
  }
  bytes_print(body, "\"");
}

static void write_build(Bytes *body, const GpuInfo *device) {
  write_metric_header(body, "jounce_build_info", "The version, the device and its driver.");
  bytes_print(body, "jounce_build_info{version=\"" JOUNCE_VERSION "\",device=");
  write_quoted(body, device->name);
  bytes_print(body, ",driver=");
  write_quoted(body, device->driver);
  bytes_print(body, "} 1\n");
}

static void write_ticks(Bytes *body, const StatsSample *sample) {
  bytes_print(body, "# HELP jounce_tick_seconds Wall time of each tick of the real-time clock.\n"
                    "# TYPE jounce_tick_seconds histogram\n");
  double within = 0;
  for (size_t i = 0; i < SERVER_STATS_BUCKETS; i++) {
    within += (double)sample->tick_histogram[i];
    bytes_print(body, "jounce_tick_seconds_bucket{le=\"%g\"} %.0f\n",
                server_stats_bucket_seconds[i], within);
  }
  bytes_print(body,
              "jounce_tick_seconds_bucket{le=\"+Inf\"} %.0f\n"
              "jounce_tick_seconds_sum %.15g\njounce_tick_seconds_count %.0f\n",
              (double)sample->ticks, sample->tick_seconds, (double)sample->ticks);

  const char *names[PASS_COUNT];
  double seconds[PASS_COUNT];
  for (Pass pass = 0; pass < PASS_COUNT; pass++) {
    names[pass] = gpu_pass_name(pass);
    seconds[pass] = sample->pass_ms[pass] / 1000;
  }
  write_family(body, "jounce_pass_seconds", "Device time of each pass of the last tick.", "pass",
               names, seconds, PASS_COUNT);
}

static void write_capacities(Bytes *body, const ServerState *server, const StatsSample *sample) {
  const SimConfig *config = &server->sim->config;
  const GpuInfo *device = gpu_info(server->sim->gpu);
  const double word = sizeof(uint32_t);
  const char *names[] = {"bodies",   "worlds",        "joints",     "connections",
                         "contacts", "terrain_bytes", "shape_bytes"};
  const double used[] = {sample->bodies,
                         sample->worlds,
                         sample->joints,
                         sample->connections,
                         sample->manifolds,
                         word * sample->terrain_words,
                         word * sample->shape_words};
  const double capacity[] = {config->max_bodies,        config->max_worlds,
                             config->max_joints,        server->max_connections,
                             device->manifolds,         word * device->terrain_words,
                             word * device->shape_words};
  write_family(body, "jounce_used", "How much of each capacity is taken.", "resource", names, used,
               COUNT_OF(names));
  write_family(body, "jounce_capacity", "The capacities that were set at the start.", "resource",
               names, capacity, COUNT_OF(names));
}

static void write_clients(Bytes *body, const PeerSet *peer_set) {
  const char *roles[ACCESS_SPECTATOR + 1];
  double clients[COUNT_OF(roles)];
  for (AccessRole access = 0; access < COUNT_OF(roles); access++) {
    roles[access] = access_name(access);
    clients[access] = peer_set_count_clients(peer_set, access);
  }
  write_family(body, "jounce_clients", "Connections that have been admitted.", "role", roles,
               clients, COUNT_OF(roles));

  const TrafficCounters *traffic = &peer_set->traffic;
  const char *carriers[] = {"stream", "udp"};
  write_family(body, "jounce_received_bytes_total", "Bytes from clients, above TCP and UDP.",
               "carrier", carriers,
               (double[]){(double)traffic->stream_in, (double)traffic->datagrams_in}, 2);
  write_family(body, "jounce_sent_bytes_total", "Bytes to clients, above TCP and UDP.", "carrier",
               carriers, (double[]){(double)traffic->stream_out, (double)traffic->datagrams_out},
               2);

  write_metric_header(body, "jounce_refusals_total",
                      "Requests refused and connections ended, by error.");
  for (int code = STATUS_INVALID; code < STATUS_REPLACED; code++) {
    const char *name =
        protobuf_c_enum_descriptor_get_value(&jounce__v1__error_code__descriptor, code)->name;
    bytes_print(body, "jounce_refusals_total{reason=\"");
    for (name += strlen("ERROR_CODE_"); *name != '\0'; name++) {
      bytes_print(body, "%c", tolower(*name));
    }
    bytes_print(body, "\"} %.0f\n", (double)traffic->refusals[code]);
  }
}

static void write_checkpoints(Bytes *body, const CheckpointStats *stats) {
  const Metric metrics[] = {
      {"jounce_checkpoints_total", "Checkpoints written.", (double)stats->written},
      {"jounce_checkpoint_failures_total", "Checkpoints that could not be written.",
       (double)stats->failures},
      {"jounce_damaged_checkpoints_total", "Files that were passed over while restoring.",
       (double)stats->damaged},
      {"jounce_checkpoint_timestamp_seconds", "When the newest good one was taken; 0 for none.",
       stats->last_unix_seconds},
      {"jounce_checkpoint_seconds", "From the start of the last until it was on disk.",
       stats->last_seconds},
      {"jounce_checkpoint_bytes", "The size of the last.", (double)stats->last_bytes},
  };
  write_plain(body, metrics, stats->is_enabled ? COUNT_OF(metrics) : 0);
}

static void write_wal(Bytes *body, const Wal *wal, const CheckpointStats *stats) {
  const WalProgress *progress = &wal->writer.progress;
  const Metric metrics[] = {
      {"jounce_wal_refusing", "1 while requests are refused for a full or failing disk.",
       wal_refuses(wal)},
      {"jounce_wal_failures_total", "Times that the write-ahead log could not be written.",
       (double)wal->failures},
      {"jounce_wal_bytes_total", "Bytes written to it.", (double)progress->bytes},
      {"jounce_wal_syncs_total", "Times that it was synced.", (double)progress->syncs},
      {"jounce_wal_sync_seconds_total", "The time that those took.",
       (double)progress->sync_ns / NS_PER_SECOND},
      {"jounce_wal_tick_seconds_total", "The time that ticks have spent on it.",
       (double)wal->tick_ns / NS_PER_SECOND},
      {"jounce_wal_replayed_records", "Records that were replayed at the start.",
       (double)stats->replayed_records},
      {"jounce_wal_replay_seconds", "The time that those took.", stats->replay_seconds},
  };
  write_plain(body, metrics, COUNT_OF(metrics));
}

static double count_descriptors(void) {
  glob_t found = {0};
  glob("/proc/self/fd/*", GLOB_NOSORT, NULL, &found);
  double count = (double)found.gl_pathc - 1; // less the descriptor that glob used
  globfree(&found);
  return count;
}

void metrics_write(const PeerSet *peer_set, const ReloadStats *reloads, Bytes *body) {
  ServerState *server = &peer_set->sim_loop->server;
  const GpuInfo *device = gpu_info(server->sim->gpu);
  StatsSample sample = server_stats_read(&server->stats);
  const Metric metrics[] = {
      {"jounce_gpu", "1 on a GPU, and 0 on the CPU.", device->is_gpu},
      {"jounce_draining", "1 once it has been told to stop.", peer_set_is_stopping(peer_set)},
      {"jounce_tick_period_seconds", "The time that a tick has.",
       1.0 / server->sim->config.tick_rate},
      {"jounce_ticks_total", "Ticks of the real-time clock.", (double)sample.ticks},
      {"jounce_late_ticks_total", "Ticks that ended after the next was due.",
       (double)sample.late_ticks},
      {"jounce_skipped_ticks_total", "Ticks that worlds missed, since they were over their share.",
       (double)sample.skipped_ticks},
      {"jounce_log_lines_lost_total", "Log lines that were dropped, since nothing read them.",
       (double)log_count_lost()},
      {"jounce_tick_median_seconds", "Median wall time of the last 256 ticks.",
       sample.tick_ms.median / 1000},
      {"jounce_tick_p99_seconds", "99th percentile of the last 256 ticks.",
       sample.tick_ms.p99 / 1000},
      {"jounce_dropped_pairs_total",
       "Pairs of bodies that were not tested, in worlds past the limit of contacts.",
       (double)sample.dropped_pairs},
      {"jounce_refused_datagrams_total", "Datagrams that were dropped unanswered.",
       (double)sample.refused_datagrams},
      {"jounce_connections", "Open game connections.", sample.connections},
      {"jounce_worlds", "Worlds.", sample.worlds},
      {"jounce_bodies", "Bodies in all worlds.", sample.bodies},
      {"jounce_device_memory_bytes", "All buffers on the device.", (double)device->device_bytes},
      {"jounce_reloads_total", "Times that SIGHUP has come.", (double)reloads->count},
      {"jounce_reload_failures_total", "Those at which a key or a certificate was refused.",
       (double)reloads->failures},
      {"process_resident_memory_bytes", "Resident memory.", (double)server_stats_resident_bytes()},
      {"process_open_fds", "Open descriptors.", count_descriptors()},
      {"process_max_fds", "The limit on descriptors.", (double)sysconf(_SC_OPEN_MAX)},
  };
  const Metric expiry = {"jounce_certificate_expiry_timestamp_seconds",
                         "When the TLS certificate runs out.", reloads->certificate_expires};
  write_build(body, device);
  write_plain(body, metrics, COUNT_OF(metrics));
  write_plain(body, &expiry, expiry.value != 0);
  write_ticks(body, &sample);
  write_capacities(body, server, &sample);
  write_clients(body, peer_set);
  write_checkpoints(body, &sample.checkpoints);
  if (server->wal != NULL) {
    write_wal(body, server->wal, &sample.checkpoints);
  }
}
