// A game that uses all of libjounce, with no socket and no clock but the count of its frames.
#ifndef JOUNCE_TESTS_FUZZ_FUZZ_CLIENT_H
#define JOUNCE_TESTS_FUZZ_FUZZ_CLIENT_H

#include "common/base/memory.h"
#include "jounce.h"

// Beside those of JounceOptions.
#define FUZZ_CLIENT_HOVERS (2 * JOUNCE_NO_ASSETS)

// It joins the world "take". Unless its `flags` have JOUNCE_NO_PREDICTION, it drives there.
JounceClient *fuzz_client_create(const char *token, uint32_t flags);
void fuzz_client_destroy(JounceClient *client);

void fuzz_client_receive(JounceClient *client, const uint8_t *message, size_t size);
// Reads all that there is to read. Gives the frames that it sends, which last until the next call.
const Bytes *fuzz_client_play_frame(JounceClient *client, double seconds);

#endif
