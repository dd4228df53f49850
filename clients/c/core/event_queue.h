// The events that wait for the game, each with its own copy of what it points to.
#ifndef JOUNCE_CLIENTS_C_CORE_EVENT_QUEUE_H
#define JOUNCE_CLIENTS_C_CORE_EVENT_QUEUE_H

#include <stddef.h>

#include "jounce.h"

typedef struct QueuedEvent QueuedEvent;

// A zeroed queue is empty.
typedef struct EventQueue {
  QueuedEvent *first; // the events before `next` have been taken, and await release
  QueuedEvent *next;
  QueuedEvent *last;
  size_t bytes;
} EventQueue;

// The event's texts may be NULL.
void event_queue_push(EventQueue *queue, JounceEvent event);
// Returns NULL if there is no event. The event is valid until event_queue_release.
const JounceEvent *event_queue_take(EventQueue *queue);
void event_queue_release(EventQueue *queue);
void event_queue_free(EventQueue *queue);

#endif
