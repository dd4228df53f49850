// A queue of lines for a descriptor that may block, such as a pipe that nobody reads or a file on a
// slow disk. A dedicated thread does the writing. A full queue drops its oldest lines, since the
// newest ones say why a process ended. A queue lasts as long as the process.
#ifndef JOUNCE_PLATFORM_OUTPUT_QUEUE_H
#define JOUNCE_PLATFORM_OUTPUT_QUEUE_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "common/base/memory.h"
#include "common/base/queue.h"

// Formats the line that is written in place of `count` lost lines.
typedef void LossNotice(Bytes *line, uint64_t count);

typedef struct OutputQueue {
  int descriptor;
  LossNotice *describe_loss; // may be NULL
  atomic_bool has_thread;
  atomic_uint_least64_t unwritten; // lines that are queued or being written
  atomic_uint_least64_t lost;      // lines that were dropped, or whose write failed

  pthread_mutex_t lock; // guards the members below; never held during a write
  pthread_cond_t not_empty;
  Queue lines;
  size_t bytes;
} OutputQueue;

#define OUTPUT_QUEUE_INIT(to, notice)                                                              \
  {.descriptor = (to),                                                                             \
   .describe_loss = (notice),                                                                      \
   .lock = PTHREAD_MUTEX_INITIALIZER,                                                              \
   .not_empty = PTHREAD_COND_INITIALIZER}

// Starts the writer thread. Before this call, or if the thread cannot start, each caller writes its
// own line.
void output_queue_start(OutputQueue *queue, const char *thread_name);

// Takes ownership of `line`. Any thread may call it.
void output_queue_write(OutputQueue *queue, Bytes line);

// Waits until every line is written. Gives up after 2 s without progress, or 10 s in all. A signal
// handler may call it.
void output_queue_flush(OutputQueue *queue);

#endif
