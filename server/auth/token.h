// JSON Web Tokens signed with HS256 (RFC 7519), and the key that they are checked with.
#ifndef JOUNCE_SERVER_AUTH_TOKEN_H
#define JOUNCE_SERVER_AUTH_TOKEN_H

#include "server/auth/grant.h"

#define KEY_MIN_BYTES 32
#define TOKEN_MAX_DAYS 30

typedef struct Token {
  Grant grant; // the world's id and index are not filled in
  uint64_t id; // a digest of `jti`, never 0
  double expires;
} Token;

// Reads a key as a person saved or typed it, dropping surrounding space and a byte order mark. The
// text may be blank unless `is_needed`.
bool token_read_key(const uint8_t *text, size_t size, bool is_needed, Bytes *key, Status *status);

bool token_is_signed(const char *text, const Bytes *key);

// `audience` may be NULL. `now` is in seconds since 1970.
bool token_read(const char *text, const Bytes *key, const char *audience, double now, Token *token,
                Status *status);

#endif
