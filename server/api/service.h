// The simulation thread. It ticks the running worlds at absolute deadlines, and between ticks it
// serves the sessions in turn, one request or one slice of a long request at a time.
#ifndef JOUNCE_API_SERVICE_H
#define JOUNCE_API_SERVICE_H

#include "api/host.h"

// For a program that embeds the loop and drives vehicles itself. `set_controls` runs on the
// simulation thread in each tick, once the due worlds are marked. Clients' inputs are applied after
// it. Recordings do not include what it does.
typedef struct ServiceDriver {
  void (*steer)(void *user); // may be NULL
  void *user;
} ServiceDriver;

typedef struct Service {
  Host host;
  ServiceDriver driver; // set before sim_loop_start
  Mailbox inbox;
  Queue busy_sessions;
  Queue parked_sessions; // their calls wait for the disk, or their worlds are over their fair share
  Note frame_notes[GPU_RING_SLOTS];
  Note failure_note;
  atomic_bool stopping;
  pthread_t thread;
} Service;

// Until sim_loop_start, the calling thread may use `server` directly.
bool service_init(Service *service, Sim *sim, uint32_t max_connections, Status *status);
void service_deinit(Service *service);

bool service_start(Service *service, void (*wake)(void *user), void *user, Status *status);
// Every session must have ended.
void service_stop(Service *service);

// Call from the I/O thread. The call comes back through the server's outbox.
void service_submit(Service *service, Call *call);

#endif
