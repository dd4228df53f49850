#include "server/events/relay_history.h"

#include <stdlib.h>

// The count covers over a minute at one message a tick. The size is half of what a player may leave
// unread.
enum { HISTORY_MAX_MESSAGES = 4096, HISTORY_MAX_BYTES = 1 << 20 };

// Each node holds a reference to the next, so a reference to one keeps all later messages alive.
struct RelayNode {
  atomic_uint reference_count;
  RelayNode *next;
  RelayMessage *relay; // holds a reference
};

static void release_nodes(RelayNode *node) {
  while (node != NULL && atomic_fetch_sub(&node->reference_count, 1) == 1) {
    RelayNode *next = node->next;
    relay_message_release(node->relay);
    free(node);
    node = next;
  }
}

static void drop_oldest(RelayHistory *history) {
  RelayNode *oldest = history->first;
  history->first = oldest->next;
  atomic_fetch_add(&history->first->reference_count, 1);
  history->count--;
  history->bytes -= oldest->relay->size;
  release_nodes(oldest);
}

void relay_history_add(RelayHistory *history, RelayMessage *relay) {
  RelayNode *node = memory_zeroed(1, sizeof *node);
  node->reference_count = 1;
  node->relay = relay_message_retain(relay);
  *(history->last != NULL ? &history->last->next : &history->first) = node;
  history->last = node;
  history->count++;
  history->bytes += relay->size;
  history->last_number++;
  while (history->first != node &&
         (history->count > HISTORY_MAX_MESSAGES || history->bytes > HISTORY_MAX_BYTES)) {
    drop_oldest(history);
  }
}

void relay_history_free(RelayHistory *history) {
  release_nodes(history->first);
  *history = (RelayHistory){0};
}

RelayHistory relay_history_share(const RelayHistory *history) {
  if (history->first != NULL) {
    atomic_fetch_add(&history->first->reference_count, 1);
  }
  return *history;
}

// The last node's `next` is not read, since the seat's own history may be appending there.
void relay_history_list(const RelayHistory *history, RelayMessage **relays) {
  const RelayNode *node = history->first;
  for (uint32_t i = 0; i < history->count; i++) {
    node = i > 0 ? node->next : node;
    relays[i] = node->relay;
  }
}

void relay_history_catch_up(RelayHistory *history, uint64_t number) {
  if (number > history->restored_number && history->is_restored) {
    history->last_number += number - history->restored_number;
  }
  history->is_restored = false;
}

static ThreadMessage *make_thread_message(const RelayNode *node, uint64_t number,
                                          struct Session *session) {
  ThreadMessage *message = thread_message_create(THREAD_MESSAGE_RELAY, session);
  message->relay = relay_message_retain(node->relay);
  message->relay_number = number;
  return message;
}

ThreadMessage *relay_history_send_last(const RelayHistory *history, struct Session *session) {
  return make_thread_message(history->last, history->last_number, session);
}

void relay_history_send_after(const RelayHistory *history, uint64_t number, struct Session *session,
                              Queue *messages) {
  uint64_t current_number = history->last_number - history->count;
  for (const RelayNode *node = history->first; node != NULL; node = node->next) {
    if (++current_number > number) {
      queue_push(messages, &make_thread_message(node, current_number, session)->link);
    }
  }
}
