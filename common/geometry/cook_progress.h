// Lets another thread follow the progress of cooking a mesh, and cancel it.
#ifndef JOUNCE_COMMON_GEOMETRY_COOK_PROGRESS_H
#define JOUNCE_COMMON_GEOMETRY_COOK_PROGRESS_H

#include <stdatomic.h>
#include <stdbool.h>

typedef struct CookProgress {
  atomic_uint percent;
  atomic_bool cancelled;
} CookProgress;

static inline bool cook_progress_is_wanted(CookProgress *progress) {
  return !atomic_load_explicit(&progress->cancelled, memory_order_relaxed);
}

// Returns whether the work is still wanted.
static inline bool cook_progress_report(CookProgress *progress, double percent) {
  atomic_store_explicit(&progress->percent, (unsigned)percent, memory_order_relaxed);
  return cook_progress_is_wanted(progress);
}

#endif
