#include "common/base/queue.h"

#include <stddef.h>

void queue_push(Queue *queue, QueueLink *item) {
  item->next = NULL;
  *(queue->first == NULL ? &queue->first : &queue->last->next) = item;
  queue->last = item;
}

void *queue_pop(Queue *queue) {
  QueueLink *item = queue->first;
  if (item != NULL) {
    queue->first = item->next;
  }
  return item;
}
