#include "api/letter.h"

#include <stdlib.h>
#include <string.h>

#include "api/note.h"

// The count covers over a minute at one message a tick. The size is half of what a player may leave
// unread.
enum { HISTORY_MAX_MESSAGES = 4096, HISTORY_MAX_BYTES = 1 << 20 };

// Each node holds a reference to the next, so a reference to one keeps all later messages alive.
struct LetterSlot {
  atomic_uint reference_count;
  LetterSlot *next;
  Letter *relay; // holds a reference
};

Letter *letter_create(uint64_t tick, const uint8_t *data, size_t size) {
  Letter *relay = memory_zeroed(1, sizeof *relay + size);
  relay->users = 1;
  relay->tick = tick;
  relay->size = size;
  if (size > 0) {
    memcpy(relay->data, data, size);
  }
  return relay;
}

static Letter *retain(Letter *relay) {
  atomic_fetch_add(&relay->users, 1);
  return relay;
}

void letter_release(Letter *relay) {
  if (relay != NULL && atomic_fetch_sub(&relay->users, 1) == 1) {
    free(relay);
  }
}

static void release_nodes(LetterSlot *node) {
  while (node != NULL && atomic_fetch_sub(&node->reference_count, 1) == 1) {
    LetterSlot *next = node->next;
    letter_release(node->relay);
    free(node);
    node = next;
  }
}

static void drop_oldest(Letterbox *history) {
  LetterSlot *oldest = history->first;
  history->first = oldest->next;
  atomic_fetch_add(&history->first->reference_count, 1);
  history->count--;
  history->bytes -= oldest->relay->size;
  release_nodes(oldest);
}

void letterbox_add(Letterbox *history, Letter *relay) {
  LetterSlot *node = memory_zeroed(1, sizeof *node);
  node->reference_count = 1;
  node->relay = retain(relay);
  *(history->last != NULL ? &history->last->next : &history->first) = node;
  history->last = node;
  history->count++;
  history->bytes += relay->size;
  history->last_number++;
  while (history->first != node && (history->count > HISTORY_MAX_MESSAGES || history->bytes > HISTORY_MAX_BYTES)) {
    drop_oldest(history);
  }
}

void letterbox_free(Letterbox *history) {
  release_nodes(history->first);
  *history = (Letterbox){0};
}

Letterbox letterbox_share(const Letterbox *history) {
  if (history->first != NULL) {
    atomic_fetch_add(&history->first->reference_count, 1);
  }
  return *history;
}

// The last node's `next` is not read, since the seat's own history may be appending there.
void letterbox_list(const Letterbox *history, Letter **relays) {
  const LetterSlot *node = history->first;
  for (uint32_t i = 0; i < history->count; i++) {
    node = i > 0 ? node->next : node;
    relays[i] = node->relay;
  }
}

void letterbox_catch_up(Letterbox *history, uint64_t number) {
  if (number > history->restored_number && history->is_restored) {
    history->last_number += number - history->restored_number;
  }
  history->is_restored = false;
}

static Note *make_thread_message(const LetterSlot *node, uint64_t number, struct Session *session) {
  Note *message = note_create(NOTE_LETTER, session);
  message->letter = retain(node->relay);
  message->letter_number = number;
  return message;
}

Note *letterbox_send_last(const Letterbox *history, struct Session *session) {
  return make_thread_message(history->last, history->last_number, session);
}

void letterbox_send_after(const Letterbox *history, uint64_t number, struct Session *session,
                          Queue *messages) {
  uint64_t current_number = history->last_number - history->count;
  for (const LetterSlot *node = history->first; node != NULL; node = node->next) {
    if (++current_number > number) {
      queue_push(messages, &make_thread_message(node, current_number, session)->link);
    }
  }
}
