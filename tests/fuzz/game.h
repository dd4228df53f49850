// A game that uses all of libjounce, with no socket and no clock but the count of its frames.
#ifndef JOUNCE_TESTS_FUZZ_GAME_H
#define JOUNCE_TESTS_FUZZ_GAME_H

#include "common/base/memory.h"
#include "jounce.h"

// Beside those of JounceOptions.
#define GAME_HOVERS (2 * JOUNCE_NO_ASSETS)

// It joins the world "take". Unless its `flags` have JOUNCE_NO_PREDICTION, it drives there.
JounceClient *game_begin(const char *token, uint32_t flags);
void game_end(JounceClient *client);

void game_hear(JounceClient *client, const uint8_t *message, size_t size);
// Reads all that there is to read. Gives the frames that it sends, which last until the next call.
const Bytes *game_play_frame(JounceClient *client, double seconds);

#endif
