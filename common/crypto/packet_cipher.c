#include "common/crypto/packet_cipher.h"

#include <string.h>

enum { REPLAY_WINDOW = 64, NONCE_BYTES = 12 };

void packet_cipher_init(PacketCipher *cipher, uint32_t lane, const uint8_t *key,
                        bool is_for_sending) {
  *cipher = (PacketCipher){EVP_CIPHER_CTX_new(), lane, 0, 1};
  EVP_CipherInit_ex(cipher->context, EVP_chacha20_poly1305(), NULL, key, NULL, is_for_sending);
}

void packet_cipher_deinit(PacketCipher *cipher) { EVP_CIPHER_CTX_free(cipher->context); }

// The header is the start of the nonce, so it is authenticated too.
static bool run_cipher(const PacketCipher *cipher, const uint8_t *header, const uint8_t *from,
                       size_t size, uint8_t *to) {
  uint8_t nonce[NONCE_BYTES] = {0};
  memcpy(nonce, header, PACKET_HEADER_BYTES);
  int written = 0;
  return EVP_CipherInit_ex(cipher->context, NULL, NULL, NULL, nonce, -1) == 1 &&
         EVP_CipherUpdate(cipher->context, to, &written, from, (int)size) == 1;
}

bool packet_cipher_encrypt(PacketCipher *cipher, const uint8_t *message, size_t size,
                           uint8_t *datagram) {
  if (cipher->counter == UINT32_MAX) {
    return false;
  }
  memcpy(datagram, (uint32_t[]){cipher->lane, ++cipher->counter}, PACKET_HEADER_BYTES);
  uint8_t *tag = datagram + PACKET_HEADER_BYTES + size;
  int written = 0;
  return run_cipher(cipher, datagram, message, size, datagram + PACKET_HEADER_BYTES) &&
         EVP_CipherFinal_ex(cipher->context, tag, &written) == 1 &&
         EVP_CIPHER_CTX_ctrl(cipher->context, EVP_CTRL_AEAD_GET_TAG, PACKET_TAG_BYTES, tag) == 1;
}

DecryptResult packet_cipher_decrypt(PacketCipher *cipher, const uint8_t *datagram, size_t size,
                                    uint8_t *message) {
  if (size <= PACKET_OVERHEAD || size > DATAGRAM_BYTES) {
    return DECRYPT_REFUSED;
  }
  uint32_t counter = 0;
  memcpy(&counter, datagram + sizeof cipher->lane, sizeof counter);
  uint32_t behind = cipher->counter - counter;
  if (counter <= cipher->counter &&
      (behind >= REPLAY_WINDOW || (cipher->replay_window >> behind & 1U) != 0)) {
    return DECRYPT_REFUSED;
  }
  int written = 0;
  void *tag = (void *)(datagram + size - PACKET_TAG_BYTES);
  if (!run_cipher(cipher, datagram, datagram + PACKET_HEADER_BYTES, size - PACKET_OVERHEAD,
                  message) ||
      EVP_CIPHER_CTX_ctrl(cipher->context, EVP_CTRL_AEAD_SET_TAG, PACKET_TAG_BYTES, tag) != 1 ||
      EVP_CipherFinal_ex(cipher->context, message, &written) != 1) {
    return DECRYPT_REFUSED;
  }
  if (counter < cipher->counter) {
    cipher->replay_window |= 1ULL << behind;
    return DECRYPT_LATE;
  }
  uint32_t ahead = counter - cipher->counter;
  cipher->replay_window = (ahead < REPLAY_WINDOW ? cipher->replay_window << ahead : 0) | 1U;
  cipher->counter = counter;
  return DECRYPT_NEWEST;
}
