// Delivers each world's events. Followers get every event, in slices of the journal. Subscribers
// get a few kinds, one at a time. Everything here belongs to the simulation thread.
#ifndef JOUNCE_SERVER_SESSION_EVENT_BUS_H
#define JOUNCE_SERVER_SESSION_EVENT_BUS_H

#include "server/events/event_journal.h"
#include "server/session/session.h"
#include "server/sim/world.h"

#define DEFAULT_JOURNAL_KIB 4096

typedef enum ReaderKind {
  READERS_FOLLOWING,
  READERS_SUBSCRIBED_LOGIC,
  READERS_SUBSCRIBED_OTHERS,
  READER_KIND_COUNT,
} ReaderKind;

// One world's journal and readers. A zeroed one is that of a new world.
typedef struct WorldEvents {
  QueueLink link; // in the queue of worlds that have unsent events
  EventJournal journal;
  uint64_t first_unsent; // the number of the first event not yet sent to followers; 0 for none
  Bytes readers[READER_KIND_COUNT]; // pointers to sessions
} WorldEvents;

typedef struct EventBus {
  WorldEvents *worlds; // indexed by world index
  uint32_t world_count;
  Queue unsent;
  size_t journal_bytes; // the size limit of each world's journal
} EventBus;

static inline size_t event_readers_count(const Bytes *readers) {
  return readers->size / sizeof(void *);
}

static inline Session *event_reader_at(const Bytes *readers, size_t i) {
  return ((Session **)readers->data)[i];
}

// Frees the journal and forgets the readers, once the world is destroyed.
void world_events_clear(WorldEvents *events);

void event_bus_init(EventBus *bus, uint32_t max_worlds);
void event_bus_deinit(EventBus *bus);

// Appends to `messages` what followers must be sent of the events since the last flush.
void event_bus_flush(EventBus *bus, Queue *messages);

// Call these at the start and at the end of a subscription.
void event_bus_subscribe(EventBus *bus, const World *world, Session *session);
void event_bus_unsubscribe(EventBus *bus, const World *world, const Session *session);

void event_bus_end_session(EventBus *bus, const Session *session);

// Starts or restarts following at event number `first`, which is a kept event or the next one. The
// backlog is queued in call->after_reply. Flush the bus before either of these.
void event_bus_follow(EventBus *bus, const World *world, Call *call, uint64_t first);
void event_bus_unfollow(EventBus *bus, const World *world, const Session *session);

#endif
