#include "api/letter.h"

#include <stdlib.h>
#include <string.h>

#include "api/note.h"

// Over a minute of one a tick, and half of what a player may leave unread.
enum { MOST_LETTERS = 4096, MOST_BYTES = 1 << 20 };

// Each holds the next, so whoever holds one has all the later letters too.
struct LetterSlot {
  atomic_uint users;
  LetterSlot *next;
  Letter *letter; // held
};

Letter *letter_create(uint64_t tick, const uint8_t *data, size_t size) {
  Letter *letter = memory_zeroed(1, sizeof *letter + size);
  letter->users = 1;
  letter->tick = tick;
  letter->size = size;
  if (size > 0) {
    memcpy(letter->data, data, size);
  }
  return letter;
}

static Letter *retain(Letter *letter) {
  atomic_fetch_add(&letter->users, 1);
  return letter;
}

void letter_release(Letter *letter) {
  if (letter != NULL && atomic_fetch_sub(&letter->users, 1) == 1) {
    free(letter);
  }
}

static void release_slots(LetterSlot *slot) {
  while (slot != NULL && atomic_fetch_sub(&slot->users, 1) == 1) {
    LetterSlot *next = slot->next;
    letter_release(slot->letter);
    free(slot);
    slot = next;
  }
}

static void drop_oldest(Letterbox *box) {
  LetterSlot *oldest = box->first;
  box->first = oldest->next;
  atomic_fetch_add(&box->first->users, 1);
  box->count--;
  box->bytes -= oldest->letter->size;
  release_slots(oldest);
}

void letterbox_add(Letterbox *box, Letter *letter) {
  LetterSlot *slot = memory_zeroed(1, sizeof *slot);
  slot->users = 1;
  slot->letter = retain(letter);
  *(box->last != NULL ? &box->last->next : &box->first) = slot;
  box->last = slot;
  box->count++;
  box->bytes += letter->size;
  box->last_number++;
  while (box->first != slot && (box->count > MOST_LETTERS || box->bytes > MOST_BYTES)) {
    drop_oldest(box);
  }
}

void letterbox_free(Letterbox *box) {
  release_slots(box->first);
  *box = (Letterbox){0};
}

Letterbox letterbox_share(const Letterbox *box) {
  if (box->first != NULL) {
    atomic_fetch_add(&box->first->users, 1);
  }
  return *box;
}

// The last slot's link is not read, since the seat's own box may be adding to it.
void letterbox_list(const Letterbox *box, Letter **letters) {
  const LetterSlot *slot = box->first;
  for (uint32_t i = 0; i < box->count; i++) {
    slot = i > 0 ? slot->next : slot;
    letters[i] = slot->letter;
  }
}

void letterbox_catch_up(Letterbox *box, uint64_t number) {
  if (number > box->restored_number && box->is_restored) {
    box->last_number += number - box->restored_number;
  }
  box->is_restored = false;
}

static Note *wrap(const LetterSlot *slot, uint64_t number, struct Session *session) {
  Note *note = note_create(NOTE_LETTER, session);
  note->letter = retain(slot->letter);
  note->letter_number = number;
  return note;
}

Note *letterbox_send_last(const Letterbox *box, struct Session *session) {
  return wrap(box->last, box->last_number, session);
}

void letterbox_send_after(const Letterbox *box, uint64_t number, struct Session *session,
                          Queue *notes) {
  uint64_t at = box->last_number - box->count;
  for (const LetterSlot *slot = box->first; slot != NULL; slot = slot->next) {
    if (++at > number) {
      queue_push(notes, &wrap(slot, at, session)->link);
    }
  }
}
