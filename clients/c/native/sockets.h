// A client's sockets, on a libuv loop of its own that runs only within these calls.
#ifndef JOUNCE_CLIENTS_C_NATIVE_SOCKETS_H
#define JOUNCE_CLIENTS_C_NATIVE_SOCKETS_H

#include <stdbool.h>

#include "jounce.h"

typedef struct Sockets Sockets;

// Monotonic seconds.
double sockets_now(void);

// NULL if the system has no room for a loop.
Sockets *sockets_create(JounceClient *client);
// Accepts NULL.
void sockets_destroy(Sockets *sockets);

// Begins a connection in place of any other. A failure, now or later, goes to client_end.
void sockets_open(Sockets *sockets);
void sockets_close(Sockets *sockets);

// Passes received data to the client, after waiting up to `seconds` for some. Returns whether any
// arrived.
bool sockets_receive(Sockets *sockets, double seconds);
// Sends as much of the client's output as the system takes at once. Accepts NULL.
void sockets_send(Sockets *sockets);

#endif
