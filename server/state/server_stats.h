// The server's statistics, for metrics and health checks. The simulation thread records them, and
// any thread may read them.
#ifndef JOUNCE_SERVER_STATE_SERVER_STATS_H
#define JOUNCE_SERVER_STATE_SERVER_STATS_H

#include <pthread.h>

#include "common/base/samples.h"
#include "server/sim/sim.h"

#define SERVER_STATS_WINDOW 256
#define SERVER_STATS_BUCKETS 12

// The upper bounds of the buckets in the histogram of tick times.
extern const double server_stats_bucket_seconds[SERVER_STATS_BUCKETS];

// Counts the checkpoints since the process started.
typedef struct CheckpointStats {
  bool is_enabled;
  uint64_t written;
  uint64_t failures;        // attempts to write one that failed
  uint64_t damaged;         // files that were skipped while restoring
  double last_unix_seconds; // when the newest good one was taken; 0 for none
  double last_seconds;      // how long the newest took, from its start until it was on disk
  uint64_t last_bytes;
  uint64_t replayed_records; // records of the write-ahead log that were replayed at startup
  double replay_seconds;
} CheckpointStats;

typedef struct StatsSample {
  uint64_t started_ns;
  uint64_t last_tick_ns;
  uint64_t ticks;
  uint64_t late_ticks;
  uint64_t skipped_ticks; // ticks skipped by worlds that were over their fair share
  uint64_t tick_histogram[SERVER_STATS_BUCKETS];
  double tick_seconds; // the total for all ticks
  uint64_t dropped_pairs;
  uint64_t refused_datagrams;
  uint32_t connections;
  uint32_t worlds;
  uint32_t bodies;
  uint32_t joints;
  uint32_t manifolds; // as used by the last tick
  uint32_t terrain_words;
  uint32_t shape_words;
  CheckpointStats checkpoints;
  Percentiles tick_ms;
  double pass_ms[PASS_COUNT];
} StatsSample;

typedef struct ServerStats {
  atomic_uint connections;
  atomic_ullong refused_datagrams;
  pthread_mutex_t lock;
  StatsSample latest;
  double window_ms[SERVER_STATS_WINDOW];
} ServerStats;

void server_stats_init(ServerStats *stats);
void server_stats_deinit(ServerStats *stats);
void server_stats_record_tick(ServerStats *stats, const Sim *sim, uint64_t start_ns,
                              uint64_t end_ns, bool late, uint32_t skipped_worlds);
// Any thread may call this.
void server_stats_record_checkpoints(ServerStats *stats, const CheckpointStats *checkpoints);
StatsSample server_stats_read(ServerStats *stats);

// Whether a tick has finished recently.
bool server_stats_is_healthy(const StatsSample *sample);
uint64_t server_stats_resident_bytes(void);

#endif
