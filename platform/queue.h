// Intrusive FIFO queues, for items whose first member is a QueueLink. They never allocate.
#ifndef JOUNCE_PLATFORM_QUEUE_H
#define JOUNCE_PLATFORM_QUEUE_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct QueueLink {
  struct QueueLink *next;
} QueueLink;

// Not thread-safe. A zeroed one is empty.
typedef struct Queue {
  QueueLink *first;
  QueueLink *last;
} Queue;

void queue_push(Queue *queue, QueueLink *item);
// Returns NULL when empty.
void *queue_pop(Queue *queue);

// A thread-safe queue on which the reader can wait.
typedef struct Mailbox {
  pthread_mutex_t lock;
  pthread_cond_t not_empty;
  Queue items;
  bool wake_requested;
} Mailbox;

void mailbox_init(Mailbox *mailbox);
void mailbox_deinit(Mailbox *mailbox);
void mailbox_post(Mailbox *mailbox, QueueLink *item);
// Makes the current or the next mailbox_take return, even with no item.
void mailbox_wake(Mailbox *mailbox);
// Takes everything, waiting for a first item until `deadline_ns` of the monotonic clock.
Queue mailbox_take(Mailbox *mailbox, uint64_t deadline_ns);

#endif
