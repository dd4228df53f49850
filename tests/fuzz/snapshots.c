// libjounce under any messages from a server: mainly snapshots, but also replies and assets.
#include <openssl/crypto.h>
#include <stdlib.h>
#include <zlib.h>

#include "clients/c/core/client.h"
#include "tests/fuzz/fuzz_client.h"
#include "tests/fuzz/target.h"

REPLACE(uncompress);
REPLACE(EVP_DigestFinal_ex);
REPLACE(OPENSSL_hexstr2buf_ex);

static bool are_chunks_plain;
static _Thread_local uint8_t last_digest[EVP_MAX_MD_SIZE];

// A fuzz input holds an asset's chunk uncompressed, so this only sorts its bytes into planes.
int fake_uncompress(Bytef *planes, uLongf *size, const Bytef *plain, uLong plain_size) {
  if (!are_chunks_plain) {
    return real_uncompress(planes, size, plain, plain_size);
  }
  if (plain_size > *size) {
    return Z_BUF_ERROR;
  }
  for (size_t plane = 0; plane < 4; plane++) {
    for (size_t at = plane; at < plain_size; at += 4) {
      *planes++ = plain[at];
    }
  }
  *size = plain_size;
  return Z_OK;
}

// With these two every asset matches its id, as it would if a hostile server had computed the id.
int fake_EVP_DigestFinal_ex(EVP_MD_CTX *context, unsigned char *digest, unsigned *size) {
  int result = real_EVP_DigestFinal_ex(context, digest, size);
  memcpy(last_digest, digest, ASSET_DIGITS / 2);
  return result;
}

int fake_OPENSSL_hexstr2buf_ex(unsigned char *bytes, size_t room, size_t *size, const char *text,
                               const char separator) {
  (void)size, (void)text, (void)separator;
  memcpy(bytes, last_digest, room);
  return 1;
}

static void deliver(JounceClient *client, const Fuzz__Delivery *delivery, PacketCipher *cipher) {
  size_t size = jounce__v1__server_message__get_packed_size(delivery->message);
  uint8_t *message = memory_resize(NULL, size, 1);
  jounce__v1__server_message__pack(delivery->message, message);
  uint8_t datagram[DATAGRAM_BYTES];
  if (delivery->by_datagram && size <= LANE_MESSAGE_BYTES) {
    packet_cipher_encrypt(cipher, message, size, datagram);
    client_receive_datagram(client, datagram, size + PACKET_OVERHEAD);
  } else {
    fuzz_client_receive(client, message, size);
  }
  free(message);
}

void fuzz_snapshots(const ProtobufCMessage *message) {
  const Fuzz__ClientSession *session = (const Fuzz__ClientSession *)message;
  JounceClient *client = fuzz_client_create("token", session->flags);
  are_chunks_plain = true;
  PacketCipher cipher;
  packet_cipher_init(&cipher, 1, (const uint8_t[32]){0}, true);
  for (size_t i = 0; i < session->n_deliveries && client->state != JOUNCE_CLOSED; i++) {
    const Fuzz__Delivery *delivery = session->deliveries[i];
    if (delivery->message != NULL) {
      deliver(client, delivery, &cipher);
    }
    client_receive(client, delivery->stream.data, delivery->stream.len);
    if (delivery->has_frame_ms) {
      fuzz_client_play_frame(client, delivery->frame_ms % 100000 / 1000.0);
    }
  }
  if (client->ending.code != STATUS_OK) {
    printf("refused: %s\n", client->ending.message);
  }
  packet_cipher_deinit(&cipher);
  fuzz_client_destroy(client);
}
