#include "server/sim/assets/asset.h"

#include <stdlib.h>
#include <string.h>

Asset *asset_create(void) { return asset_retain(memory_zeroed(1, sizeof(Asset))); }

Asset *asset_retain(Asset *asset) {
  atomic_fetch_add(&asset->users, 1);
  return asset;
}

void asset_release(Asset *asset) {
  if (asset != NULL && atomic_fetch_sub(&asset->users, 1) == 1) {
    for (size_t i = 0; i < ASSET_PARTS; i++) {
      bytes_free(&asset->parts[i]);
    }
    free(asset);
  }
}

size_t asset_size(const Asset *asset) {
  size_t size = 0;
  for (size_t i = 0; i < ASSET_PARTS; i++) {
    size += asset->parts[i].size;
  }
  return size;
}

void asset_read(const Asset *asset, size_t offset, size_t size, uint8_t *to) {
  for (const Bytes *part = asset->parts; size > 0; part++) {
    if (offset >= part->size) {
      offset -= part->size;
      continue;
    }
    size_t count = part->size - offset < size ? part->size - offset : size;
    to = mempcpy(to, part->data + offset, count);
    size -= count;
    offset = 0;
  }
}

EVP_MD_CTX *asset_begin_id(void) {
  EVP_MD_CTX *digest = EVP_MD_CTX_new();
  EVP_DigestInit_ex(digest, EVP_sha256(), NULL);
  return digest;
}

void asset_finish_id(Asset *asset, EVP_MD_CTX *digest) {
  unsigned char bytes[EVP_MAX_MD_SIZE];
  EVP_DigestFinal_ex(digest, bytes, NULL);
  for (size_t i = 0; i < ASSET_ID_DIGITS / 2; i++) {
    snprintf(asset->id + 2 * i, 3, "%02x", bytes[i]);
  }
}

void asset_compute_id(Asset *asset) {
  EVP_MD_CTX *digest = asset_begin_id();
  for (size_t i = 0; i < ASSET_PARTS; i++) {
    EVP_DigestUpdate(digest, asset->parts[i].data, asset->parts[i].size);
  }
  asset_finish_id(asset, digest);
  EVP_MD_CTX_free(digest);
}
