#include "server/session/event_bus.h"

#include <stdlib.h>

static void remove_reader(Bytes *readers, const Session *session) {
  for (size_t i = 0; i < event_readers_count(readers); i++) {
    if (event_reader_at(readers, i) == session) {
      ((Session **)readers->data)[i] = event_reader_at(readers, event_readers_count(readers) - 1);
      readers->size -= sizeof(void *);
      return;
    }
  }
}

void world_events_clear(WorldEvents *events) {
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
    world_events_clear(&bus->worlds[world_index]);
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

void event_bus_flush(EventBus *bus, Queue *messages) {
  for (WorldEvents *events = NULL; (events = queue_pop(&bus->unsent)) != NULL;) {
    const Bytes *followers = &events->readers[READERS_FOLLOWING];
    for (size_t i = 0; i < event_readers_count(followers); i++) {
      journal_read(&events->journal, events->first_unsent, queue_slice,
                   &(SliceDelivery){event_reader_at(followers, i), messages});
    }
    events->first_unsent = 0;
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

void event_bus_unfollow(EventBus *bus, const World *world, const Session *session) {
  remove_reader(&bus->worlds[world->index].readers[READERS_FOLLOWING], session);
}

void event_bus_follow(EventBus *bus, const World *world, Call *call, uint64_t first) {
  WorldEvents *events = &bus->worlds[world->index];
  event_bus_unfollow(bus, world, call->session);
  bytes_append(&events->readers[READERS_FOLLOWING], &call->session, sizeof(void *));
  call->session->has_followed_events = true;
  journal_read(&events->journal, first, queue_slice,
               &(SliceDelivery){call->session, &call->after_reply});
}
