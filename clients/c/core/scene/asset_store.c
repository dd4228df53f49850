#include "clients/c/core/scene/asset_store.h"

#include <openssl/crypto.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "clients/c/core/protocol_error.h"

// The largest terrain is about a third of this.
static const uint64_t max_asset_bytes = 1U << 30U;

void asset_store_set_stage(AssetStore *store, StoredAsset *asset, AssetStage stage) {
  store->counts[asset->stage]--;
  store->counts[asset->stage = stage]++;
}

static void remove_asset(AssetStore *store, StoredAsset **link) {
  StoredAsset *asset = *link;
  *link = asset->next;
  store->counts[asset->stage]--;
  EVP_MD_CTX_free(asset->digest);
  bytes_free(&asset->content);
  free(asset);
}

void asset_store_free(AssetStore *store) {
  while (store->first != NULL) {
    remove_asset(store, &store->first);
  }
}

StoredAsset *asset_store_find(const AssetStore *store, const char *id) {
  StoredAsset *asset = store->first;
  while (asset != NULL && strcmp(asset->id, id) != 0) {
    asset = asset->next;
  }
  return asset;
}

void asset_store_keep(AssetStore *store, StoredAsset *asset, double now) {
  if (asset->stage == ASSET_IDLE) {
    asset_store_set_stage(store, asset, ASSET_WANTED);
  }
  asset->used_at = now;
}

StoredAsset *asset_store_want(AssetStore *store, const char *id, double now) {
  if (strspn(id, "0123456789abcdef") != ASSET_DIGITS || id[ASSET_DIGITS] != '\0') {
    return NULL;
  }
  StoredAsset **link = &store->first;
  while (*link != NULL && strcmp((*link)->id, id) != 0) {
    link = &(*link)->next;
  }
  if (*link == NULL) {
    *link = memory_zeroed(1, sizeof **link);
    memcpy((*link)->id, id, ASSET_DIGITS);
    store->counts[ASSET_IDLE]++;
  }
  asset_store_keep(store, *link, now);
  return *link;
}

static bool is_under_way(const StoredAsset *asset) {
  return asset->stage == ASSET_REQUESTED || asset->stage == ASSET_RECEIVING;
}

void asset_store_evict(AssetStore *store, double before) {
  for (StoredAsset **link = &store->first; *link != NULL;) {
    if ((*link)->used_at < before && !is_under_way(*link)) {
      remove_asset(store, link);
    } else {
      link = &(*link)->next;
    }
  }
}

void asset_store_interrupt(AssetStore *store) {
  for (StoredAsset *asset = store->first; asset != NULL; asset = asset->next) {
    if (asset->stage != ASSET_COMPLETE) {
      asset_store_set_stage(store, asset, ASSET_IDLE);
    }
  }
}

bool asset_store_begin(AssetStore *store, StoredAsset *asset, const Pb(AssetInfo) * info,
                       bool from_start, Status *status) {
  if (asset->stage == ASSET_COMPLETE) {
    return true;
  }
  if (from_start || asset->content.size == 0) {
    asset->content.size = 0;
    asset->digest = asset->digest != NULL ? asset->digest : EVP_MD_CTX_new();
    EVP_DigestInit_ex(asset->digest, EVP_sha256(), NULL);
  }
  if (info->size <= asset->content.size || info->size > max_asset_bytes) {
    asset->content.size = 0;
    return protocol_error(status, "an asset has an impossible size");
  }
  asset->fetch = info->fetch;
  asset->size = info->size;
  asset_store_set_stage(store, asset, ASSET_RECEIVING);
  return true;
}

bool chunk_unpack(ProtobufCBinaryData data, size_t size, uint8_t *plain) {
  uint8_t planes[CHUNK_BYTES];
  uLongf found = sizeof planes;
  if (uncompress(planes, &found, data.data, (uLong)data.len) != Z_OK || found != size) {
    return false;
  }
  const uint8_t *next = planes;
  for (size_t plane = 0; plane < 4; plane++) {
    for (size_t at = plane; at < size; at += 4) {
      plain[at] = *next++;
    }
  }
  return true;
}

static bool matches_id(const StoredAsset *asset) {
  uint8_t found[EVP_MAX_MD_SIZE];
  uint8_t named[ASSET_DIGITS / 2];
  return EVP_DigestFinal_ex(asset->digest, found, NULL) == 1 &&
         OPENSSL_hexstr2buf_ex(named, sizeof named, NULL, asset->id, '\0') == 1 &&
         memcmp(found, named, sizeof named) == 0;
}

bool asset_store_add(AssetStore *store, const Pb(AssetChunk) * chunk, StoredAsset **finished,
                     Status *status) {
  StoredAsset *asset = store->first;
  while (asset != NULL && (asset->stage != ASSET_RECEIVING || asset->fetch != chunk->fetch)) {
    asset = asset->next;
  }
  if (asset == NULL) {
    return true;
  }
  size_t left = asset->size - asset->content.size;
  size_t size = left < CHUNK_BYTES ? left : CHUNK_BYTES;
  uint8_t plain[CHUNK_BYTES];
  if (chunk->index != asset->content.size / CHUNK_BYTES ||
      !chunk_unpack(chunk->data, size, plain)) {
    return protocol_error(status, "a chunk of an asset is out of turn, or does not unpack");
  }
  bytes_append(&asset->content, plain, size);
  EVP_DigestUpdate(asset->digest, plain, size);
  if (size < left) {
    return true;
  }
  if (!matches_id(asset)) {
    asset->content.size = 0;
    return protocol_error(status, "an asset does not match its hash");
  }
  asset_store_set_stage(store, asset, ASSET_COMPLETE);
  *finished = asset;
  return true;
}
