#include "clients/c/core/event_queue.h"

#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"

struct QueuedEvent {
  QueuedEvent *next;
  size_t size;
  JounceEvent event;
  char content[];
};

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
  queued->next = NULL;
  queued->size = size;
  queued->event = event;
  *(queue->first == NULL ? &queue->first : &queue->last->next) = queued;
  queue->last = queued;
  queue->next = queue->next != NULL ? queue->next : queued;
  queue->bytes += size;
}

const JounceEvent *event_queue_take(EventQueue *queue) {
  QueuedEvent *queued = queue->next;
  if (queued == NULL) {
    return NULL;
  }
  queue->next = queued->next;
  return &queued->event;
}

void event_queue_release(EventQueue *queue) {
  while (queue->first != queue->next) {
    QueuedEvent *queued = queue->first;
    queue->first = queued->next;
    queue->bytes -= queued->size;
    free(queued);
  }
}

void event_queue_free(EventQueue *queue) {
  queue->next = NULL;
  event_queue_release(queue);
}
