#include "tests/embedded/tokens.h"

#include <openssl/hmac.h>
#include <openssl/sha.h>

static const char key[] = TEST_TOKEN_KEY;

static void append_base64url(Bytes *text, const uint8_t *data, size_t size) {
  size_t start = text->size;
  EVP_EncodeBlock(bytes_extend(text, size * 4 / 3 + 5), data, (int)size);
  text->size = start + (size * 4 + 2) / 3;
  for (uint8_t *digit = text->data + start; digit < text->data + text->size; digit++) {
    *digit = *digit == '+' ? '-' : *digit == '/' ? '_' : *digit;
  }
}

Bytes test_token_sign(ProtobufCBinaryData header, ProtobufCBinaryData claims) {
  Bytes token = {0};
  uint8_t signature[SHA256_DIGEST_LENGTH];
  append_base64url(&token, header.data, header.len);
  bytes_append(&token, ".", 1);
  append_base64url(&token, claims.data, claims.len);
  HMAC(EVP_sha256(), key, sizeof key - 1, token.data, token.size, signature, NULL);
  bytes_append(&token, ".", 1);
  append_base64url(&token, signature, sizeof signature);
  bytes_append(&token, "", 1);
  return token;
}
