#include "platform/mailbox.h"

#include "platform/clock.h"

void mailbox_init(Mailbox *mailbox) {
  *mailbox = (Mailbox){0};
  pthread_condattr_t attributes;
  pthread_condattr_init(&attributes);
  pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
  pthread_cond_init(&mailbox->not_empty, &attributes);
  pthread_condattr_destroy(&attributes);
  pthread_mutex_init(&mailbox->lock, NULL);
}

void mailbox_deinit(Mailbox *mailbox) {
  pthread_cond_destroy(&mailbox->not_empty);
  pthread_mutex_destroy(&mailbox->lock);
}

void mailbox_post(Mailbox *mailbox, QueueLink *item) {
  pthread_mutex_lock(&mailbox->lock);
  queue_push(&mailbox->items, item);
  pthread_mutex_unlock(&mailbox->lock);
  pthread_cond_signal(&mailbox->not_empty);
}

void mailbox_wake(Mailbox *mailbox) {
  pthread_mutex_lock(&mailbox->lock);
  mailbox->wake_requested = true;
  pthread_mutex_unlock(&mailbox->lock);
  pthread_cond_signal(&mailbox->not_empty);
}

Queue mailbox_take(Mailbox *mailbox, uint64_t deadline_ns) {
  struct timespec deadline = {.tv_sec = (time_t)(deadline_ns / NS_PER_SECOND),
                              .tv_nsec = (long)(deadline_ns % NS_PER_SECOND)};
  pthread_mutex_lock(&mailbox->lock);
  while (mailbox->items.first == NULL && !mailbox->wake_requested && clock_now_ns() < deadline_ns) {
    pthread_cond_timedwait(&mailbox->not_empty, &mailbox->lock, &deadline);
  }
  Queue items = mailbox->items;
  mailbox->items = (Queue){0};
  mailbox->wake_requested = false;
  pthread_mutex_unlock(&mailbox->lock);
  return items;
}
