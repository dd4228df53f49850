// The requests that start and stop following a world's events.
#include <inttypes.h>

#include "server/changes/change_log.h"
#include "server/requests/handlers.h"

Progress handle_follow_events(ServerState *server, Call *call) {
  const Pb(FollowEvents) *request = call->request->follow_events;
  const World *world = world_by_id(server->sim, request->world, &call->status);
  if (world == NULL) {
    return PROGRESS_FAILED;
  }
  EventJournal *journal = &server->event_bus.worlds[world->index].journal;
  if (request->journal != 0 && !journal_continues(journal, request->journal, request->first)) {
    status_fail(&call->status, STATUS_NOT_FOUND, "journal",
                "%" PRIu64 " is not that of world \"%s\": it is from another world or an earlier "
                "run, or the world has gone back to a checkpoint from before that event",
                request->journal, world->name);
    return PROGRESS_FAILED;
  }
  uint64_t next = journal->last_number + 1;
  if (request->first > next) {
    status_fail(&call->status, STATUS_INVALID, "first",
                "%" PRIu64 " is beyond the next event of world \"%s\", which is %" PRIu64,
                request->first, world->name, next);
    return PROGRESS_FAILED;
  }
  uint64_t wanted = request->first != 0 ? request->first : next;
  uint64_t oldest = journal_first_number(journal);
  Pb(Following) following = PB(FOLLOWING__INIT);
  following.first = wanted > oldest ? wanted : oldest;
  following.missed = following.first - wanted;
  following.journal = journal_id(journal);
  CHANGE(change, JOURNAL, journal, following.journal);
  change_log_add(server, world, &change);
  event_bus_flush(&server->event_bus, &server->pending_messages);
  event_bus_follow(&server->event_bus, world, call, following.first);
  SERVER_MESSAGE(message, FOLLOWING, following, &following);
  return call_reply(call, &message);
}

Progress handle_unfollow_events(ServerState *server, Call *call) {
  const World *world =
      world_by_id(server->sim, call->request->unfollow_events->world, &call->status);
  if (world == NULL) {
    return PROGRESS_FAILED;
  }
  event_bus_flush(&server->event_bus, &server->pending_messages);
  event_bus_unfollow(&server->event_bus, world, call->session);
  return call_reply_done(call);
}
