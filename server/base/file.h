// Reading and writing the files that an operator names.
#ifndef JOUNCE_BASE_FILE_H
#define JOUNCE_BASE_FILE_H

#include "base/memory.h"
#include "base/status.h"

// Reads a file or a pipe of at most `limit` bytes into `content`, which must be empty.
bool file_read(const char *path, size_t limit, Bytes *content, Status *status);

// Goes on after short writes. A failure leaves its cause in errno.
bool file_write_all(int descriptor, const void *data, size_t size);
// So that the names in it outlast a loss of power. A failure leaves its cause in errno.
bool file_sync_folder(const char *path);
// Whether `path` still leads to an open file. If not, errno says why.
bool file_is_at(int descriptor, const char *path);

// A path as a file in `folder` means it, ended by a NUL. The caller frees it.
Bytes file_path_from(const char *folder, const char *name);

#endif
