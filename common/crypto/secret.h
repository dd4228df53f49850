// Cryptographically secure random bytes.
#ifndef JOUNCE_COMMON_CRYPTO_SECRET_H
#define JOUNCE_COMMON_CRYPTO_SECRET_H

#include <stdlib.h>
#include <unistd.h>

// `size` is at most 256.
static inline void secret_fill(void *secret, size_t size) {
  if (getentropy(secret, size) != 0) {
    abort();
  }
}

#endif
