// Intrusive FIFO queues, for items whose first member is a QueueLink. They never allocate.
#ifndef JOUNCE_BASE_QUEUE_H
#define JOUNCE_BASE_QUEUE_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Link {
  struct Link *next;
} Link;

// Not thread-safe. A zeroed one is empty.
typedef struct Queue {
  Link *first;
  Link *last;
} Queue;

void queue_push(Queue *queue, Link *item);
// Returns NULL when empty.
void *queue_pop(Queue *queue);

// A thread-safe queue on which the reader can wait.
typedef struct Mailbox {
  pthread_mutex_t lock;
  pthread_cond_t filled;
  Queue items;
  bool nudged;
} Mailbox;

void mailbox_init(Mailbox *mailbox);
void mailbox_deinit(Mailbox *mailbox);
void mailbox_post(Mailbox *mailbox, Link *item);
// Makes the current or the next mailbox_take return, even with no item.
void mailbox_nudge(Mailbox *mailbox);
// Takes everything, waiting for a first item until `deadline_ns` of the monotonic clock.
Queue mailbox_take(Mailbox *mailbox, uint64_t deadline_ns);

#endif
