// Writing records to a file, for the threads that write the log and the recordings.
#ifndef JOUNCE_SERVER_LOG_RECORD_FILE_H
#define JOUNCE_SERVER_LOG_RECORD_FILE_H

#include "server/log/asset_uses.h"
#include "server/log/record.h"

// Records waiting to be written. Their assets are referenced and not copied, so they cost the
// simulation thread nothing. A zeroed RecordBuffer is empty.
typedef struct RecordBuffer {
  Bytes records;
  Bytes assets;
} RecordBuffer;

static inline bool record_buffer_is_empty(const RecordBuffer *buffer) {
  return buffer->records.size == 0 && buffer->assets.size == 0;
}

// Adds the assets in `uses` that are not yet in `written`, the set that the file has. Returns their
// size in bytes.
size_t record_buffer_add_assets(RecordBuffer *buffer, const Bytes *uses, AssetSet *written);
// Keeps the buffer's memory.
void record_buffer_clear(RecordBuffer *buffer);
void record_buffer_free(RecordBuffer *buffer);

typedef struct RecordFile {
  int descriptor;    // -1 for none
  uint32_t checksum; // of the last record
  uint64_t size;
} RecordFile;

// On failure, errno has the cause, and any part of the bytes may be in the file.
bool record_file_write_preamble(RecordFile *file, const char *magic);
bool record_file_write(RecordFile *file, RecordBuffer *buffer);

#endif
