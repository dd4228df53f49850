#include "gpu/vulkan/affinity.h"

#include <dirent.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>

Bytes affinity_list_threads(void) {
  Bytes threads = {0};
  DIR *folder = opendir("/proc/self/task");
  if (folder == NULL) {
    return threads;
  }
  for (const struct dirent *entry = NULL; (entry = readdir(folder)) != NULL;) {
    pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
    bytes_append(&threads, &thread, thread > 0 ? sizeof thread : 0);
  }
  closedir(folder);
  return threads;
}

static bool contains_thread(const Bytes *threads, pid_t thread) {
  bool found = false;
  for (size_t i = 0; i < threads->size / sizeof thread; i++) {
    found = found || ((const pid_t *)threads->data)[i] == thread;
  }
  return found;
}

static size_t next_allowed(const cpu_set_t *allowed, size_t processor) {
  do {
    processor = (processor + 1) % CPU_SETSIZE;
  } while (!CPU_ISSET(processor, allowed));
  return processor;
}

// The driver starts the thread that submits, then a pool that draws and a pool that computes. So
// taking the processors in turn, after the first, spreads each pool.
void affinity_spread_workers(const Bytes *before) {
  Bytes after = affinity_list_threads();
  pid_t *threads = (pid_t *)after.data;
  size_t count = 0;
  for (size_t i = 0; i < after.size / sizeof *threads; i++) {
    threads[count] = threads[i];
    count += !contains_thread(before, threads[i]);
  }
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
      count > 2 * (size_t)CPU_COUNT(&allowed)) {
    for (size_t i = 1, processor = 0; i < count; i++) {
      processor = next_allowed(&allowed, processor);
      cpu_set_t one = {0};
      CPU_SET(processor, &one);
      sched_setaffinity(threads[i], sizeof one, &one);
    }
  }
  bytes_free(&after);
}
