// Delivers the simulation thread's messages to their peers.
#include <stdlib.h>

#include "server/transport/reply_gate.h"

static const ThreadMessage *find_last_frame(Queue messages) {
  const ThreadMessage *last = NULL;
  for (const QueueLink *link = messages.first; link != NULL; link = link->next) {
    last = ((const ThreadMessage *)link)->kind == THREAD_MESSAGE_FRAME ? (const ThreadMessage *)link
                                                                       : last;
  }
  return last;
}

void peer_set_deliver(PeerSet *peer_set) {
  Queue messages = mailbox_take(&peer_set->sim_loop->server.outbox, 0);
  const ThreadMessage *last_frame = find_last_frame(messages);
  for (ThreadMessage *message = NULL; (message = queue_pop(&messages)) != NULL;) {
    if (message->kind == THREAD_MESSAGE_FRAME) {
      // A spawn's reply must come before the first frame that has its body.
      reply_gate_release(peer_set);
      Frame *frame = message->frame;
      peer_set_send_frame(peer_set, frame,
                          message != last_frame && last_frame->frame->is_real_time);
      frame_release(frame);
    } else if (message->kind == THREAD_MESSAGE_FAILURE) {
      peer_set->failed = true;
    } else {
      reply_gate_pass(peer_set, message);
    }
  }
  reply_gate_release(peer_set);
  while (peer_set->to_notify != NULL) {
    Peer *peer = peer_set->to_notify;
    peer_set->to_notify = peer->next_to_notify;
    peer->needs_notify = false;
    peer_set->transport->notify(peer->connection);
  }
}

bool peer_set_start_threads(PeerSet *peer_set, uint32_t thread_count, Status *status) {
  peer_set->thread_pool = thread_pool_create(thread_count, status);
  return peer_set->thread_pool != NULL;
}

uint32_t peer_set_count_clients(const PeerSet *peer_set, AccessRole access) {
  uint32_t count = 0;
  for (const Peer *peer = peer_set->peers; peer != NULL; peer = peer->next) {
    count += peer->admitted && peer->connection != NULL && peer->session.grant.access == access;
  }
  return count;
}

void peer_set_deinit(PeerSet *peer_set) {
  if (peer_set->thread_pool != NULL) {
    thread_pool_destroy(peer_set->thread_pool);
  }
  for (size_t i = 0; i < COUNT_OF(peer_set->workspaces); i++) {
    snapshot_workspace_free(&peer_set->workspaces[i]);
  }
  for (size_t i = 0; i < peer_set->grids.size / sizeof(ViewGrid); i++) {
    view_grid_free((ViewGrid *)peer_set->grids.data + i);
  }
  bytes_free(&peer_set->grids);
  bytes_free(&peer_set->world_views);
  bytes_free(&peer_set->due_peers);
}
