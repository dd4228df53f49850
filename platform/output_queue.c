#include "platform/output_queue.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_QUEUED_BYTES = 256 << 10, FLUSH_IDLE_MS = 2000, FLUSH_LIMIT_MS = 10000 };

typedef struct QueuedLine {
  QueueLink link;
  Bytes text;
} QueuedLine;

// Frees `text`. The descriptor is shared with other processes, which may have set O_NONBLOCK.
static bool write_line(int descriptor, Bytes text) {
  size_t done = 0;
  while (done < text.size) {
    ssize_t count = write(descriptor, text.data + done, text.size - done);
    if (count > 0) {
      done += (size_t)count;
    } else if (count < 0 && errno == EAGAIN) {
      poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
    } else if (count == 0 || errno != EINTR) {
      break;
    }
  }
  free(text.data);
  return done == text.size;
}

// The caller holds the lock, and the queue is not empty.
static Bytes pop_line(OutputQueue *queue) {
  QueuedLine *line = queue_pop(&queue->lines);
  Bytes text = line->text;
  queue->bytes -= text.size;
  free(line);
  return text;
}

static void *run_writer(void *user) {
  OutputQueue *queue = user;
  for (uint64_t reported_lost = 0;;) {
    pthread_mutex_lock(&queue->lock);
    while (queue->lines.first == NULL) {
      pthread_cond_wait(&queue->not_empty, &queue->lock);
    }
    Bytes text = pop_line(queue);
    uint64_t lost = queue->lost;
    pthread_mutex_unlock(&queue->lock);

    if (lost > reported_lost && queue->describe_loss != NULL) {
      Bytes notice = {0};
      queue->describe_loss(&notice, lost - reported_lost);
      reported_lost = write_line(queue->descriptor, notice) ? lost : reported_lost;
    }
    queue->lost += !write_line(queue->descriptor, text);
    queue->unwritten--;
  }
  return NULL;
}

void output_queue_start(OutputQueue *queue, const char *thread_name) {
  // The writer thread blocks all signals. Otherwise a handler that flushes could wait for its own
  // thread.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  pthread_t thread;
  if (pthread_create(&thread, NULL, run_writer, queue) == 0) {
    pthread_setname_np(thread, thread_name);
    pthread_detach(thread);
    queue->has_thread = true;
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void output_queue_write(OutputQueue *queue, Bytes line) {
  if (!queue->has_thread) {
    write_line(queue->descriptor, line);
    return;
  }
  QueuedLine *queued = memory_zeroed(1, sizeof *queued);
  queued->text = line;
  pthread_mutex_lock(&queue->lock);
  queue->unwritten++;
  while (queue->lines.first != NULL && queue->bytes + line.size > MAX_QUEUED_BYTES) {
    free(pop_line(queue).data);
    queue->lost++;
    queue->unwritten--;
  }
  queue_push(&queue->lines, &queued->link);
  queue->bytes += line.size;
  pthread_mutex_unlock(&queue->lock);
  pthread_cond_signal(&queue->not_empty);
}

// It polls, since a signal handler may take no lock.
void output_queue_flush(OutputQueue *queue) {
  uint64_t left = queue->unwritten;
  for (int ms = 0, idle_ms = 0; left > 0 && idle_ms < FLUSH_IDLE_MS && ms < FLUSH_LIMIT_MS; ms++) {
    poll(NULL, 0, 1);
    uint64_t before = left;
    left = queue->unwritten;
    idle_ms = left < before ? 0 : idle_ms + 1;
  }
}
