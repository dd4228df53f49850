// The messages that game logic relays to players, and each seat's history of them. All the seats
// that receive a message share one copy.
#ifndef JOUNCE_API_LETTER_H
#define JOUNCE_API_LETTER_H

#include <stdatomic.h>

#include "base/memory.h"
#include "base/queue.h"

#define LETTER_MAX_BYTES 8192

// Immutable and reference counted, so any thread may hold one.
typedef struct Letter {
  atomic_uint users;
  uint64_t tick;
  size_t size;
  uint8_t data[];
} Letter;

// The result has one reference.
Letter *letter_create(uint64_t tick, const uint8_t *data, size_t size);
// Accepts NULL.
void letter_release(Letter *relay);

typedef struct LetterSlot LetterSlot;

// The latest relay messages to one seat, kept for a player who reconnects. A zeroed one is empty.
typedef struct Letterbox {
  LetterSlot *first; // holds a reference
  LetterSlot *last;
  uint32_t count;
  size_t bytes;
  uint64_t last_number;
  bool is_restored; // it came from a checkpoint, and the player has not reconnected since
  uint64_t restored_number; // the last number at the time of the restore
} Letterbox;

// Gives the message the next number, and drops the oldest messages to make room.
void letterbox_add(Letterbox *history, Letter *relay);
void letterbox_free(Letterbox *history);
// Returns a history with the same messages, in constant time. Any thread may list and free the
// copy, but no thread may add to it.
Letterbox letterbox_share(const Letterbox *history);
// Fills in history->count pointers, oldest first.
void letterbox_list(const Letterbox *history, Letter **relays);
// Call on a hello, with the number of the last message that the player has received. If a restored
// history ends before that number, the messages added since the restore are renumbered to follow
// it.
void letterbox_catch_up(Letterbox *history, uint64_t number);

struct Note;
struct Session;

// Makes the ThreadMessage that sends the newest relay message.
struct Note *letterbox_send_last(const Letterbox *history, struct Session *session);
// Appends a ThreadMessage to `messages` for each kept relay message whose number is above `number`.
void letterbox_send_after(const Letterbox *history, uint64_t number, struct Session *session,
                          Queue *messages);

#endif
