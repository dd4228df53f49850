// The bytes of a checkpoint: its opening, the entries of its one message, and its checksum.
#ifndef JOUNCE_API_CHECKPOINT_FILE_H
#define JOUNCE_API_CHECKPOINT_FILE_H

#include "base/memory.h"
#include "base/schema.h"
#include "base/status.h"
#include "jounce/v1/checkpoint.pb-c.h"

// The ends of lines show a file that has been copied as text.
#define CHECKPOINT_MAGIC "\x89JCKP\r\n\x1a"
#define CHECKPOINT_FORMAT 1U

typedef struct CheckpointOpening {
  char magic[sizeof CHECKPOINT_MAGIC - 1];
  uint32_t format;
} CheckpointOpening;

// The fields of a Checkpoint.
typedef enum CheckpointPart { CHECKPOINT_ENTRY = 1, CHECKPOINT_CACHE } CheckpointPart;

// A file that is being written. After a failure it takes the rest and drops it.
typedef struct Sink {
  int descriptor;
  Bytes *memory; // if it is set, it takes the bytes in place of the descriptor
  int error;
  uint32_t check;
  uint64_t size;
  Bytes waiting;
} Sink;

Sink sink_open(int descriptor);
// Adds an entry of one kind, by its content.
void sink_add(Sink *sink, Pb(Saved__KindCase) kind, const ProtobufCMessage *content);
void sink_add_packed(Sink *sink, Pb(Saved__KindCase) kind, const uint8_t *content, size_t size);
void sink_add_cache(Sink *sink, const Pb(SavedCache) * cache);
// A failure leaves its cause in errno.
bool sink_close(Sink *sink);

// Checks the opening and the checksum. A newer format is STATUS_UNSUPPORTED, and damage is
// STATUS_MALFORMED.
bool checkpoint_verify(const uint8_t *file, size_t size, Status *status);

// What is left of a file's message.
typedef struct Source {
  const uint8_t *next;
  const uint8_t *end;
} Source;

// It is empty if the file is too short to have one.
Source source_open(const uint8_t *file, size_t size);
// Gives the next field, which there must be, still packed.
bool source_take(Source *source, CheckpointPart *part, const uint8_t **content, size_t *size,
                 Status *status);

#endif
