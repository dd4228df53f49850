#include "clients/c/core/event_queue.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"

typedef struct QueuedEvent {
  QueueLink link;
  size_t size;
  JounceEvent event;
  char content[];
} QueuedEvent;

void event_queue_push(EventQueue *queue, JounceEvent event) {
  const char *message = event.message != NULL ? event.message : "";
  const char *field = event.field != NULL ? event.field : "";
  size_t message_size = strlen(message) + 1;
  size_t field_size = strlen(field) + 1;
  size_t size = sizeof(QueuedEvent) + event.data_size + message_size + field_size;
  QueuedEvent *queued = memory_resize(NULL, 1, size);
  if (event.data_size > 0) {
    memcpy(queued->content, event.data, event.data_size);
  }
  event.data = (const uint8_t *)queued->content;
  event.message = memcpy(queued->content + event.data_size, message, message_size);
  event.field = memcpy(queued->content + event.data_size + message_size, field, field_size);
  queued->size = size;
  queued->event = event;
  queue_push(&queue->waiting, &queued->link);
  queue->bytes += size;
}

void event_queue_report(EventQueue *queue, JounceEvent event, const Status *status) {
  event.code = (int32_t)status->code;
  event.message = status->message;
  event.field = status->field;
  event_queue_push(queue, event);
}

const JounceEvent *event_queue_take(EventQueue *queue) {
  QueuedEvent *queued = queue_pop(&queue->waiting);
  if (queued == NULL) {
    return NULL;
  }
  queue_push(&queue->taken, &queued->link);
  return &queued->event;
}

static void free_events(EventQueue *queue, Queue *events) {
  QueuedEvent *queued = NULL;
  while ((queued = queue_pop(events)) != NULL) {
    queue->bytes -= queued->size;
    free(queued);
  }
}

void event_queue_release(EventQueue *queue) { free_events(queue, &queue->taken); }

void event_queue_free(EventQueue *queue) {
  free_events(queue, &queue->taken);
  free_events(queue, &queue->waiting);
}
