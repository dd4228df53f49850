#include "base/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool file_read(const char *path, size_t limit, Bytes *content, Status *status) {
  FILE *file = fopen(path, "rb");
  if (file == NULL) {
    return status_fail(status, STATUS_NOT_FOUND, "", "cannot open %s: %s", path, strerror(errno));
  }
  const size_t chunk = 1U << 16U;
  while (content->size <= limit && !feof(file) && !ferror(file)) {
    size_t got = fread(bytes_extend(content, chunk), 1, chunk, file);
    content->size -= chunk - got;
  }
  bool ok = true;
  if (ferror(file)) {
    ok = status_fail(status, STATUS_INVALID, "", "cannot read %s: %s", path, strerror(errno));
  } else if (content->size > limit) {
    ok =
        status_fail(status, STATUS_TOO_LARGE, "", "%s is over the limit of %zu bytes", path, limit);
  }
  fclose(file);
  if (!ok) {
    bytes_free(content);
  }
  return ok;
}

Bytes file_path_from(const char *folder, const char *name) {
  Bytes path = {0};
  bytes_print(&path, "%s%s%s%c", name[0] == '/' ? "" : folder, name[0] == '/' ? "" : "/", name, 0);
  return path;
}
