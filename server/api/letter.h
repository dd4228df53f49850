// What logic relays to players. One letter serves all the seats that it is sent to.
#ifndef JOUNCE_API_LETTER_H
#define JOUNCE_API_LETTER_H

#include <stdatomic.h>

#include "base/memory.h"
#include "base/queue.h"

#define LETTER_MAX_BYTES 8192

// It never changes, and any thread may hold it.
typedef struct Letter {
  atomic_uint users;
  uint64_t tick;
  size_t size;
  uint8_t data[];
} Letter;

// It is held once.
Letter *letter_create(uint64_t tick, const uint8_t *data, size_t size);
// Accepts NULL.
void letter_release(Letter *letter);

typedef struct LetterSlot LetterSlot;

// The latest letters to one seat. Zeros are an empty one.
typedef struct Letterbox {
  LetterSlot *first; // held
  LetterSlot *last;
  uint32_t count;
  size_t bytes;
  uint64_t last_number;
  bool is_restored;         // from a checkpoint, and its player has not been back
  uint64_t restored_number; // the last that it had then
} Letterbox;

// Gives the letter the next number, and drops the oldest to make room.
void letterbox_add(Letterbox *box, Letter *letter);
void letterbox_free(Letterbox *box);
// Gives a box with the same letters, in constant time. Any thread may list and free it, and none
// may add to it.
Letterbox letterbox_share(const Letterbox *box);
// Fills in `count` pointers, oldest first.
void letterbox_list(const Letterbox *box, Letter **letters);
// For a hello, with the last number that its player has. If a backup lacks some of those
// letters, the ones since are numbered on from there.
void letterbox_catch_up(Letterbox *box, uint64_t number);

struct Note;
struct Session;

// Makes the note that sends the newest letter.
struct Note *letterbox_send_last(const Letterbox *box, struct Session *session);
// Adds a note to `notes` for each letter that is kept and is numbered above `number`.
void letterbox_send_after(const Letterbox *box, uint64_t number, struct Session *session,
                          Queue *notes);

#endif
