// An asset that prediction needs from the server, and a reader for its bytes.
#ifndef JOUNCE_CLIENTS_C_CORE_PREDICT_WORLD_NEEDED_ASSET_H
#define JOUNCE_CLIENTS_C_CORE_PREDICT_WORLD_NEEDED_ASSET_H

#include <string.h>

#include "clients/c/core/predict/predictor_need.h"
#include "common/base/status.h"
#include "common/wire/schema.h"

typedef enum NeededAssetState {
  NEEDED_ASSET_UNREQUESTED,
  NEEDED_ASSET_REQUESTED,
  NEEDED_ASSET_LOADED,
  NEEDED_ASSET_INVALID, // its content is unusable, and another request would bring the same
} NeededAssetState;

typedef struct NeededAsset {
  char id[PREDICTOR_ID_DIGITS + 1];
  NeededAssetState state;
} NeededAsset;

static inline bool needed_asset_init(NeededAsset *asset, const char *id, const char *field,
                                     Status *status) {
  *asset = (NeededAsset){0};
  if (id == NULL || strlen(id) != PREDICTOR_ID_DIGITS) {
    return status_fail(status, STATUS_MALFORMED, field, "it is not the id of an asset");
  }
  memcpy(asset->id, id, sizeof asset->id);
  return true;
}

static inline bool needed_asset_has_id(const NeededAsset *asset, const char *id) {
  return strcmp(asset->id, id) == 0;
}

static inline bool needed_asset_is_pending(const NeededAsset *asset, const char *id) {
  return asset->state <= NEEDED_ASSET_REQUESTED && needed_asset_has_id(asset, id);
}

// Records whether the content that arrived was usable, and returns `is_valid`.
static inline bool needed_asset_finish(NeededAsset *asset, bool is_valid) {
  asset->state = is_valid ? NEEDED_ASSET_LOADED : NEEDED_ASSET_INVALID;
  return is_valid;
}

// The unread bytes of an asset, at any alignment.
typedef struct ContentReader {
  const uint8_t *data;
  size_t size;
} ContentReader;

// Copies and consumes `size` bytes from the front. Fails if fewer remain.
static inline bool content_take(ContentReader *content, void *to, size_t size, Status *status) {
  if (content->size < size) {
    return status_fail(status, STATUS_MALFORMED, "", "it is cut short");
  }
  memcpy(to, content->data, size);
  *content = (ContentReader){content->data + size, content->size - size};
  return true;
}

static inline bool content_check_rest(ContentReader content, uint64_t size, Status *status) {
  return content.size == size ||
         status_fail(status, STATUS_MALFORMED, "", "%zu bytes follow a header that promises %llu",
                     content.size, (unsigned long long)size);
}

#endif
