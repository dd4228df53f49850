// A world's latest events, numbered and packed. They are kept in append-only pages, so another
// thread can send part of a page while the simulation thread appends to it.
#ifndef JOUNCE_API_JOURNAL_H
#define JOUNCE_API_JOURNAL_H

#include "base/memory.h"
#include "base/queue.h"
#include "base/schema.h"

typedef struct JournalPage JournalPage;

// Consecutive events, packed as the content of an Events message.
typedef struct Excerpt {
  JournalPage *page; // holds a reference, which any thread may release
  const uint8_t *data;
  size_t size;
} Excerpt;

// An id that a journal had before a restart, and the number of the last event kept from that run.
typedef struct FormerId {
  uint64_t id;
  uint64_t last_number;
} FormerId;

#define JOURNAL_FORMER_IDS 8

// A zeroed journal is empty.
typedef struct Journal {
  Queue pages;
  size_t bytes;
  uint64_t last_number;
  uint64_t id; // 0 until journal_id is first called
  FormerId former[JOURNAL_FORMER_IDS]; // newest first
} Journal;

// Numbers and appends the event, and drops the oldest pages until the journal fits in `limit`
// bytes. The page that was the newest before the call is always kept. Returns whether the event
// began a page.
bool journal_add(Journal *journal, Pb(Event) * event, size_t limit);
void journal_free(Journal *journal);

// Returns the journal's id, which is random and never 0.
uint64_t journal_id(Journal *journal);

// Call after a restart. Moves the current id to the list of former ids.
void journal_retire_id(Journal *journal);
// Drops every event. The next event gets the number `last_number` + 1.
void journal_skip_to(Journal *journal, uint64_t last_number);

// Whether the events before `first` in the journal that had the id `id` are also this journal's, so
// that a follower can resume at `first`.
bool journal_continues(Journal *journal, uint64_t id, uint64_t first);

// The number of the oldest kept event, or of the next event if none is kept.
uint64_t journal_first_number(const Journal *journal);

// Passes the events from `number` on to `take`, in one slice for each page. Event `number` must not
// have been dropped.
void journal_read(const Journal *journal, uint64_t number,
                  void (*take)(void *user, Excerpt slice), void *user);

// Passes whole pages to `take`, newest first, until they add up to `bytes`. Returns the number of
// the first event in those pages, or of the next event if there are none.
uint64_t journal_read_latest(const Journal *journal, size_t bytes,
                             void (*take)(void *user, Excerpt slice), void *user);

// Accepts a zeroed slice.
void excerpt_release(Excerpt slice);

#endif
