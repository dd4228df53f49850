// A scripted game, on a client with no sockets and a simulated clock. It joins, spawns, drives and
// reads everything that there is to draw. The same bytes always make it do the same.
#ifndef JOUNCE_CLIENTS_C_TESTS_GARBLE_SCRIPTED_GAME_H
#define JOUNCE_CLIENTS_C_TESTS_GARBLE_SCRIPTED_GAME_H

#include "clients/c/core/client.h"

// What the game sends is in client_output. End it with client_destroy.
JounceClient *scripted_game_begin(const char *world);
// Call it after each frame of the stream has gone to client_receive.
void scripted_game_run_frame(JounceClient *client);

// The size of the first frame, including its length prefix, or `size` if the frame is incomplete.
size_t scripted_game_frame_size(const uint8_t *stream, size_t size);

// Plays a server's whole stream to a new game, and returns the code that its client closed with, or
// 0.
int32_t scripted_game_play(const uint8_t *stream, size_t size);

#endif
