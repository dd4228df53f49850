// The I/O thread's event loop. It listens, and runs until SIGINT, SIGTERM or the loss of the
// device. SIGHUP reloads the keys and the certificate.
#ifndef JOUNCE_SERVER_DAEMON_IO_LOOP_H
#define JOUNCE_SERVER_DAEMON_IO_LOOP_H

#include "server/loop/sim_loop.h"

#define MAX_LISTENERS 8

typedef struct IoLoopConfig {
  const char *listen[MAX_LISTENERS];
  uint32_t listen_count;
  const char *http;
  const char *web; // may be NULL, like the next three
  const char *allowed_origins;
  const char *tls_certificate;
  const char *tls_key;
  bool allow_unauthenticated;
  bool no_udp;
  uint32_t max_handshakes;
  uint32_t drain_seconds;
  uint32_t max_stall_seconds; // 0 for no limit
  uint32_t agones_port;       // 0 for no sidecar
  uint32_t stream_threads;    // 0 to go by the number of processors
  // If not NULL, called with each bound address of `listen` once the server is ready.
  void (*listening)(void *user, const char *address);
  void *listening_user;
} IoLoopConfig;

// Checks the TLS settings without listening.
bool io_loop_check(const IoLoopConfig *config, Status *status);

// Starts the simulation thread, serves, and stops it. Prints the addresses on standard output once
// ready. It leaves its signals ignored, so that none interrupts the caller's remaining work.
bool io_loop_run(SimLoop *sim_loop, const IoLoopConfig *config, Status *status);

#endif
