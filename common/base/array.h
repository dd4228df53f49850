// A growable array whose type names its element, so that it is used without casts or sizes.
//
//     ARRAY(Vec3) points = {0};
//     array_push(&points, v3(1, 2, 3));
//     Vec3 last = points.items[points.count - 1];
//     array_free(&points);
//
// A zeroed array is empty. Lowering `count` drops items and keeps the memory, so an array that is
// emptied and refilled soon stops allocating. Growing an array may move its items. As in memory.h,
// running out of memory ends the process.
//
// Each ARRAY(...) is a type of its own, so use a typedef for one that functions pass around. The
// macros evaluate `array` and `n` more than once.
#ifndef JOUNCE_COMMON_BASE_ARRAY_H
#define JOUNCE_COMMON_BASE_ARRAY_H

#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"

// A type takes no parentheses, and an item may be a pointer.
// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-sizeof-expression)
#define ARRAY(Item)                                                                                \
  struct {                                                                                         \
    Item *items;                                                                                   \
    size_t count;                                                                                  \
    size_t capacity;                                                                               \
  }

// Makes room for `n` more items. Afterwards `items` is never NULL.
#define array_reserve(array, n)                                                                    \
  ((void)((array)->items = array_grow((array)->items, &(array)->capacity, (array)->count + (n),    \
                                      sizeof *(array)->items)))

// Appends one item. Its expression is evaluated once, after the array has grown and before `count`
// changes.
#define array_push(array, ...)                                                                     \
  (array_reserve(array, 1), (array)->items[(array)->count] = (__VA_ARGS__), (void)(array)->count++)

// Sets the count, and returns the items. Any new ones are unset. `n` must not depend on the count.
#define array_resize(array, n)                                                                     \
  ((array)->count = 0, array_reserve(array, n), (array)->count = (n), (array)->items)

// Removes the first `n` items, and keeps the order of the others. `n` must be at most the count.
#define array_remove_first(array, n)                                                               \
  array_shift((array)->items, &(array)->count, n, sizeof *(array)->items)

// Leaves the array empty, and ready for use.
#define array_free(array)                                                                          \
  (free((array)->items), (array)->items = NULL, (void)((array)->count = (array)->capacity = 0))
// NOLINTEND(bugprone-macro-parentheses, bugprone-sizeof-expression)

// These two serve the macros above.
static inline void *array_grow(void *items, size_t *capacity, size_t needed, size_t item_size) {
  if (items != NULL && needed <= *capacity) {
    return items;
  }
  *capacity = needed + needed / 2;
  return memory_resize(items, *capacity, item_size);
}

static inline void array_shift(void *items, size_t *count, size_t removed, size_t item_size) {
  if (removed > 0) {
    *count -= removed;
    memmove(items, (uint8_t *)items + removed * item_size, *count * item_size);
  }
}

#endif
