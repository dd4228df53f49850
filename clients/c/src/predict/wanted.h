// An asset that prediction needs from the server, and a reader for its bytes.
#ifndef JOUNCE_PREDICT_WANTED_H
#define JOUNCE_PREDICT_WANTED_H

#include <string.h>

#include "base/status.h"
#include "predict/predictor.h"

typedef enum WantedState {
  WANTED_UNASKED,
  WANTED_ASKED,
  WANTED_HELD,
  WANTED_REFUSED, // its content is unusable, and another request would bring the same
} WantedState;

typedef struct Wanted {
  char id[PREDICTOR_ID_DIGITS + 1];
  WantedState state;
} Wanted;

static inline bool wanted_init(Wanted *asset, const char *id, const char *field, Status *status) {
  *asset = (Wanted){0};
  if (id == NULL || strlen(id) != PREDICTOR_ID_DIGITS) {
    return status_fail(status, STATUS_MALFORMED, field, "it is not the id of an asset");
  }
  memcpy(asset->id, id, sizeof asset->id);
  return true;
}

static inline bool wanted_is(const Wanted *asset, const char *id) {
  return strcmp(asset->id, id) == 0;
}

static inline bool wanted_awaits(const Wanted *asset, const char *id) {
  return asset->state <= WANTED_ASKED && wanted_is(asset, id);
}

// Records whether the content that arrived was usable, and returns `is_valid`.
static inline bool wanted_settle(Wanted *asset, bool is_valid) {
  asset->state = is_valid ? WANTED_HELD : WANTED_REFUSED;
  return is_valid;
}

// The unread bytes of an asset, at any alignment.
typedef struct Content {
  const uint8_t *data;
  size_t size;
} Content;

// Copies and consumes `size` bytes from the front. Fails if fewer remain.
static inline bool content_take(Content *content, void *to, size_t size, Status *status) {
  if (content->size < size) {
    return status_fail(status, STATUS_MALFORMED, "", "it is cut short");
  }
  memcpy(to, content->data, size);
  *content = (Content){content->data + size, content->size - size};
  return true;
}

static inline bool content_check_rest(Content content, uint64_t size, Status *status) {
  return content.size == size ||
         status_fail(status, STATUS_MALFORMED, "", "%zu bytes follow a header that promises %llu",
                     content.size, (unsigned long long)size);
}

#endif
