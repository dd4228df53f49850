// The server's statistics, for metrics and health checks. The simulation thread records them, and
// any thread may read them.
#ifndef JOUNCE_API_VITALS_H
#define JOUNCE_API_VITALS_H

#include <pthread.h>

#include "base/samples.h"
#include "sim/sim.h"

#define VITALS_WINDOW 256
#define VITALS_BUCKETS 12

// The upper bounds of the buckets in the histogram of tick times.
extern const double vitals_bucket_seconds[VITALS_BUCKETS];

// Counts the checkpoints since the process started.
typedef struct CheckpointVitals {
  bool is_enabled;
  uint64_t written;
  uint64_t failures; // attempts to write one that failed
  uint64_t damaged; // files that were skipped while restoring
  double last_unix_seconds; // when the newest good one was taken; 0 for none
  double last_seconds; // how long the newest took, from its start until it was on disk
  uint64_t last_bytes;
  uint64_t replayed_records; // records of the write-ahead log that were replayed at startup
  double replay_seconds;
} CheckpointVitals;

typedef struct Reading {
  uint64_t started_ns;
  uint64_t last_tick_ns;
  uint64_t ticks;
  uint64_t late_ticks;
  uint64_t skipped_ticks; // ticks skipped by worlds that were over their fair share
  uint64_t ticks_by_time[VITALS_BUCKETS];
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
  CheckpointVitals checkpoints;
  Spread tick_ms;
  double pass_ms[PASS_COUNT];
} Reading;

typedef struct Vitals {
  atomic_uint connections;
  atomic_ullong refused_datagrams;
  pthread_mutex_t lock;
  Reading latest;
  double window_ms[VITALS_WINDOW];
} Vitals;

void vitals_init(Vitals *stats);
void vitals_deinit(Vitals *stats);
void vitals_record_tick(Vitals *stats, const Sim *sim, uint64_t start_ns, uint64_t end_ns,
                        bool late, uint32_t skipped_worlds);
// Any thread may call this.
void vitals_record_checkpoints(Vitals *stats, const CheckpointVitals *checkpoints);
Reading vitals_read(Vitals *stats);

// Whether a tick has finished recently.
bool vitals_are_healthy(const Reading *sample);
uint64_t vitals_resident_bytes(void);

#endif
