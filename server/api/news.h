// Delivers each world's events. Followers get every event, in slices of the journal. Subscribers
// get a few kinds, one at a time. Everything here belongs to the simulation thread.
#ifndef JOUNCE_API_NEWS_H
#define JOUNCE_API_NEWS_H

#include "api/journal.h"
#include "sim/world.h"

#define DEFAULT_JOURNAL_KIB 4096

typedef struct Host Host;
typedef struct Session Session;
typedef struct Call Call;

typedef enum Readership {
  READERS_FOLLOWING,
  READERS_SUBSCRIBED_LOGIC,
  READERS_SUBSCRIBED_OTHERS,
  READERSHIP_COUNT,
} Readership;

// One world's journal and readers. A zeroed one is that of a new world.
typedef struct Bulletin {
  Link link; // in the queue of worlds that have unsent events
  Journal journal;
  uint64_t first_unsent; // the number of the first event not yet sent to followers; 0 for none
  Bytes readers[READERSHIP_COUNT]; // pointers to sessions
} Bulletin;

typedef struct News {
  Bulletin *bulletins; // indexed by world index
  uint32_t bulletin_count;
  Queue unsent;
  size_t journal_bytes; // the size limit of each world's journal
} News;

void news_init(News *bus, uint32_t max_worlds);
void news_deinit(News *bus);

// Sends followers the events since the last flush. server_post_message calls this ahead of each
// message.
void news_flush(Host *host);

// Call these at the start and at the end of a subscription.
void news_subscribe(News *bus, const World *world, Session *session);
void news_unsubscribe(News *bus, const World *world, const Session *session);

void news_end_session(News *bus, const Session *session);

// Starts or restarts following at event number `first`, which is a kept event or the next one. The
// backlog is queued in call->after_reply.
void news_follow(Host *host, const World *world, Call *call, uint64_t first);
void news_unfollow(Host *host, const World *world, const Session *session);

#endif
