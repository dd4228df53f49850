#include "api/reply_gate.h"

// Of what waits for one peer, as for what it leaves unread.
enum { MOST_HELD_BYTES = 32 << 20 };

static Peer *peer_of(const Note *note) {
  return (Peer *)(note->kind == NOTE_CALL ? ((const Call *)note)->session : note->session);
}

static size_t size_of(const Note *note) {
  return sizeof *note + (note->kind == NOTE_CALL ? 0 : note->message.size + note->excerpt.size);
}

static void deliver(Peer *peer, Note *note) {
  if (note->kind == NOTE_CALL) {
    peer_finish_call(peer, (Call *)note);
    call_destroy((Call *)note);
    return;
  }
  if (note->kind == NOTE_GOODBYE) {
    peer_send_last(peer, &note->message);
    peer_stir(peer);
  } else {
    peer_send_owed(peer, note);
  }
  if (note->ended_world != 0) {
    peer_unsubscribe(peer, note->ended_world);
  }
  note_destroy(note);
}

static void refuse(Call *call) {
  if (call->status.code != STATUS_OK) {
    return;
  }
  status_fail(&call->status, STATUS_UNAVAILABLE, "", "the server cannot write its log%s",
              host_logging(call->request) == UNLOGGED
                  ? ""
                  : ": this request was carried out, and a crash may undo it");
  for (Note *note = NULL; (note = queue_pop(&call->sequel)) != NULL;) {
    note_destroy(note);
  }
  call->note.message.size = 0;
  call_reply_refusal(call);
}

// Nothing reaches a peer that cannot send, so its notes need not wait.
static void release_peer(Peer *peer, const Wal *wal) {
  bool is_failing = wal_is_failing(wal);
  uint64_t synced = wal_synced(wal);
  Queue kept = {0};
  for (Note *note = NULL; (note = (Note *)peer->held.first) != NULL;) {
    bool is_synced = note->sequence <= synced || !peer_can_send(peer);
    if (!is_synced && !is_failing) {
      return;
    }
    queue_pop(&peer->held);
    bool is_reply = note->kind == NOTE_CALL;
    if (!is_reply && note->kind != NOTE_GOODBYE && (!is_synced || kept.first != NULL)) {
      queue_push(&kept, &note->link);
      continue;
    }
    if (is_reply && !is_synced) {
      refuse((Call *)note);
    }
    peer->held_bytes -= size_of(note);
    deliver(peer, note);
  }
  peer->held = kept;
}

static void end_peer(Hub *hub, Peer *peer, Call *last) {
  if (peer->is_holding) {
    Peer **link = &hub->holding;
    while (*link != peer) {
      link = &(*link)->next_holding;
    }
    *link = peer->next_holding;
    release_peer(peer, hub->service->host.wal);
  }
  peer_destroy(peer);
  call_destroy(last);
}

void reply_gate_pass(Hub *hub, Note *note) {
  const Wal *wal = hub->service->host.wal;
  Peer *peer = peer_of(note);
  if (note->kind == NOTE_CALL && ((Call *)note)->request == NULL) {
    end_peer(hub, peer, (Call *)note);
    return;
  }
  if (wal == NULL || (peer->held.first == NULL && note->sequence <= wal_synced(wal))) {
    deliver(peer, note);
    return;
  }
  queue_push(&peer->held, &note->link);
  peer->held_bytes += size_of(note);
  if (!peer->is_holding) {
    peer->is_holding = true;
    peer->next_holding = hub->holding;
    hub->holding = peer;
  }
  if (peer->held_bytes > MOST_HELD_BYTES && wal_is_failing(wal)) {
    Status reason;
    status_fail(&reason, STATUS_UNAVAILABLE, "",
                "the server cannot write its log, and over %d bytes of events wait for it",
                MOST_HELD_BYTES);
    peer_say_goodbye(peer, &reason);
    peer_stir(peer);
  }
}

void reply_gate_release(Hub *hub) {
  for (Peer **link = &hub->holding; *link != NULL;) {
    Peer *peer = *link;
    release_peer(peer, hub->service->host.wal);
    peer->is_holding = peer->held.first != NULL;
    if (peer->is_holding) {
      link = &peer->next_holding;
    } else {
      *link = peer->next_holding;
    }
  }
}
