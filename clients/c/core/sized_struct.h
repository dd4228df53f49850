// Copies the structs of jounce.h to and from a caller that was built against another release, and
// whose structs may be shorter or longer.
#ifndef JOUNCE_CLIENTS_C_CORE_SIZED_STRUCT_H
#define JOUNCE_CLIENTS_C_CORE_SIZED_STRUCT_H

#include <stdint.h>
#include <string.h>

#include "common/base/status.h"

// Members that the caller's struct lacks become zero. Members that this release lacks must be zero.
// `given` may be NULL.
static inline bool sized_read(void *known, size_t known_size, const void *given, uint32_t size,
                              Status *status) {
  memset(known, 0, known_size);
  if (given == NULL) {
    return true;
  }
  if (size == 0 || size % 4 != 0) {
    return status_fail(status, STATUS_INVALID, "size", "%u is not that of a struct", size);
  }
  for (size_t at = known_size; at < size; at += 4) {
    if (memcmp((const uint8_t *)given + at, &(uint32_t){0}, 4) != 0) {
      return status_fail(status, STATUS_UNSUPPORTED, "",
                         "a field is set that libjounce " JOUNCE_VERSION " does not know");
    }
  }
  memcpy(known, given, size < known_size ? size : known_size);
  return true;
}

// Writes an item of the caller's array, which may be NULL.
static inline void sized_write(void *items, uint32_t index, uint32_t size, const void *known,
                               size_t known_size) {
  if (items != NULL) {
    uint8_t *item = (uint8_t *)items + (size_t)index * size;
    size_t common = size < known_size ? size : known_size;
    memcpy(item, known, common);
    memset(item + common, 0, size - common);
  }
}

#endif
