// One direction of a lane: ChaCha20-Poly1305 datagrams, each of which is accepted once.
#ifndef JOUNCE_NET_SEAL_H
#define JOUNCE_NET_SEAL_H

#include <openssl/evp.h>
#include <stdbool.h>
#include <stdint.h>

#define DATAGRAM_BYTES 1200
#define SEAL_HEADER_BYTES 8 // the lane's id and a counter
#define SEAL_TAG_BYTES 16
#define SEAL_OVERHEAD (SEAL_HEADER_BYTES + SEAL_TAG_BYTES)

typedef struct Seal {
  EVP_CIPHER_CTX *cipher;
  uint32_t lane;
  uint32_t counter; // the highest that has been sent or accepted
  uint64_t seen;    // bit i is set if the one i below that has been accepted
} Seal;

// The key has 32 bytes.
void seal_init(Seal *seal, uint32_t lane, const uint8_t *key, bool is_for_sending);
void seal_deinit(Seal *seal);

// The datagram is SEAL_OVERHEAD longer than the message. It fails once the counter has run out.
bool seal_close(Seal *seal, const uint8_t *message, size_t size, uint8_t *datagram);

typedef enum Opening { OPENING_REFUSED, OPENING_LATE, OPENING_NEWEST } Opening;

// Refuses one that is forged, has been seen, or is 64 or more behind the newest.
Opening seal_open(Seal *seal, const uint8_t *datagram, size_t size, uint8_t *message);

#endif
