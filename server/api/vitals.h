// How the server is doing. The simulation thread records, and any thread reads.
#ifndef JOUNCE_API_VITALS_H
#define JOUNCE_API_VITALS_H

#include <pthread.h>

#include "base/samples.h"
#include "sim/sim.h"

#define VITALS_WINDOW 256
#define VITALS_BUCKETS 12

// The upper ends of the histogram of ticks.
extern const double vitals_bucket_seconds[VITALS_BUCKETS];

// Of the checkpoints since the process started.
typedef struct CheckpointVitals {
  bool is_enabled;
  uint64_t written;
  uint64_t failures;        // to write one
  uint64_t damaged;         // files passed over while restoring
  double last_unix_seconds; // when the newest good one was taken; 0 for none
  double last_seconds;      // from its start until it was on disk
  uint64_t last_bytes;
  uint64_t replayed_records; // of the log, at the start
  double replay_seconds;
} CheckpointVitals;

typedef struct Reading {
  uint64_t started_ns;
  uint64_t last_tick_ns;
  uint64_t ticks;
  uint64_t late_ticks;
  uint64_t skipped_ticks; // of worlds that were over their share
  uint64_t ticks_by_time[VITALS_BUCKETS];
  double tick_seconds; // of all together
  uint64_t dropped_pairs;
  uint64_t refused_datagrams;
  uint32_t connections;
  uint32_t worlds;
  uint32_t bodies;
  uint32_t joints;
  uint32_t manifolds; // that the last tick used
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

void vitals_init(Vitals *vitals);
void vitals_deinit(Vitals *vitals);
void vitals_record_tick(Vitals *vitals, const Sim *sim, uint64_t start_ns, uint64_t end_ns,
                        bool late, uint32_t skipped_worlds);
// From any thread.
void vitals_record_checkpoints(Vitals *vitals, const CheckpointVitals *checkpoints);
Reading vitals_read(Vitals *vitals);

// Whether ticks are still ending.
bool vitals_are_healthy(const Reading *reading);
uint64_t vitals_resident_bytes(void);

#endif
