#include "net/seal.h"

#include <string.h>

enum { REPLAY_WINDOW = 64, NONCE_BYTES = 12 };

void seal_init(Seal *cipher, uint32_t lane, const uint8_t *key, bool is_for_sending) {
  *cipher = (Seal){EVP_CIPHER_CTX_new(), lane, 0, 1};
  EVP_CipherInit_ex(cipher->cipher, EVP_chacha20_poly1305(), NULL, key, NULL, is_for_sending);
}

void seal_deinit(Seal *cipher) { EVP_CIPHER_CTX_free(cipher->cipher); }

// The header is the start of the nonce, so it is authenticated too.
static bool run_cipher(const Seal *cipher, const uint8_t *header, const uint8_t *from, size_t size,
                       uint8_t *to) {
  uint8_t nonce[NONCE_BYTES] = {0};
  memcpy(nonce, header, SEAL_HEADER_BYTES);
  int written = 0;
  return EVP_CipherInit_ex(cipher->cipher, NULL, NULL, NULL, nonce, -1) == 1 &&
         EVP_CipherUpdate(cipher->cipher, to, &written, from, (int)size) == 1;
}

bool seal_close(Seal *cipher, const uint8_t *message, size_t size, uint8_t *datagram) {
  if (cipher->counter == UINT32_MAX) {
    return false;
  }
  memcpy(datagram, (uint32_t[]){cipher->lane, ++cipher->counter}, SEAL_HEADER_BYTES);
  uint8_t *tag = datagram + SEAL_HEADER_BYTES + size;
  int written = 0;
  return run_cipher(cipher, datagram, message, size, datagram + SEAL_HEADER_BYTES) &&
         EVP_CipherFinal_ex(cipher->cipher, tag, &written) == 1 &&
         EVP_CIPHER_CTX_ctrl(cipher->cipher, EVP_CTRL_AEAD_GET_TAG, SEAL_TAG_BYTES, tag) == 1;
}

Opening seal_open(Seal *cipher, const uint8_t *datagram, size_t size, uint8_t *message) {
  if (size <= SEAL_OVERHEAD || size > DATAGRAM_BYTES) {
    return OPENING_REFUSED;
  }
  uint32_t counter = 0;
  memcpy(&counter, datagram + sizeof cipher->lane, sizeof counter);
  uint32_t behind = cipher->counter - counter;
  if (counter <= cipher->counter && (behind >= REPLAY_WINDOW || (cipher->seen >> behind & 1U) != 0)) {
    return OPENING_REFUSED;
  }
  int written = 0;
  void *tag = (void *)(datagram + size - SEAL_TAG_BYTES);
  if (!run_cipher(cipher, datagram, datagram + SEAL_HEADER_BYTES, size - SEAL_OVERHEAD, message) ||
      EVP_CIPHER_CTX_ctrl(cipher->cipher, EVP_CTRL_AEAD_SET_TAG, SEAL_TAG_BYTES, tag) != 1 ||
      EVP_CipherFinal_ex(cipher->cipher, message, &written) != 1) {
    return OPENING_REFUSED;
  }
  if (counter < cipher->counter) {
    cipher->seen |= 1ULL << behind;
    return OPENING_LATE;
  }
  uint32_t ahead = counter - cipher->counter;
  cipher->seen = (ahead < REPLAY_WINDOW ? cipher->seen << ahead : 0) | 1U;
  cipher->counter = counter;
  return OPENING_NEWEST;
}
