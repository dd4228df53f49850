// Each seat's history of the messages that game logic has relayed to it.
#ifndef JOUNCE_SERVER_EVENTS_RELAY_HISTORY_H
#define JOUNCE_SERVER_EVENTS_RELAY_HISTORY_H

#include "server/events/thread_message.h"

typedef struct RelayNode RelayNode;

// The latest relay messages to one seat, kept for a player who reconnects. A zeroed one is empty.
typedef struct RelayHistory {
  RelayNode *first; // holds a reference
  RelayNode *last;
  uint32_t count;
  size_t bytes;
  uint64_t last_number;
  bool is_restored;         // it came from a checkpoint, and the player has not reconnected since
  uint64_t restored_number; // the last number at the time of the restore
} RelayHistory;

// Gives the message the next number, and drops the oldest messages to make room.
void relay_history_add(RelayHistory *history, RelayMessage *relay);
void relay_history_free(RelayHistory *history);
// Returns a history with the same messages, in constant time. Any thread may list and free the
// copy, but no thread may add to it.
RelayHistory relay_history_share(const RelayHistory *history);
// Fills in history->count pointers, oldest first.
void relay_history_list(const RelayHistory *history, RelayMessage **relays);
// Call on a hello, with the number of the last message that the player has received. If a restored
// history ends before that number, the messages added since the restore are renumbered to follow
// it.
void relay_history_catch_up(RelayHistory *history, uint64_t number);

// Makes the ThreadMessage that sends the newest relay message.
ThreadMessage *relay_history_send_last(const RelayHistory *history, struct Session *session);
// Appends a ThreadMessage to `messages` for each kept relay message whose number is above `number`.
void relay_history_send_after(const RelayHistory *history, uint64_t number, struct Session *session,
                              Queue *messages);

#endif
