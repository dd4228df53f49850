// The journal against the numbers that were put in, read back with protobuf's own decoder.
#include <criterion/criterion.h>

#include "server/events/event_journal.h"
#include "tests/support/random.h"

enum { LIMIT = 64 << 10, LONGEST = 9000 };

// An event's data has the length and the bytes that its number gives.
static size_t length_of(uint64_t number) {
  return number % 17 == 0 ? number % LONGEST : number % 90;
}

static void add(EventJournal *journal) {
  uint8_t data[LONGEST];
  uint64_t number = journal->last_number + 1;
  Pb(PlayerMessage) message = PB(PLAYER_MESSAGE__INIT);
  message.data = (ProtobufCBinaryData){length_of(number), memset(data, (int)number, sizeof data)};
  Pb(Event) event = PB(EVENT__INIT);
  event.kind_case = PB(EVENT__KIND_PLAYER_MESSAGE);
  event.player_message = &message;
  journal_add(journal, &event, LIMIT);
}

static void check_excerpt(void *user, JournalSlice excerpt) {
  uint64_t *next = user;
  Pb(Events) *events = jounce__v1__events__unpack(NULL, excerpt.size, excerpt.data);
  cr_assert(events != NULL && events->n_events > 0);
  for (size_t i = 0; i < events->n_events; i++, ++*next) {
    ProtobufCBinaryData data = events->events[i]->player_message->data;
    cr_assert(events->events[i]->number == *next && data.len == length_of(*next) &&
              (data.len == 0 || data.data[data.len - 1] == (uint8_t)*next));
  }
  jounce__v1__events__free_unpacked(events, NULL);
  journal_slice_release(excerpt);
}

Test(journal, any_kept_number_reads_on_to_the_last_within_the_limit) {
  EventJournal journal = {0};
  Random random = random_seeded(6);
  while (journal.last_number < 20000) {
    for (int left = (int)random_between(&random, 1, 200); left > 0; left--) {
      add(&journal);
    }
    uint64_t first = journal_first_number(&journal);
    uint64_t next =
        first + (uint64_t)random_between(&random, 0, (float)(journal.last_number + 1 - first));
    journal_read(&journal, next, check_excerpt, &next);
    cr_assert_eq(next, journal.last_number + 1);
    cr_assert_leq(journal.bytes, LIMIT);
    cr_assert(first == 1 || journal.bytes >= LIMIT / 2);
  }
  cr_assert_gt(journal_first_number(&journal), 1);
  journal_free(&journal);
}

static void keep_excerpt(void *user, JournalSlice excerpt) { *(JournalSlice *)user = excerpt; }

Test(journal, a_quiet_one_is_small_and_an_excerpt_outlives_it) {
  EventJournal journal = {0};
  JournalSlice excerpt;
  add(&journal);
  cr_assert_leq(journal.bytes, 256);
  journal_read(&journal, 1, keep_excerpt, &excerpt);
  journal_free(&journal);
  uint64_t next = 1;
  check_excerpt(&next, excerpt);
  cr_assert_eq(next, 2);
}

static void list_excerpt(void *excerpts, JournalSlice excerpt) {
  bytes_append(excerpts, &excerpt, sizeof excerpt);
}

Test(journal, its_latest_pages_run_up_to_the_last_event_and_outlast_it) {
  Random random = random_seeded(8);
  for (int round = 0; round < 40; round++) {
    EventJournal journal = {0};
    for (int count = round * round; count > 0; count--) {
      add(&journal);
    }
    size_t bytes = (size_t)random_between(&random, 1, 2 * LIMIT);
    Bytes excerpts = {0};
    uint64_t next = journal_read_latest(&journal, bytes, list_excerpt, &excerpts);
    cr_assert(bytes < journal.bytes ? next >= journal_first_number(&journal)
                                    : next == journal_first_number(&journal));
    uint64_t end = journal.last_number + 1;
    journal_free(&journal);
    for (size_t i = excerpts.size / sizeof(JournalSlice); i-- > 0;) {
      check_excerpt(&next, ((JournalSlice *)excerpts.data)[i]);
    }
    cr_assert_eq(next, end);
    bytes_free(&excerpts);
  }
}
