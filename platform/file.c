#include "platform/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

bool file_write_all(int descriptor, const void *data, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t written = write(descriptor, (const uint8_t *)data + done, size - done);
    if (written < 0 && errno != EINTR) {
      return false;
    }
    done += written > 0 ? (size_t)written : 0;
  }
  return true;
}

bool file_sync_folder(const char *path) {
  int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder < 0) {
    return false;
  }
  int error = fsync(folder) == 0 ? 0 : errno;
  close(folder);
  errno = error;
  return error == 0;
}

bool file_is_at(int descriptor, const char *path) {
  struct stat held;
  struct stat named;
  if (fstat(descriptor, &held) != 0 || stat(path, &named) != 0) {
    return false;
  }
  errno = ESTALE;
  return held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

Bytes file_resolve_path(const char *folder, const char *name) {
  Bytes path = {0};
  bytes_print(&path, "%s%s%s%c", name[0] == '/' ? "" : folder, name[0] == '/' ? "" : "/", name, 0);
  return path;
}
