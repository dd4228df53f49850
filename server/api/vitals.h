// How the server is doing. The simulation thread records, and any thread reads.
#ifndef JOUNCE_API_VITALS_H
#define JOUNCE_API_VITALS_H

#include <pthread.h>

#include "base/samples.h"
#include "sim/sim.h"

#define VITALS_WINDOW 256

typedef struct Reading {
  uint64_t started_ns;
  uint64_t last_tick_ns;
  uint64_t ticks;
  uint64_t late_ticks;
  uint64_t dropped_pairs;
  uint64_t refused_datagrams;
  uint32_t connections;
  uint32_t worlds;
  uint32_t bodies;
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
                        bool late);
Reading vitals_read(Vitals *vitals);

#endif
