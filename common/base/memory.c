#include "common/base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *check_allocation(void *block) {
  if (block == NULL) {
    fputs("jounce: out of memory\n", stderr); // libjounce has no log
    abort();
  }
  return block;
}

void *memory_zeroed(size_t count, size_t size) {
  return check_allocation(calloc(count ? count : 1, size));
}

void *memory_resize(void *block, size_t count, size_t size) {
  size_t total = 0;
  return check_allocation(
      __builtin_mul_overflow(count, size, &total) ? NULL : realloc(block, total ? total : 1));
}

uint8_t *bytes_extend(Bytes *bytes, size_t size) {
  size_t needed = bytes->size + size;
  if (bytes->data == NULL || needed > bytes->capacity) {
    bytes->capacity = needed + needed / 2;
    bytes->data = memory_resize(bytes->data, bytes->capacity, 1);
  }
  bytes->size = needed;
  return bytes->data + needed - size;
}

void *bytes_extend_zeroed(Bytes *bytes, size_t size) {
  return memset(bytes_extend(bytes, size), 0, size);
}

void bytes_append(Bytes *bytes, const void *data, size_t size) {
  if (size > 0) {
    memcpy(bytes_extend(bytes, size), data, size);
  }
}

void bytes_append_varint(Bytes *bytes, uint64_t value) {
  for (; value >= 0x80; value >>= 7U) {
    *bytes_extend(bytes, 1) = (uint8_t)(value | 0x80U);
  }
  *bytes_extend(bytes, 1) = (uint8_t)value;
}

void bytes_print(Bytes *bytes, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  // The text is formatted apart, since an argument may point into `bytes`.
  char *text = check_allocation(length < 0 ? NULL : malloc((size_t)length + 1));
  va_start(arguments, format);
  vsnprintf(text, (size_t)length + 1, format, arguments);
  va_end(arguments);
  bytes_append(bytes, text, (size_t)length);
  free(text);
}

void bytes_free(Bytes *bytes) {
  free(bytes->data);
  *bytes = (Bytes){0};
}
