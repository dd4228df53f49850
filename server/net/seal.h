// Encrypts or decrypts one direction of a lane, with ChaCha20-Poly1305 and replay protection.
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
  uint64_t seen; // bit i is set if `counter` - i has been accepted
} Seal;

// The key has 32 bytes.
void seal_init(Seal *cipher, uint32_t lane, const uint8_t *key, bool is_for_sending);
void seal_deinit(Seal *cipher);

// The datagram is PACKET_OVERHEAD bytes longer than the message. Fails once the counter has run
// out.
bool seal_close(Seal *cipher, const uint8_t *message, size_t size, uint8_t *datagram);

typedef enum Opening { OPENING_REFUSED, OPENING_LATE, OPENING_NEWEST } Opening;

// Refuses a datagram that is forged, is a duplicate, or is 64 or more behind the newest.
Opening seal_open(Seal *cipher, const uint8_t *datagram, size_t size, uint8_t *message);

#endif
