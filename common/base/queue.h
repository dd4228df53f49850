// An intrusive FIFO queue, for items whose first member is a QueueLink. It never allocates.
#ifndef JOUNCE_COMMON_BASE_QUEUE_H
#define JOUNCE_COMMON_BASE_QUEUE_H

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

#endif
