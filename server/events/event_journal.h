// A world's latest events, numbered and packed. They are kept in append-only pages, so another
// thread can send part of a page while the simulation thread appends to it.
#ifndef JOUNCE_SERVER_EVENTS_EVENT_JOURNAL_H
#define JOUNCE_SERVER_EVENTS_EVENT_JOURNAL_H

#include "common/base/memory.h"
#include "common/wire/schema.h"
#include "platform/mailbox.h"

typedef struct JournalPage JournalPage;

// Consecutive events, packed as the content of an Events message.
typedef struct JournalSlice {
  JournalPage *page; // holds a reference, which any thread may release
  const uint8_t *data;
  size_t size;
} JournalSlice;

// An id that a journal had before a restart, and the number of the last event kept from that run.
typedef struct FormerJournalId {
  uint64_t id;
  uint64_t last_number;
} FormerJournalId;

#define JOURNAL_FORMER_IDS 8

// A zeroed journal is empty.
typedef struct EventJournal {
  Queue pages;
  size_t bytes;
  uint64_t last_number;
  uint64_t id;                                // 0 until journal_id is first called
  FormerJournalId former[JOURNAL_FORMER_IDS]; // newest first
} EventJournal;

// Numbers and appends the event, and drops the oldest pages until the journal fits in `limit`
// bytes. The page that was the newest before the call is always kept. Returns whether the event
// began a page.
bool journal_add(EventJournal *journal, Pb(Event) * event, size_t limit);
void journal_free(EventJournal *journal);

// Returns the journal's id, which is random and never 0.
uint64_t journal_id(EventJournal *journal);

// Call after a restart. Moves the current id to the list of former ids.
void journal_retire_id(EventJournal *journal);
// Drops every event. The next event gets the number `last_number` + 1.
void journal_skip_to(EventJournal *journal, uint64_t last_number);

// Whether the events before `first` in the journal that had the id `id` are also this journal's, so
// that a follower can resume at `first`.
bool journal_continues(EventJournal *journal, uint64_t id, uint64_t first);

// The number of the oldest kept event, or of the next event if none is kept.
uint64_t journal_first_number(const EventJournal *journal);

// Passes the events from `number` on to `take`, in one slice for each page. Event `number` must not
// have been dropped.
void journal_read(const EventJournal *journal, uint64_t number,
                  void (*take)(void *user, JournalSlice slice), void *user);

// Passes whole pages to `take`, newest first, until they add up to `bytes`. Returns the number of
// the first event in those pages, or of the next event if there are none.
uint64_t journal_read_latest(const EventJournal *journal, size_t bytes,
                             void (*take)(void *user, JournalSlice slice), void *user);

// Accepts a zeroed slice.
void journal_slice_release(JournalSlice slice);

#endif
