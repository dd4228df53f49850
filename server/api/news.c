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

static void clear_bulletin(Bulletin *bulletin) {
  journal_free(&bulletin->journal);
  for (size_t i = 0; i < READERSHIP_COUNT; i++) {
    bytes_free(&bulletin->readers[i]);
  }
}

void news_init(News *news, uint32_t max_worlds) {
  *news = (News){.bulletins = memory_zeroed(max_worlds, sizeof(Bulletin)),
                 .bulletin_count = max_worlds,
                 .journal_bytes = (size_t)DEFAULT_JOURNAL_KIB << 10U};
}

void news_deinit(News *news) {
  for (uint32_t place = 0; place < news->bulletin_count; place++) {
    clear_bulletin(&news->bulletins[place]);
  }
  free(news->bulletins);
}

typedef struct Delivery {
  Session *session;
  Queue *notes;
} Delivery;

static void wrap_excerpt(void *user, Excerpt excerpt) {
  const Delivery *delivery = user;
  Note *note = note_create(NOTE_EXCERPT, delivery->session);
  note->excerpt = excerpt;
  queue_push(delivery->notes, &note->link);
}

void news_flush(Host *host) {
  for (Bulletin *bulletin = NULL; (bulletin = queue_pop(&host->news.unsent)) != NULL;) {
    const Bytes *followers = &bulletin->readers[READERS_FOLLOWING];
    for (size_t i = 0; i < count_readers(followers); i++) {
      journal_read(&bulletin->journal, bulletin->first_unsent, wrap_excerpt,
                   &(Delivery){reader_at(followers, i), &host->unsent});
    }
    bulletin->first_unsent = 0;
  }
}

static void tell_subscribers(Host *host, const Bytes *readers, Pb(Event) * event) {
  SERVER_MESSAGE(message, EVENT, event, event);
  for (size_t i = 0; i < count_readers(readers); i++) {
    Note *note = note_create(NOTE_PUSH, reader_at(readers, i));
    note->ended_world = event->kind_case == PB(EVENT__KIND_WORLD_DESTROYED) ? event->world : 0;
    message_pack(&message, &note->message);
    host_post(host, note);
  }
}

void host_announce(Host *host, const World *world, Pb(Event) * event) {
  Bulletin *bulletin = &host->news.bulletins[world->place];
  change_log_note_event(host);
  event->world = world->id;
  event->tick = world->tick;
  bool begins_page = journal_add(&bulletin->journal, event, host->news.journal_bytes);
  if (bulletin->first_unsent == 0 && bulletin->readers[READERS_FOLLOWING].size > 0) {
    bulletin->first_unsent = event->number;
    queue_push(&host->news.unsent, &bulletin->link);
  }
  bool is_last = event->kind_case == PB(EVENT__KIND_WORLD_DESTROYED);
  // The next page may push out the one before this, so its events must leave now.
  if (bulletin->first_unsent != 0 && (begins_page || is_last)) {
    news_flush(host);
  }
  if (is_last || event->kind_case == PB(EVENT__KIND_BODIES_REMOVED)) {
    tell_subscribers(host, &bulletin->readers[READERS_SUBSCRIBED_LOGIC], event);
  }
  if (is_last) {
    tell_subscribers(host, &bulletin->readers[READERS_SUBSCRIBED_OTHERS], event);
    clear_bulletin(bulletin);
  }
}

static Bytes *subscribers_like(News *news, const World *world, const Session *session) {
  bool is_logic = session->grant.access == ACCESS_LOGIC;
  return &news->bulletins[world->place]
              .readers[is_logic ? READERS_SUBSCRIBED_LOGIC : READERS_SUBSCRIBED_OTHERS];
}

void news_subscribe(News *news, const World *world, Session *session) {
  bytes_append(subscribers_like(news, world, session), &session, sizeof(void *));
}

void news_unsubscribe(News *news, const World *world, const Session *session) {
  remove_reader(subscribers_like(news, world, session), session);
}

void news_end_session(News *news, const Session *session) {
  for (uint32_t place = 0; session->has_followed && place < news->bulletin_count; place++) {
    remove_reader(&news->bulletins[place].readers[READERS_FOLLOWING], session);
  }
}

void news_unfollow(Host *host, const World *world, const Session *session) {
  news_flush(host);
  remove_reader(&host->news.bulletins[world->place].readers[READERS_FOLLOWING], session);
}

void news_follow(Host *host, const World *world, Call *call, uint64_t first) {
  Bulletin *bulletin = &host->news.bulletins[world->place];
  news_unfollow(host, world, call->session);
  bytes_append(&bulletin->readers[READERS_FOLLOWING], &call->session, sizeof(void *));
  call->session->has_followed = true;
  journal_read(&bulletin->journal, first, wrap_excerpt, &(Delivery){call->session, &call->sequel});
}
