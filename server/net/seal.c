#include "net/seal.h"

#include <string.h>

enum { WINDOW = 64, NONCE_BYTES = 12 };

void seal_init(Seal *seal, uint32_t lane, const uint8_t *key, bool is_for_sending) {
  *seal = (Seal){EVP_CIPHER_CTX_new(), lane, 0, 1};
  EVP_CipherInit_ex(seal->cipher, EVP_chacha20_poly1305(), NULL, key, NULL, is_for_sending);
}

void seal_deinit(Seal *seal) { EVP_CIPHER_CTX_free(seal->cipher); }

// The header is the start of the nonce, which authenticates it too.
static bool run_cipher(const Seal *seal, const uint8_t *header, const uint8_t *from, size_t size,
                       uint8_t *to) {
  uint8_t nonce[NONCE_BYTES] = {0};
  memcpy(nonce, header, SEAL_HEADER_BYTES);
  int written = 0;
  return EVP_CipherInit_ex(seal->cipher, NULL, NULL, NULL, nonce, -1) == 1 &&
         EVP_CipherUpdate(seal->cipher, to, &written, from, (int)size) == 1;
}

bool seal_close(Seal *seal, const uint8_t *message, size_t size, uint8_t *datagram) {
  if (seal->counter == UINT32_MAX) {
    return false;
  }
  memcpy(datagram, (uint32_t[]){seal->lane, ++seal->counter}, SEAL_HEADER_BYTES);
  uint8_t *tag = datagram + SEAL_HEADER_BYTES + size;
  int written = 0;
  return run_cipher(seal, datagram, message, size, datagram + SEAL_HEADER_BYTES) &&
         EVP_CipherFinal_ex(seal->cipher, tag, &written) == 1 &&
         EVP_CIPHER_CTX_ctrl(seal->cipher, EVP_CTRL_AEAD_GET_TAG, SEAL_TAG_BYTES, tag) == 1;
}

Opening seal_open(Seal *seal, const uint8_t *datagram, size_t size, uint8_t *message) {
  if (size <= SEAL_OVERHEAD || size > DATAGRAM_BYTES) {
    return OPENING_REFUSED;
  }
  uint32_t counter = 0;
  memcpy(&counter, datagram + sizeof seal->lane, sizeof counter);
  uint32_t behind = seal->counter - counter;
  if (counter <= seal->counter && (behind >= WINDOW || (seal->seen >> behind & 1U) != 0)) {
    return OPENING_REFUSED;
  }
  int written = 0;
  void *tag = (void *)(datagram + size - SEAL_TAG_BYTES);
  if (!run_cipher(seal, datagram, datagram + SEAL_HEADER_BYTES, size - SEAL_OVERHEAD, message) ||
      EVP_CIPHER_CTX_ctrl(seal->cipher, EVP_CTRL_AEAD_SET_TAG, SEAL_TAG_BYTES, tag) != 1 ||
      EVP_CipherFinal_ex(seal->cipher, message, &written) != 1) {
    return OPENING_REFUSED;
  }
  if (counter < seal->counter) {
    seal->seen |= 1ULL << behind;
    return OPENING_LATE;
  }
  uint32_t ahead = counter - seal->counter;
  seal->seen = (ahead < WINDOW ? seal->seen << ahead : 0) | 1U;
  seal->counter = counter;
  return OPENING_NEWEST;
}
