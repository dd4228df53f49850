// Turns a file's bytes into text, through ICU.
#ifndef JOUNCE_SERVER_IMPORT_TEXT_H
#define JOUNCE_SERVER_IMPORT_TEXT_H

#include "common/base/memory.h"

// Returns UTF-8 with a NUL after it, which the caller frees. The input, of at most 1 GiB, is read
// as UTF-8 unless a byte-order mark says otherwise. Invalid sequences become U+FFFD.
Bytes text_decode(const uint8_t *data, size_t size);

#endif
