// The keys that tokens are checked with. One thread may reload them while another reads a token.
#ifndef JOUNCE_SERVER_AUTH_KEYRING_H
#define JOUNCE_SERVER_AUTH_KEYRING_H

#include "server/auth/token.h"

// Each may be NULL.
typedef struct KeySources {
  const char *text;
  const char *file;
  const char *previous_file; // the file may be empty
} KeySources;

typedef struct Keyring Keyring;

// The keyring has no key until keyring_load. Returns NULL if there are no sources.
Keyring *keyring_create(KeySources sources);
// Accepts NULL.
void keyring_destroy(Keyring *ring);

// On failure the keyring keeps its keys, and the status names the command-line flag at fault.
bool keyring_load(Keyring *ring, Status *status);

// Like token_read, but accepts a token signed with the current or the previous key.
bool keyring_read_token(Keyring *ring, const char *text, const char *audience, double now,
                        Token *token, Status *status);

#endif
