#include "tests/embedded/manual_loop.h"

#include "server/loop/sim_loop.c" // NOLINT(bugprone-suspicious-include): its turns are static

uint64_t manual_loop_tick(SimLoop *sim_loop, uint64_t due_ns) {
  return tick_in_real_time(sim_loop, due_ns);
}

void manual_loop_serve(PeerSet *peer_set) {
  poll_storage(peer_set->sim_loop);
  take_calls(peer_set->sim_loop, 0);
  serve_round(peer_set->sim_loop, UINT64_MAX);
  peer_set_deliver(peer_set);
  peer_set_send_chunks(peer_set);
}
