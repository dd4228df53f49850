// Encrypts or decrypts one direction of a lane, with ChaCha20-Poly1305 and replay protection.
#ifndef JOUNCE_COMMON_CRYPTO_PACKET_CIPHER_H
#define JOUNCE_COMMON_CRYPTO_PACKET_CIPHER_H

#include <openssl/evp.h>
#include <stdbool.h>
#include <stdint.h>

#define DATAGRAM_BYTES 1200
#define PACKET_HEADER_BYTES 8 // the lane's id and a counter
#define PACKET_TAG_BYTES 16
#define PACKET_OVERHEAD (PACKET_HEADER_BYTES + PACKET_TAG_BYTES)

typedef struct PacketCipher {
  EVP_CIPHER_CTX *context;
  uint32_t lane;
  uint32_t counter;       // the highest that has been sent or accepted
  uint64_t replay_window; // bit i is set if `counter` - i has been accepted
} PacketCipher;

// The key has 32 bytes.
void packet_cipher_init(PacketCipher *cipher, uint32_t lane, const uint8_t *key,
                        bool is_for_sending);
void packet_cipher_deinit(PacketCipher *cipher);

// The datagram is PACKET_OVERHEAD bytes longer than the message. Fails once the counter has run
// out.
bool packet_cipher_encrypt(PacketCipher *cipher, const uint8_t *message, size_t size,
                           uint8_t *datagram);

typedef enum DecryptResult { DECRYPT_REFUSED, DECRYPT_LATE, DECRYPT_NEWEST } DecryptResult;

// Refuses a datagram that is forged, is a duplicate, or is 64 or more behind the newest.
DecryptResult packet_cipher_decrypt(PacketCipher *cipher, const uint8_t *datagram, size_t size,
                                    uint8_t *message);

#endif
