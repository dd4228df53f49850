// Heap allocation and a growable byte array. Callers must already have bounded each size by a
// limit, since running out of memory ends the process.
#ifndef JOUNCE_COMMON_BASE_MEMORY_H
#define JOUNCE_COMMON_BASE_MEMORY_H

#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

void *memory_zeroed(size_t count, size_t size) __attribute__((malloc, returns_nonnull));
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));

// A growable byte array. A zeroed one is empty.
typedef struct Bytes {
  uint8_t *data;
  size_t size;
  size_t capacity;
} Bytes;

// Adds `size` unset bytes at the end, and returns where they start.
uint8_t *bytes_extend(Bytes *bytes, size_t size) __attribute__((returns_nonnull));
void *bytes_extend_zeroed(Bytes *bytes, size_t size) __attribute__((returns_nonnull));
void bytes_append(Bytes *bytes, const void *data, size_t size);
// Appends a protobuf varint.
void bytes_append_varint(Bytes *bytes, uint64_t value);
void bytes_print(Bytes *bytes, const char *format, ...) __attribute__((format(printf, 2, 3)));
void bytes_free(Bytes *bytes);

#endif
