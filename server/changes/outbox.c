#include "server/changes/outbox.h"

#include "server/changes/change_log.h"

void server_post_message(ServerState *server, ThreadMessage *message) {
  event_bus_flush(&server->event_bus, &server->pending_messages);
  if (server->wal != NULL &&
      (message->kind == THREAD_MESSAGE_FRAME || message->kind == THREAD_MESSAGE_FAILURE)) {
    mailbox_post(&server->outbox, &message->link);
    server->wake(server->wake_user);
    return;
  }
  queue_push(&server->pending_messages, &message->link);
  if (server->wal == NULL) {
    server_flush_messages(server);
  }
}

// Replaying a tick produces the tick's events again, so an event waits for the tick's record. While
// the log is failing, the requests that were answered do not depend on it, so their replies do not
// wait.
void server_flush_messages(ServerState *server) {
  ChangeLog *log = &server->change_log;
  event_bus_flush(&server->event_bus, &server->pending_messages);
  for (const QueueLink *link = server->pending_messages.first; link != NULL; link = link->next) {
    ThreadMessageKind kind = ((const ThreadMessage *)link)->kind;
    log->needs_sync |= kind == THREAD_MESSAGE_EVENTS || kind == THREAD_MESSAGE_PUSH;
  }
  if (server->wal != NULL) {
    change_log_commit(server);
  }
  if (server->pending_messages.first == NULL) {
    return;
  }
  for (ThreadMessage *message = NULL; (message = queue_pop(&server->pending_messages)) != NULL;) {
    message->sequence =
        message->kind == THREAD_MESSAGE_CALL && wal_is_failing(server->wal) ? 0 : log->barrier;
    mailbox_post(&server->outbox, &message->link);
  }
  server->wake(server->wake_user);
}

static void push_to_subscribers(ServerState *server, const Bytes *readers, Pb(Event) * event) {
  SERVER_MESSAGE(message, EVENT, event, event);
  for (size_t i = 0; i < event_readers_count(readers); i++) {
    ThreadMessage *push = thread_message_create(THREAD_MESSAGE_PUSH, event_reader_at(readers, i));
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
    event_bus_flush(&server->event_bus, &server->pending_messages);
  }
  if (is_last || event->kind_case == PB(EVENT__KIND_BODIES_REMOVED)) {
    push_to_subscribers(server, &events->readers[READERS_SUBSCRIBED_LOGIC], event);
  }
  if (is_last) {
    push_to_subscribers(server, &events->readers[READERS_SUBSCRIBED_OTHERS], event);
    world_events_clear(events);
  }
}
