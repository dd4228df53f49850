#include "server/events/thread_message.h"

#include <stdlib.h>

ThreadMessage *thread_message_create(ThreadMessageKind kind, struct Session *session) {
  ThreadMessage *message = memory_zeroed(1, sizeof *message);
  message->kind = kind;
  message->session = session;
  return message;
}

void thread_message_destroy(ThreadMessage *message) {
  journal_slice_release(message->events);
  relay_message_release(message->relay);
  bytes_free(&message->packed);
  free(message);
}
