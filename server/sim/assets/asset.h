// Content that clients can fetch, named by its SHA-256 in hexadecimal. An asset is reference
// counted and does not change once it is shared, so any thread may hold it.
#ifndef JOUNCE_SERVER_SIM_ASSETS_ASSET_H
#define JOUNCE_SERVER_SIM_ASSETS_ASSET_H

#include <openssl/evp.h>
#include <stdatomic.h>

#include "common/base/memory.h"

#define ASSET_ID_DIGITS 64
#define ASSET_PARTS 4

typedef struct Asset {
  atomic_uint users;
  char id[ASSET_ID_DIGITS + 1];
  Bytes parts[ASSET_PARTS]; // The content is these parts, concatenated.
} Asset;

// Returns an empty asset with one reference.
Asset *asset_create(void);
Asset *asset_retain(Asset *asset);
// Accepts NULL.
void asset_release(Asset *asset);

size_t asset_size(const Asset *asset);
void asset_read(const Asset *asset, size_t offset, size_t size, uint8_t *to);

// Sets the id from the content.
void asset_compute_id(Asset *asset);
// These two compute an id in slices. The caller feeds the digest, and frees it with
// EVP_MD_CTX_free.
EVP_MD_CTX *asset_begin_id(void);
void asset_finish_id(Asset *asset, EVP_MD_CTX *digest);

#endif
