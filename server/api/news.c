#include "api/news.h"

#include <stdlib.h>

#include "api/host.h"

static size_t count_readers(const Bytes *readers) { return readers->size / sizeof(void *); }

static Session *reader_at(const Bytes *readers, size_t i) { return ((Session **)readers->data)[i]; }

static void remove_reader(Bytes *readers, const Session *session) {
  for (size_t i = 0; i < count_readers(readers); i++) {
    if (reader_at(readers, i) == session) {
      ((Session **)readers->data)[i] = reader_at(readers, count_readers(readers) - 1);
      readers->size -= sizeof(void *);
      return;
    }
  }
}

static void clear_world_events(Bulletin *events) {
  journal_free(&events->journal);
  for (size_t i = 0; i < READERSHIP_COUNT; i++) {
    bytes_free(&events->readers[i]);
  }
}

void news_init(News *bus, uint32_t max_worlds) {
  *bus = (News){.bulletins = memory_zeroed(max_worlds, sizeof(Bulletin)),
                 .bulletin_count = max_worlds,
                 .journal_bytes = (size_t)DEFAULT_JOURNAL_KIB << 10U};
}

void news_deinit(News *bus) {
  for (uint32_t world_index = 0; world_index < bus->bulletin_count; world_index++) {
    clear_world_events(&bus->bulletins[world_index]);
  }
  free(bus->bulletins);
}

typedef struct SliceDelivery {
  Session *session;
  Queue *messages;
} SliceDelivery;

static void queue_slice(void *user, Excerpt slice) {
  const SliceDelivery *delivery = user;
  Note *message = note_create(NOTE_EXCERPT, delivery->session);
  message->excerpt = slice;
  queue_push(delivery->messages, &message->link);
}

void news_flush(Host *host) {
  for (Bulletin *events = NULL; (events = queue_pop(&host->news.unsent)) != NULL;) {
    const Bytes *followers = &events->readers[READERS_FOLLOWING];
    for (size_t i = 0; i < count_readers(followers); i++) {
      journal_read(&events->journal, events->first_unsent, queue_slice,
                   &(SliceDelivery){reader_at(followers, i), &host->unsent});
    }
    events->first_unsent = 0;
  }
}

static void push_to_subscribers(Host *host, const Bytes *readers, Pb(Event) * event) {
  SERVER_MESSAGE(message, EVENT, event, event);
  for (size_t i = 0; i < count_readers(readers); i++) {
    Note *push = note_create(NOTE_PUSH, reader_at(readers, i));
    push->ended_world = event->kind_case == PB(EVENT__KIND_WORLD_DESTROYED) ? event->world : 0;
    message_pack(&message, &push->message);
    host_post(host, push);
  }
}

void host_announce(Host *host, const World *world, Pb(Event) * event) {
  Bulletin *events = &host->news.bulletins[world->place];
  change_log_note_event(host);
  event->world = world->id;
  event->tick = world->tick;
  bool begins_page = journal_add(&events->journal, event, host->news.journal_bytes);
  if (events->first_unsent == 0 && events->readers[READERS_FOLLOWING].size > 0) {
    events->first_unsent = event->number;
    queue_push(&host->news.unsent, &events->link);
  }
  bool is_last = event->kind_case == PB(EVENT__KIND_WORLD_DESTROYED);
  // Beginning another page may evict the previous one, so that page's events must be sent now.
  if (events->first_unsent != 0 && (begins_page || is_last)) {
    news_flush(host);
  }
  if (is_last || event->kind_case == PB(EVENT__KIND_BODIES_REMOVED)) {
    push_to_subscribers(host, &events->readers[READERS_SUBSCRIBED_LOGIC], event);
  }
  if (is_last) {
    push_to_subscribers(host, &events->readers[READERS_SUBSCRIBED_OTHERS], event);
    clear_world_events(events);
  }
}

static Bytes *subscribers_for_role(News *bus, const World *world, const Session *session) {
  bool is_logic = session->grant.access == ACCESS_LOGIC;
  return &bus->bulletins[world->place]
              .readers[is_logic ? READERS_SUBSCRIBED_LOGIC : READERS_SUBSCRIBED_OTHERS];
}

void news_subscribe(News *bus, const World *world, Session *session) {
  bytes_append(subscribers_for_role(bus, world, session), &session, sizeof(void *));
}

void news_unsubscribe(News *bus, const World *world, const Session *session) {
  remove_reader(subscribers_for_role(bus, world, session), session);
}

void news_end_session(News *bus, const Session *session) {
  for (uint32_t world_index = 0; session->has_followed && world_index < bus->bulletin_count; world_index++) {
    remove_reader(&bus->bulletins[world_index].readers[READERS_FOLLOWING], session);
  }
}

void news_unfollow(Host *host, const World *world, const Session *session) {
  news_flush(host);
  remove_reader(&host->news.bulletins[world->place].readers[READERS_FOLLOWING], session);
}

void news_follow(Host *host, const World *world, Call *call, uint64_t first) {
  Bulletin *events = &host->news.bulletins[world->place];
  news_unfollow(host, world, call->session);
  bytes_append(&events->readers[READERS_FOLLOWING], &call->session, sizeof(void *));
  call->session->has_followed = true;
  journal_read(&events->journal, first, queue_slice, &(SliceDelivery){call->session, &call->sequel});
}
