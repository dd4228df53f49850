// Delivers the simulation thread's messages to their peers.
#include <stdlib.h>

#include "api/reply_gate.h"

static const Note *find_last_frame(Queue messages) {
  const Note *last = NULL;
  for (const Link *link = messages.first; link != NULL; link = link->next) {
    last = ((const Note *)link)->kind == NOTE_FRAME ? (const Note *)link : last;
  }
  return last;
}

void hub_deliver(Hub *hub) {
  Queue messages = mailbox_take(&hub->service->host.outbox, 0);
  const Note *last_frame = find_last_frame(messages);
  for (Note *message = NULL; (message = queue_pop(&messages)) != NULL;) {
    if (message->kind == NOTE_FRAME) {
      // A spawn's reply must come before the first frame that has its body.
      reply_gate_release(hub);
      Frame *frame = message->frame;
      hub_send_frame(hub, frame, message != last_frame && last_frame->frame->is_real_time);
      frame_release(frame);
    } else if (message->kind == NOTE_FAILURE) {
      hub->failed = true;
    } else {
      reply_gate_pass(hub, message);
    }
  }
  reply_gate_release(hub);
  while (hub->stirred != NULL) {
    Peer *peer = hub->stirred;
    hub->stirred = peer->next_stirred;
    peer->is_stirred = false;
    hub->carriage->stir(peer->carrier);
  }
}

bool hub_hire(Hub *hub, uint32_t thread_count, Status *status) {
  hub->crew = crew_create(thread_count, status);
  return hub->crew != NULL;
}

uint32_t hub_count_clients(const Hub *hub, Access access) {
  uint32_t count = 0;
  for (const Peer *peer = hub->peers; peer != NULL; peer = peer->next) {
    count += peer->admitted && peer->carrier != NULL && peer->session.grant.access == access;
  }
  return count;
}

void hub_deinit(Hub *hub) {
  if (hub->crew != NULL) {
    crew_destroy(hub->crew);
  }
  for (size_t i = 0; i < COUNT_OF(hub->desks); i++) {
    desk_free(&hub->desks[i]);
  }
  for (size_t i = 0; i < hub->grids.size / sizeof(Grid); i++) {
    grid_free((Grid *)hub->grids.data + i);
  }
  bytes_free(&hub->grids);
  bytes_free(&hub->places);
  bytes_free(&hub->due_peers);
}
