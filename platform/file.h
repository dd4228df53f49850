// Reading and writing the files that an operator names.
#ifndef JOUNCE_PLATFORM_FILE_H
#define JOUNCE_PLATFORM_FILE_H

#include "common/base/memory.h"
#include "common/base/status.h"

// Reads a file or a pipe of at most `limit` bytes into `content`, which must be empty.
bool file_read(const char *path, size_t limit, Bytes *content, Status *status);

// Retries after short writes. A failure leaves its cause in errno.
bool file_write_all(int descriptor, const void *data, size_t size);
// Syncs a folder, so that its entries survive a power loss. A failure leaves its cause in errno.
bool file_sync_folder(const char *path);
// Whether `path` still names the open file. If not, errno says why.
bool file_is_at(int descriptor, const char *path);

// Resolves `name` relative to `folder`. The result ends in a NUL, and the caller frees it.
Bytes file_resolve_path(const char *folder, const char *name);

#endif
