// Hands the simulation thread's notes to the peers that they are for.
#include <stdlib.h>

#include "api/reply_gate.h"

static const Note *find_last_frame(Queue notes) {
  const Note *last = NULL;
  for (const Link *link = notes.first; link != NULL; link = link->next) {
    last = ((const Note *)link)->kind == NOTE_FRAME ? (const Note *)link : last;
  }
  return last;
}

void hub_deliver(Hub *hub) {
  Queue notes = mailbox_take(&hub->service->host.outbox, 0);
  const Note *last_frame = find_last_frame(notes);
  for (Note *note = NULL; (note = queue_pop(&notes)) != NULL;) {
    if (note->kind == NOTE_FRAME) {
      reply_gate_release(hub); // so that a spawn's reply is ahead of the first frame with its body
      Frame *frame = note->frame;
      hub_send_frame(hub, frame, note != last_frame && last_frame->frame->is_real_time);
      frame_release(frame);
    } else if (note->kind == NOTE_FAILURE) {
      hub->failed = true;
    } else {
      reply_gate_pass(hub, note);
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

bool hub_hire(Hub *hub, uint32_t hands, Status *status) {
  hub->crew = crew_create(hands, status);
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
