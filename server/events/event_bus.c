#include "server/events/event_bus.h"

#include <stdlib.h>

#include "server/session/server_state.h"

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

static void clear_world_events(WorldEvents *events) {
  journal_free(&events->journal);
  for (size_t i = 0; i < READER_KIND_COUNT; i++) {
    bytes_free(&events->readers[i]);
  }
}

void event_bus_init(EventBus *bus, uint32_t max_worlds) {
  *bus = (EventBus){.worlds = memory_zeroed(max_worlds, sizeof(WorldEvents)),
                    .world_count = max_worlds,
                    .journal_bytes = (size_t)DEFAULT_JOURNAL_KIB << 10U};
}

void event_bus_deinit(EventBus *bus) {
  for (uint32_t world_index = 0; world_index < bus->world_count; world_index++) {
    clear_world_events(&bus->worlds[world_index]);
  }
  free(bus->worlds);
}

typedef struct SliceDelivery {
  Session *session;
  Queue *messages;
} SliceDelivery;

static void queue_slice(void *user, JournalSlice slice) {
  const SliceDelivery *delivery = user;
  ThreadMessage *message = thread_message_create(THREAD_MESSAGE_EVENTS, delivery->session);
  message->events = slice;
  queue_push(delivery->messages, &message->link);
}

void event_bus_flush(ServerState *server) {
  for (WorldEvents *events = NULL; (events = queue_pop(&server->event_bus.unsent)) != NULL;) {
    const Bytes *followers = &events->readers[READERS_FOLLOWING];
    for (size_t i = 0; i < count_readers(followers); i++) {
      journal_read(&events->journal, events->first_unsent, queue_slice,
                   &(SliceDelivery){reader_at(followers, i), &server->pending_messages});
    }
    events->first_unsent = 0;
  }
}

static void push_to_subscribers(ServerState *server, const Bytes *readers, Pb(Event) * event) {
  SERVER_MESSAGE(message, EVENT, event, event);
  for (size_t i = 0; i < count_readers(readers); i++) {
    ThreadMessage *push = thread_message_create(THREAD_MESSAGE_PUSH, reader_at(readers, i));
    push->ended_world = event->kind_case == PB(EVENT__KIND_WORLD_DESTROYED) ? event->world : 0;
    server_message_pack(&message, &push->packed);
    server_post_message(server, push);
  }
}

void server_publish_event(ServerState *server, const World *world, Pb(Event) * event) {
  WorldEvents *events = &server->event_bus.worlds[world->index];
  change_log_note_event(server);
  event->world = world->id;
  event->tick = world->tick;
  bool begins_page = journal_add(&events->journal, event, server->event_bus.journal_bytes);
  if (events->first_unsent == 0 && events->readers[READERS_FOLLOWING].size > 0) {
    events->first_unsent = event->number;
    queue_push(&server->event_bus.unsent, &events->link);
  }
  bool is_last = event->kind_case == PB(EVENT__KIND_WORLD_DESTROYED);
  // Beginning another page may evict the previous one, so that page's events must be sent now.
  if (events->first_unsent != 0 && (begins_page || is_last)) {
    event_bus_flush(server);
  }
  if (is_last || event->kind_case == PB(EVENT__KIND_BODIES_REMOVED)) {
    push_to_subscribers(server, &events->readers[READERS_SUBSCRIBED_LOGIC], event);
  }
  if (is_last) {
    push_to_subscribers(server, &events->readers[READERS_SUBSCRIBED_OTHERS], event);
    clear_world_events(events);
  }
}

static Bytes *subscribers_for_role(EventBus *bus, const World *world, const Session *session) {
  bool is_logic = session->grant.access == ACCESS_LOGIC;
  return &bus->worlds[world->index]
              .readers[is_logic ? READERS_SUBSCRIBED_LOGIC : READERS_SUBSCRIBED_OTHERS];
}

void event_bus_subscribe(EventBus *bus, const World *world, Session *session) {
  bytes_append(subscribers_for_role(bus, world, session), &session, sizeof(void *));
}

void event_bus_unsubscribe(EventBus *bus, const World *world, const Session *session) {
  remove_reader(subscribers_for_role(bus, world, session), session);
}

void event_bus_end_session(EventBus *bus, const Session *session) {
  for (uint32_t world_index = 0; session->has_followed_events && world_index < bus->world_count;
       world_index++) {
    remove_reader(&bus->worlds[world_index].readers[READERS_FOLLOWING], session);
  }
}

void event_bus_unfollow(ServerState *server, const World *world, const Session *session) {
  event_bus_flush(server);
  remove_reader(&server->event_bus.worlds[world->index].readers[READERS_FOLLOWING], session);
}

void event_bus_follow(ServerState *server, const World *world, Call *call, uint64_t first) {
  WorldEvents *events = &server->event_bus.worlds[world->index];
  event_bus_unfollow(server, world, call->session);
  bytes_append(&events->readers[READERS_FOLLOWING], &call->session, sizeof(void *));
  call->session->has_followed_events = true;
  journal_read(&events->journal, first, queue_slice,
               &(SliceDelivery){call->session, &call->after_reply});
}
