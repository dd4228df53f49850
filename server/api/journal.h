// A world's latest events, numbered and packed. They are kept in pages that are only ever added to,
// so another thread can send a part of one while the simulation thread writes on.
#ifndef JOUNCE_API_JOURNAL_H
#define JOUNCE_API_JOURNAL_H

#include "base/memory.h"
#include "base/queue.h"
#include "base/schema.h"

typedef struct JournalPage JournalPage;

// Consecutive events, as the content of an Events message.
typedef struct Excerpt {
  JournalPage *page; // held, by any thread
  const uint8_t *data;
  size_t size;
} Excerpt;

// An id that a journal had before a restart, and the last event that it kept from then.
typedef struct FormerId {
  uint64_t id;
  uint64_t last_number;
} FormerId;

#define JOURNAL_FORMER_IDS 8

// Zeros are an empty one.
typedef struct Journal {
  Queue pages;
  size_t bytes;
  uint64_t last_number;
  uint64_t id;                         // 0 until it is first asked for
  FormerId former[JOURNAL_FORMER_IDS]; // newest first
} Journal;

// Numbers the event, and drops the oldest pages until `limit` bytes are enough. The page that was
// last before is kept in any case. Returns whether the event has begun a page.
bool journal_add(Journal *journal, Pb(Event) * event, size_t limit);
void journal_free(Journal *journal);

// Random, and never 0.
uint64_t journal_id(Journal *journal);

// For a restart: its id becomes a former one.
void journal_retire_id(Journal *journal);
// Drops every event, and numbers the next from `last_number`.
void journal_skip_to(Journal *journal, uint64_t last_number);

// Whether the events before `first` were the same under that id as they are now.
bool journal_continues(Journal *journal, uint64_t id, uint64_t first);

// The number of the oldest event that is kept, or else of the next to come.
uint64_t journal_first_number(const Journal *journal);

// Gives the events from `number` on, which must be kept, in one excerpt for each page.
void journal_read(const Journal *journal, uint64_t number,
                  void (*take)(void *user, Excerpt excerpt), void *user);

// Gives whole pages, newest first, until they come to `bytes`. Returns the number of the first
// event in them, or else of the next to come.
uint64_t journal_read_latest(const Journal *journal, size_t bytes,
                             void (*take)(void *user, Excerpt excerpt), void *user);

// Accepts zeros.
void excerpt_release(Excerpt excerpt);

#endif
