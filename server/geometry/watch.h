// Lets another thread follow the progress of cooking a mesh, and cancel it.
#ifndef JOUNCE_GEOMETRY_WATCH_H
#define JOUNCE_GEOMETRY_WATCH_H

#include <stdatomic.h>
#include <stdbool.h>

typedef struct Watch {
  atomic_uint percent;
  atomic_bool cancelled;
} Watch;

static inline bool watch_is_wanted(Watch *progress) {
  return !atomic_load_explicit(&progress->cancelled, memory_order_relaxed);
}

// Returns whether the work is still wanted.
static inline bool watch_report(Watch *progress, double percent) {
  atomic_store_explicit(&progress->percent, (unsigned)percent, memory_order_relaxed);
  return watch_is_wanted(progress);
}

#endif
