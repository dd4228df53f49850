// The events that wait for the game, each with its own copy of what it points to.
#ifndef JOUNCE_CLIENTS_C_CORE_EVENT_QUEUE_H
#define JOUNCE_CLIENTS_C_CORE_EVENT_QUEUE_H

#include <stddef.h>

#include "common/base/queue.h"
#include "common/base/status.h"
#include "jounce.h"

// A zeroed queue is empty.
typedef struct EventQueue {
  Queue waiting;
  Queue taken;  // the game has read these events, and may still point into them
  size_t bytes; // of both queues
} EventQueue;

// The event's texts may be NULL.
void event_queue_push(EventQueue *queue, JounceEvent event);
// Queues an event with a status's code and texts.
void event_queue_report(EventQueue *queue, JounceEvent event, const Status *status);
// Returns NULL if there is no event. The event is valid until event_queue_release.
const JounceEvent *event_queue_take(EventQueue *queue);
void event_queue_release(EventQueue *queue);
void event_queue_free(EventQueue *queue);

// Puts the field's name in front of the message, as the server does.
static inline void status_prefix_field(Status *status) {
  if (status->field[0] != '\0') {
    status_fail(status, status->code, status->field, "%s: %s", status->field, status->message);
  }
}

#endif
