#include "server/events/event_journal.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "common/crypto/secret.h"

// Pages double in size, so a quiet world uses little memory.
enum { MIN_PAGE_BYTES = 256, MAX_PAGE_BYTES = 32 << 10 };

struct JournalPage {
  QueueLink link;
  JournalPage *previous; // dangling in the oldest page
  atomic_uint reference_count;
  uint64_t first_number;
  uint64_t end_number;
  Bytes events; // never grows past its first capacity, so its data never moves
};

static void release_page(JournalPage *page) {
  if (page != NULL && atomic_fetch_sub(&page->reference_count, 1) == 1) {
    bytes_free(&page->events);
    free(page);
  }
}

void journal_slice_release(JournalSlice slice) { release_page(slice.page); }

static void drop_oldest(EventJournal *journal) {
  JournalPage *page = queue_pop(&journal->pages);
  journal->bytes -= page->events.capacity;
  release_page(page);
}

static JournalPage *add_page(EventJournal *journal, size_t needed, size_t limit) {
  size_t capacity = MIN_PAGE_BYTES + journal->bytes;
  capacity = capacity < MAX_PAGE_BYTES ? capacity : MAX_PAGE_BYTES;
  capacity = capacity > needed ? capacity : needed;
  while (journal->bytes + capacity > limit && journal->pages.first != journal->pages.last) {
    drop_oldest(journal);
  }
  JournalPage *page = memory_zeroed(1, sizeof *page);
  page->previous = (JournalPage *)journal->pages.last;
  page->reference_count = 1;
  page->first_number = journal->last_number;
  page->events = (Bytes){memory_resize(NULL, capacity, 1), 0, capacity};
  journal->bytes += capacity;
  queue_push(&journal->pages, &page->link);
  return page;
}

bool journal_add(EventJournal *journal, Pb(Event) * event, size_t limit) {
  event->number = ++journal->last_number;
  Pb(Events) one = PB(EVENTS__INIT);
  one.n_events = 1;
  one.events = &event;
  size_t size = jounce__v1__events__get_packed_size(&one);
  JournalPage *page = (JournalPage *)journal->pages.last;
  bool begins_page = page == NULL || page->events.size + size > page->events.capacity;
  if (begins_page) {
    page = add_page(journal, size, limit);
  }
  jounce__v1__events__pack(&one, bytes_extend(&page->events, size));
  page->end_number = event->number + 1;
  return begins_page;
}

void journal_skip_to(EventJournal *journal, uint64_t last_number) {
  while (journal->pages.first != NULL) {
    drop_oldest(journal);
  }
  journal->pages = (Queue){0};
  journal->last_number = last_number;
}

void journal_free(EventJournal *journal) {
  journal_skip_to(journal, 0);
  *journal = (EventJournal){0};
}

void journal_retire_id(EventJournal *journal) {
  if (journal->id != 0) {
    memmove(journal->former + 1, journal->former, sizeof journal->former - sizeof(FormerJournalId));
    journal->former[0] = (FormerJournalId){journal->id, journal->last_number};
    journal->id = 0;
  }
}

uint64_t journal_id(EventJournal *journal) {
  while (journal->id == 0) {
    secret_fill(&journal->id, sizeof journal->id);
  }
  return journal->id;
}

bool journal_continues(EventJournal *journal, uint64_t id, uint64_t first) {
  for (size_t i = 0; i < JOURNAL_FORMER_IDS; i++) {
    if (journal->former[i].id == id) {
      return first <= journal->former[i].last_number + 1;
    }
  }
  return id == journal_id(journal);
}

uint64_t journal_first_number(const EventJournal *journal) {
  const JournalPage *oldest = (const JournalPage *)journal->pages.first;
  return oldest != NULL ? oldest->first_number : journal->last_number + 1;
}

// An event is a byte of tag, a varint length, and that many bytes.
static const uint8_t *skip_event(const uint8_t *cursor) {
  size_t size = 0;
  unsigned shift = 0;
  do {
    size |= (size_t)(*++cursor & 0x7fU) << shift;
    shift += 7;
  } while (*cursor >= 0x80);
  return cursor + 1 + size;
}

void journal_read(const EventJournal *journal, uint64_t number,
                  void (*take)(void *user, JournalSlice slice), void *user) {
  JournalPage *page = (JournalPage *)journal->pages.last;
  if (page != NULL && number < page->first_number) {
    page = (JournalPage *)journal->pages.first;
  }
  for (; page != NULL; page = (JournalPage *)page->link.next) {
    if (number >= page->end_number) {
      continue;
    }
    const uint8_t *cursor = page->events.data;
    for (uint64_t skipped = page->first_number; skipped < number; skipped++) {
      cursor = skip_event(cursor);
    }
    atomic_fetch_add(&page->reference_count, 1);
    take(user,
         (JournalSlice){page, cursor, page->events.size - (size_t)(cursor - page->events.data)});
  }
}

uint64_t journal_read_latest(const EventJournal *journal, size_t bytes,
                             void (*take)(void *user, JournalSlice slice), void *user) {
  uint64_t first = journal->last_number + 1;
  JournalPage *page = (JournalPage *)journal->pages.last;
  for (size_t taken = 0; page != NULL && taken < bytes;) {
    atomic_fetch_add(&page->reference_count, 1);
    take(user, (JournalSlice){page, page->events.data, page->events.size});
    taken += page->events.capacity;
    first = page->first_number;
    page = &page->link != journal->pages.first ? page->previous : NULL;
  }
  return first;
}
