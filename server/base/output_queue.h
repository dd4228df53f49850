// Lines on their way to a descriptor that may block, such as a pipe that nobody reads or a file on
// a slow disk. A thread of its own does the writing. When the queue is full the oldest lines go,
// since the last ones say why a process ended. A queue lasts as long as the process.
#ifndef JOUNCE_BASE_OUTPUT_QUEUE_H
#define JOUNCE_BASE_OUTPUT_QUEUE_H

#include <stdatomic.h>

#include "base/memory.h"
#include "base/queue.h"

// Makes the line that stands in the place of `count` lost ones.
typedef void LossNotice(Bytes *line, uint64_t count);

typedef struct OutputQueue {
  int descriptor;
  LossNotice *describe_loss; // may be NULL
  atomic_bool has_thread;
  atomic_uint_least64_t unwritten; // lines that are queued or being written
  atomic_uint_least64_t lost;      // lines that were dropped, or whose write failed

  pthread_mutex_t lock; // for the rest, and never held over a write
  pthread_cond_t filled;
  Queue lines;
  size_t bytes;
} OutputQueue;

#define OUTPUT_QUEUE_INIT(to, notice)                                                              \
  {.descriptor = (to),                                                                             \
   .describe_loss = (notice),                                                                      \
   .lock = PTHREAD_MUTEX_INITIALIZER,                                                              \
   .filled = PTHREAD_COND_INITIALIZER}

// Before this, or if the system has no thread to give, each caller writes its own line.
void output_queue_start(OutputQueue *queue, const char *thread_name);

// Takes over `line` and frees it. From any thread.
void output_queue_write(OutputQueue *queue, Bytes line);

// Waits until all is written, but gives up after 2 s in which nothing was, or 10 s in all. A signal
// handler may call it.
void output_queue_flush(OutputQueue *queue);

#endif
