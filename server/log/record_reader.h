// Reads a recording or a segment of the log, record by record.
#ifndef JOUNCE_SERVER_LOG_RECORD_READER_H
#define JOUNCE_SERVER_LOG_RECORD_READER_H

#include "common/wire/arena.h"
#include "server/log/record.h"

typedef enum RecordFileKind { RECORD_FILE_RECORDING, RECORD_FILE_LOG } RecordFileKind;

typedef struct RecordReader {
  const char *path;
  RecordFileKind kind;
  uint8_t *start; // the memory-mapped file
  size_t size;
  const uint8_t *last; // the last record read, starting at its length prefix
  const uint8_t *next;
  const uint8_t *end; // of the intact records
  bool is_truncated;  // a recording lacks its `end`, or a segment has a torn tail
  Arena arena;
} RecordReader;

// Verifies the whole file, so that a damaged one is refused before any work is done. Close the
// reader after a failure too.
bool record_reader_open(RecordReader *reader, const char *path, RecordFileKind kind,
                        Status *status);
void record_reader_close(RecordReader *reader);

// Sets `*record`, which is valid until the next call, or NULL at the end of the file.
bool record_reader_next(RecordReader *reader, Pb(Record) * *record, Status *status);

// Fails with a message that the file is damaged, and how. Returns false.
bool record_reader_fail(const RecordReader *reader, const char *fault, Status *status);

#endif
