// Memory and text that last until the test ends.
#ifndef JOUNCE_TESTS_SUPPORT_SCENE_MEMORY_H
#define JOUNCE_TESTS_SUPPORT_SCENE_MEMORY_H

#include <stdarg.h>
#include <stddef.h>

// As COUNT_OF, but an int, which suits a test's loops and formulas.
#define LENGTH(array) ((int)(sizeof(array) / sizeof(array)[0]))

// A zeroed array.
#define SCENE_NEW(type, count) ((type *)scene_allocate((size_t)(count), sizeof(type)))
void *scene_allocate(size_t count, size_t size) __attribute__((malloc, returns_nonnull));

char *scene_format(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *scene_format_list(const char *format, va_list arguments);

void scene_free_all(void);

#endif
