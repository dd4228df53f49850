#include "server/state/server_stats.h"

#include <stdlib.h>
#include <unistd.h>

#include "platform/clock.h"
#include "platform/file.h"

// The server is unhealthy when no tick has ended for this long.
static const uint64_t stall_ns = 5 * NS_PER_SECOND;

const double server_stats_bucket_seconds[] = {0.0005, 0.001, 0.002, 0.004, 0.006, 0.008,
                                              0.012,  0.016, 0.033, 0.066, 0.25,  1};

void server_stats_init(ServerStats *stats) {
  uint64_t now = clock_now_ns();
  stats->latest = (StatsSample){.started_ns = now, .last_tick_ns = now};
  atomic_init(&stats->connections, 0);
  atomic_init(&stats->refused_datagrams, 0);
  pthread_mutex_init(&stats->lock, NULL);
}

void server_stats_deinit(ServerStats *stats) { pthread_mutex_destroy(&stats->lock); }

void server_stats_record_tick(ServerStats *stats, const Sim *sim, uint64_t start_ns,
                              uint64_t end_ns, bool late, uint32_t skipped_worlds) {
  pthread_mutex_lock(&stats->lock);
  StatsSample *latest = &stats->latest;
  double seconds = (double)(end_ns - start_ns) / NS_PER_SECOND;
  stats->window_ms[latest->ticks++ % SERVER_STATS_WINDOW] = 1000 * seconds;
  latest->tick_seconds += seconds;
  for (size_t i = 0; i < SERVER_STATS_BUCKETS; i++) {
    if (seconds <= server_stats_bucket_seconds[i]) {
      latest->tick_histogram[i]++;
      break;
    }
  }
  latest->last_tick_ns = end_ns;
  latest->late_ticks += late;
  latest->skipped_ticks += skipped_worlds;
  latest->dropped_pairs = sim->dropped_pairs;
  latest->worlds = sim->world_count;
  latest->bodies = sim->body_count;
  latest->joints = sim->joint_indices.size - index_allocator_available(&sim->joint_indices);
  latest->manifolds = sim->last_tick.manifolds;
  latest->terrain_words = sim->terrain_pool.words_used;
  latest->shape_words = sim->shape_pool.words_used;
  memcpy(latest->pass_ms, sim->last_tick.pass_ms, sizeof latest->pass_ms);
  pthread_mutex_unlock(&stats->lock);
}

void server_stats_record_checkpoints(ServerStats *stats, const CheckpointStats *checkpoints) {
  pthread_mutex_lock(&stats->lock);
  stats->latest.checkpoints = *checkpoints;
  pthread_mutex_unlock(&stats->lock);
}

StatsSample server_stats_read(ServerStats *stats) {
  double window_ms[SERVER_STATS_WINDOW];
  pthread_mutex_lock(&stats->lock);
  StatsSample sample = stats->latest;
  memcpy(window_ms, stats->window_ms, sizeof window_ms);
  pthread_mutex_unlock(&stats->lock);
  sample.connections = atomic_load(&stats->connections);
  sample.refused_datagrams = atomic_load(&stats->refused_datagrams);
  sample.tick_ms = samples_compute_percentiles(
      window_ms, sample.ticks < SERVER_STATS_WINDOW ? sample.ticks : SERVER_STATS_WINDOW);
  return sample;
}

bool server_stats_is_healthy(const StatsSample *sample) {
  return clock_now_ns() - sample->last_tick_ns < stall_ns;
}

uint64_t server_stats_resident_bytes(void) {
  Bytes text = {0};
  Status ignored;
  uint64_t pages = 0;
  if (file_read("/proc/self/statm", 4096, &text, &ignored)) {
    *bytes_extend(&text, 1) = '\0';
    pages = strtoull((char *)text.data + strcspn((char *)text.data, " "), NULL, 10);
  }
  bytes_free(&text);
  return pages * (uint64_t)sysconf(_SC_PAGESIZE);
}
