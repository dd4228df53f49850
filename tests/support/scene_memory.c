#include "tests/support/scene_memory.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct SceneAllocation {
  struct SceneAllocation *previous;
  max_align_t data[];
} SceneAllocation;

static SceneAllocation *latest;

void *scene_allocate(size_t count, size_t size) {
  SceneAllocation *allocation = calloc(1, sizeof *allocation + count * size);
  if (allocation == NULL) {
    abort();
  }
  allocation->previous = latest;
  latest = allocation;
  return allocation->data;
}

char *scene_format_list(const char *format, va_list arguments) {
  char *text = NULL;
  int length = vasprintf(&text, format, arguments);
  if (length < 0) {
    abort();
  }
  char *kept = SCENE_NEW(char, length + 1);
  snprintf(kept, (size_t)length + 1, "%s", text);
  free(text);
  return kept;
}

char *scene_format(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = scene_format_list(format, arguments);
  va_end(arguments);
  return text;
}

void scene_free_all(void) {
  while (latest != NULL) {
    SceneAllocation *previous = latest->previous;
    free(latest);
    latest = previous;
  }
}
