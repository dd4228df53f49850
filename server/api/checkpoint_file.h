// The checkpoint file format: a preamble, the entries of one Checkpoint message, and a CRC-32.
#ifndef JOUNCE_API_CHECKPOINT_FILE_H
#define JOUNCE_API_CHECKPOINT_FILE_H

#include "base/memory.h"
#include "base/schema.h"
#include "base/status.h"
#include "jounce/v1/checkpoint.pb-c.h"

// The line endings in the magic reveal a file that was copied in text mode.
#define CHECKPOINT_MAGIC "\x89JCKP\r\n\x1a"
#define CHECKPOINT_FORMAT 1U

typedef struct CheckpointOpening {
  char magic[sizeof CHECKPOINT_MAGIC - 1];
  uint32_t format;
} CheckpointOpening;

// The fields of a Checkpoint.
typedef enum CheckpointPart { CHECKPOINT_ENTRY = 1, CHECKPOINT_CACHE } CheckpointPart;

// A buffered writer. After a failure it discards all further output.
typedef struct Sink {
  int descriptor;
  Bytes *memory; // if not NULL, output goes here instead of to the descriptor
  int error;
  uint32_t check;
  uint64_t size;
  Bytes waiting;
} Sink;

Sink sink_open(int descriptor);
// Appends a Saved entry of the given kind, with `content` as its value.
void sink_add(Sink *writer, Pb(Saved__KindCase) kind, const ProtobufCMessage *content);
void sink_add_packed(Sink *writer, Pb(Saved__KindCase) kind, const uint8_t *content, size_t size);
void sink_add_cache(Sink *writer, const Pb(SavedCache) * cache);
// Writes the checksum and frees the buffer. On failure, errno has the cause.
bool sink_close(Sink *writer);

// Checks the preamble and the checksum. A newer format is STATUS_UNSUPPORTED, and damage is
// STATUS_MALFORMED.
bool checkpoint_verify(const uint8_t *file, size_t size, Status *status);

// The unread part of a file's Checkpoint message.
typedef struct Source {
  const uint8_t *next;
  const uint8_t *end;
} Source;

// The reader is empty if the file is too short to hold a message.
Source source_open(const uint8_t *file, size_t size);
// Reads the next field, still packed. The reader must not be empty.
bool source_take(Source *reader, CheckpointPart *part, const uint8_t **content, size_t *size,
                 Status *status);

#endif
