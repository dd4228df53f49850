#include "server/transport/reply_gate.h"

#include "server/dispatch/routes.h"

// The limit on messages held for one peer. It equals the limit on a peer's unread output.
enum { MAX_HELD_BYTES = 32 << 20 };

static Peer *peer_of(const ThreadMessage *message) {
  return (Peer *)(message->kind == THREAD_MESSAGE_CALL ? ((const Call *)message)->session
                                                       : message->session);
}

static size_t size_of(const ThreadMessage *message) {
  return sizeof *message +
         (message->kind == THREAD_MESSAGE_CALL ? 0 : message->packed.size + message->events.size);
}

static void deliver(Peer *peer, ThreadMessage *message) {
  if (message->kind == THREAD_MESSAGE_CALL) {
    peer_finish_call(peer, (Call *)message);
    call_destroy((Call *)message);
    return;
  }
  if (message->kind == THREAD_MESSAGE_GOODBYE) {
    peer_send_packed_goodbye(peer, &message->packed);
    peer_notify(peer);
  } else {
    peer_send_reliable(peer, message);
  }
  if (message->ended_world != 0) {
    peer_unsubscribe(peer, message->ended_world);
  }
  thread_message_destroy(message);
}

static void fail_unsynced_call(Call *call) {
  if (call->status.code != STATUS_OK) {
    return;
  }
  status_fail(&call->status, STATUS_UNAVAILABLE, "", "the server cannot write its log%s",
              request_route(call->request)->log_mode == LOG_MODE_NONE
                  ? ""
                  : ": this request was carried out, and a crash may undo it");
  for (ThreadMessage *message = NULL; (message = queue_pop(&call->after_reply)) != NULL;) {
    thread_message_destroy(message);
  }
  call->thread_message.packed.size = 0;
  call_reply_error(call);
}

// Nothing reaches a peer that cannot send, so its messages need not wait.
static void release_peer(Peer *peer, const Wal *wal) {
  bool is_failing = wal_is_failing(wal);
  uint64_t synced = wal_synced(wal);
  Queue kept = {0};
  for (ThreadMessage *message = NULL; (message = (ThreadMessage *)peer->held.first) != NULL;) {
    bool is_synced = message->sequence <= synced || !peer_can_send(peer);
    if (!is_synced && !is_failing) {
      return;
    }
    queue_pop(&peer->held);
    bool is_reply = message->kind == THREAD_MESSAGE_CALL;
    if (!is_reply && message->kind != THREAD_MESSAGE_GOODBYE &&
        (!is_synced || kept.first != NULL)) {
      queue_push(&kept, &message->link);
      continue;
    }
    if (is_reply && !is_synced) {
      fail_unsynced_call((Call *)message);
    }
    peer->held_bytes -= size_of(message);
    deliver(peer, message);
  }
  peer->held = kept;
}

static void end_peer(PeerSet *peer_set, Peer *peer, Call *last) {
  if (peer->is_holding) {
    Peer **link = &peer_set->holding;
    while (*link != peer) {
      link = &(*link)->next_holding;
    }
    *link = peer->next_holding;
    release_peer(peer, peer_set->sim_loop->server.wal);
  }
  peer_destroy(peer);
  call_destroy(last);
}

void reply_gate_pass(PeerSet *peer_set, ThreadMessage *message) {
  const Wal *wal = peer_set->sim_loop->server.wal;
  Peer *peer = peer_of(message);
  if (message->kind == THREAD_MESSAGE_CALL && ((Call *)message)->request == NULL) {
    end_peer(peer_set, peer, (Call *)message);
    return;
  }
  if (wal == NULL || (peer->held.first == NULL && message->sequence <= wal_synced(wal))) {
    deliver(peer, message);
    return;
  }
  queue_push(&peer->held, &message->link);
  peer->held_bytes += size_of(message);
  if (!peer->is_holding) {
    peer->is_holding = true;
    peer->next_holding = peer_set->holding;
    peer_set->holding = peer;
  }
  if (peer->held_bytes > MAX_HELD_BYTES && wal_is_failing(wal)) {
    Status reason;
    status_fail(&reason, STATUS_UNAVAILABLE, "",
                "the server cannot write its log, and over %d bytes of events wait for it",
                MAX_HELD_BYTES);
    peer_say_goodbye(peer, &reason);
    peer_notify(peer);
  }
}

void reply_gate_release(PeerSet *peer_set) {
  for (Peer **link = &peer_set->holding; *link != NULL;) {
    Peer *peer = *link;
    release_peer(peer, peer_set->sim_loop->server.wal);
    peer->is_holding = peer->held.first != NULL;
    if (peer->is_holding) {
      link = &peer->next_holding;
    } else {
      *link = peer->next_holding;
    }
  }
}
