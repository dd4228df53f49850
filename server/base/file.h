// Reading the files that an operator names.
#ifndef JOUNCE_BASE_FILE_H
#define JOUNCE_BASE_FILE_H

#include "base/memory.h"
#include "base/status.h"

// Reads a file or a pipe of at most `limit` bytes into `content`, which must be empty.
bool file_read(const char *path, size_t limit, Bytes *content, Status *status);

// A path as a file in `folder` means it, ended by a NUL. The caller frees it.
Bytes file_path_from(const char *folder, const char *name);

#endif
