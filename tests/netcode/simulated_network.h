// A server on the real device, and the network between it and every JounceClient of the process.
//
// Only the sockets and the monotonic clock are replaced. Tokens, the UDP lane, snapshots, clock
// synchronization and prediction are the real ones. Time passes only in network_advance, so a
// result does not depend on how fast or how busy the machine is. Any failure fails the test.
#ifndef JOUNCE_TESTS_NETCODE_SIMULATED_NETWORK_H
#define JOUNCE_TESTS_NETCODE_SIMULATED_NETWORK_H

#include "jounce.h"

typedef struct NetworkConditions {
  uint32_t delay_ms; // each way
  double loss;       // the share of datagrams that are dropped, each way
} NetworkConditions;

// Starts the process's one server, with the worlds of a world file.
void network_start(const char *world_file, NetworkConditions conditions);
// Every client must have been destroyed.
void network_stop(void);

// Connects a player who may spawn one vehicle anywhere. Give jounce_poll no time to wait.
JounceClient *network_connect(const char *world, const char *player);

// Lets time pass. The server takes what arrives meanwhile, and runs the ticks that fall due.
void network_advance(double seconds);

#endif
