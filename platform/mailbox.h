// A thread-safe Queue on which the reader can wait. It never allocates.
#ifndef JOUNCE_PLATFORM_MAILBOX_H
#define JOUNCE_PLATFORM_MAILBOX_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/base/queue.h"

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
