// The simulation thread. It ticks the running worlds at absolute deadlines, and between ticks it
// serves the sessions in turn, one request or one slice of a long request at a time.
#ifndef JOUNCE_SERVER_LOOP_SIM_LOOP_H
#define JOUNCE_SERVER_LOOP_SIM_LOOP_H

#include "server/state/server_state.h"

// For a program that embeds the loop and drives vehicles itself. `set_controls` runs on the
// simulation thread in each tick, once the due worlds are marked. Clients' inputs are applied after
// it. Recordings do not include what it does.
typedef struct ControlHook {
  void (*set_controls)(void *user); // may be NULL
  void *user;
} ControlHook;

typedef struct SimLoop {
  ServerState server;
  ControlHook control_hook; // set before sim_loop_start
  Mailbox inbox;
  Queue busy_sessions;
  Queue parked_sessions; // their calls wait for the disk, or their worlds are over their fair share
  ThreadMessage frame_messages[GPU_RING_SLOTS];
  ThreadMessage failure_message;
  atomic_bool stopping;
  pthread_t thread;
} SimLoop;

// Until sim_loop_start, the calling thread may use `server` directly.
bool sim_loop_init(SimLoop *sim_loop, Sim *sim, uint32_t max_connections, Status *status);
void sim_loop_deinit(SimLoop *sim_loop);

bool sim_loop_start(SimLoop *sim_loop, void (*wake)(void *user), void *user, Status *status);
// Every session must have ended.
void sim_loop_stop(SimLoop *sim_loop);

// Call from the I/O thread. The call comes back through the server's outbox.
void sim_loop_submit(SimLoop *sim_loop, Call *call);

#endif
