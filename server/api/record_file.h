// Writing records to a file, for the threads that write the log and the recordings.
#ifndef JOUNCE_API_RECORD_FILE_H
#define JOUNCE_API_RECORD_FILE_H

#include "api/asset_uses.h"
#include "api/record.h"

// Records on their way to a file. The assets among them are held and not copied, so they cost the
// simulation thread nothing. Zeros are an empty one.
typedef struct RecordBuffer {
  Bytes records;
  Bytes assets;
} RecordBuffer;

static inline bool record_buffer_is_empty(const RecordBuffer *buffer) {
  return buffer->records.size == 0 && buffer->assets.size == 0;
}

// Adds those of `uses` that the file does not have yet, which `written` lists. Returns their size.
size_t record_buffer_add_assets(RecordBuffer *buffer, const Bytes *uses, AssetSet *written);
// Keeps its memory.
void record_buffer_clear(RecordBuffer *buffer);
void record_buffer_free(RecordBuffer *buffer);

typedef struct RecordFile {
  int descriptor; // -1 for none
  uint32_t check; // of the last record
  uint64_t size;
} RecordFile;

// Each leaves the cause of a failure in errno, and then any part of its bytes may be in the file.
bool record_file_write_opening(RecordFile *file, const char *magic);
bool record_file_write(RecordFile *file, RecordBuffer *buffer);

#endif
