// The checkpoint file format: a preamble, the entries of one Checkpoint message, and a CRC-32.
#ifndef JOUNCE_SERVER_CHECKPOINT_CHECKPOINT_FILE_H
#define JOUNCE_SERVER_CHECKPOINT_CHECKPOINT_FILE_H

#include "common/base/memory.h"
#include "common/base/status.h"
#include "common/wire/schema.h"
#include "jounce/v1/checkpoint.pb-c.h"

// The line endings in the magic reveal a file that was copied in text mode.
#define CHECKPOINT_MAGIC "\x89JCKP\r\n\x1a"
#define CHECKPOINT_FORMAT 1U

typedef struct CheckpointPreamble {
  char magic[sizeof CHECKPOINT_MAGIC - 1];
  uint32_t format;
} CheckpointPreamble;

// The fields of a Checkpoint.
typedef enum CheckpointPart { CHECKPOINT_ENTRY = 1, CHECKPOINT_CACHE } CheckpointPart;

// A buffered writer. After a failure it discards all further output.
typedef struct CheckpointWriter {
  int descriptor;
  Bytes *memory; // if not NULL, output goes here instead of to the descriptor
  int error;
  uint32_t checksum;
  uint64_t size;
  Bytes buffer;
} CheckpointWriter;

CheckpointWriter checkpoint_writer_open(int descriptor);
// Appends a Saved entry of the given kind, with `content` as its value.
void checkpoint_writer_add(CheckpointWriter *writer, Pb(Saved__KindCase) kind,
                           const ProtobufCMessage *content);
void checkpoint_writer_add_packed(CheckpointWriter *writer, Pb(Saved__KindCase) kind,
                                  const uint8_t *content, size_t size);
void checkpoint_writer_add_cache(CheckpointWriter *writer, const Pb(SavedCache) * cache);
// Writes the checksum and frees the buffer. On failure, errno has the cause.
bool checkpoint_writer_close(CheckpointWriter *writer);

// Checks the preamble and the checksum. A newer format is STATUS_UNSUPPORTED, and damage is
// STATUS_MALFORMED.
bool checkpoint_verify(const uint8_t *file, size_t size, Status *status);

// The unread part of a file's Checkpoint message.
typedef struct CheckpointReader {
  const uint8_t *next;
  const uint8_t *end;
} CheckpointReader;

// The reader is empty if the file is too short to hold a message.
CheckpointReader checkpoint_reader_open(const uint8_t *file, size_t size);
// Reads the next field, still packed. The reader must not be empty.
bool checkpoint_reader_next(CheckpointReader *reader, CheckpointPart *part, const uint8_t **content,
                            size_t *size, Status *status);

#endif
