// A peer whose carrier never takes its output, with the test standing in for the simulation thread.
#include <criterion/criterion.h>

#include "server/transport/peer.h"

static void ignore(void *carrier) { (void)carrier; }

typedef struct Bench {
  Sim sim;
  SimLoop sim_loop;
  PeerSet peer_set;
  Peer *peer;
} Bench;

static Bench *bench_create(void) {
  static const Transport transport = {.notify = ignore};
  Bench *bench = memory_zeroed(1, sizeof *bench);
  Status status;
  cr_assert(sim_loop_init(&bench->sim_loop, &bench->sim, 1, &status));
  bench->peer_set = (PeerSet){.sim_loop = &bench->sim_loop, .transport = &transport};
  bench->peer = peer_create(&bench->peer_set, bench);
  bench->peer->greeted = bench->peer->admitted = true;
  return bench;
}

static void deliver(Bench *bench, QueueLink *note) {
  mailbox_post(&bench->sim_loop.server.outbox, note);
  peer_set_deliver(&bench->peer_set);
}

static void bench_destroy(Bench *bench) {
  peer_close(bench->peer);
  deliver(bench, mailbox_take(&bench->sim_loop.inbox, 0).first);
  cr_assert_null(bench->peer_set.peers);
  sim_loop_deinit(&bench->sim_loop);
  free(bench);
}

static QueueLink *mebibyte_for(Peer *peer) {
  ThreadMessage *note = thread_message_create(THREAD_MESSAGE_PUSH, &peer->session);
  bytes_extend_zeroed(&note->packed, 1U << 20U);
  return &note->link;
}

Test(peer, unread_events_end_in_a_goodbye_at_a_bounded_size) {
  Bench *bench = bench_create();
  Peer *peer = bench->peer;
  for (int i = 0; i < 100; i++) {
    deliver(bench, mebibyte_for(peer));
    cr_assert_not(peer_wants_input(peer));
  }
  cr_assert(peer->leaving);
  cr_assert_lt(peer->output.size, 34U << 20U);
  cr_assert_not_null(memmem(peer->output.data + peer->output.size - 40, 40, "are unread", 10));
  bench_destroy(bench);
}

Test(peer, an_unread_backlog_holds_requests_back_and_ends_nothing) {
  Bench *bench = bench_create();
  Peer *peer = bench->peer;
  Pb(Request) request = PB(REQUEST__INIT);
  Call *call = call_create(&peer->session);
  call->request = &request;
  peer->calls++;
  for (int i = 0; i < 40; i++) {
    queue_push(&call->after_reply, mebibyte_for(peer));
  }
  deliver(bench, &call->thread_message.link);
  cr_assert_not(peer_wants_input(peer));
  deliver(bench, mebibyte_for(peer));
  cr_assert_not(peer->leaving);
  cr_assert_gt(peer->output.size, 41U << 20U);
  bench_destroy(bench);
}
