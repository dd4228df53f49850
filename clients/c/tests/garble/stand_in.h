// A stand-in for a game, on a client with no sockets and a clock of its own. It joins, spawns,
// drives and reads all that there is to draw, and does the same whenever it gets the same bytes.
#ifndef JOUNCE_TESTS_STAND_IN_H
#define JOUNCE_TESTS_STAND_IN_H

#include "clients/c/core/client.h"

// What it sends is in the client's `output`. End it with client_destroy.
JounceClient *stand_in_begin(const char *world);
// Call it after each frame of the stream has gone to client_receive.
void stand_in_run_frame(JounceClient *client);

// The size of the first frame with its length, or all that there is if it is not a whole one.
size_t stand_in_frame_size(const uint8_t *stream, size_t size);

// Plays a server's whole stream to a new one, and returns the code that it closed with, or 0.
int32_t stand_in_play(const uint8_t *stream, size_t size);

#endif
