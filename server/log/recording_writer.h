// The thread that writes recordings, so that neither a tick nor the write-ahead log waits for their
// disk. One other thread calls these functions, of which only recording_writer_stop blocks.
#ifndef JOUNCE_SERVER_LOG_RECORDING_WRITER_H
#define JOUNCE_SERVER_LOG_RECORDING_WRITER_H

#include "platform/mailbox.h"
#include "server/log/record_file.h"
#include "server/log/record_header.h"
#include "server/log/recording_name.h"

typedef struct RecordingWriter {
  const char *folder;
  Mailbox tasks;
  atomic_size_t waiting_bytes; // without assets, which are not copied
  _Atomic uint64_t done_ns;    // when the thread last finished a task
  pthread_t thread;
} RecordingWriter;

// Nothing more is written to a file that has left RECORDING_OK. The reason has been logged.
typedef enum RecordingFileState {
  RECORDING_OK,
  RECORDING_FAILED,
  RECORDING_NOT_RESUMED
} RecordingFileState;

typedef struct RecordingFile {
  RecordingName name;
  _Atomic RecordingFileState state;
  RecordFile file; // belongs to the writer thread
} RecordingFile;

// Where a file is resumed after a restart.
typedef struct ResumePoint {
  ResultSettings settings; // the file's header must match these
  uint64_t sequence;       // the file must have this record; later ones are written again
  uint64_t last_tick;      // a file with later ticks is from another history, and is left alone
  bool may_truncate;       // unless set, a file with records after `sequence` is left alone too
} ResumePoint;

// Refuses a folder in which files cannot be created.
bool recording_writer_start(RecordingWriter *writer, const char *folder, Status *status);
// Finishes all queued tasks. Every file must have been closed.
void recording_writer_stop(RecordingWriter *writer);

// Creates a new file if `point` is NULL, and otherwise resumes an existing one.
RecordingFile *recording_writer_open(RecordingWriter *writer, RecordingName name,
                                     const ResumePoint *point);
// Takes the records, and leaves `buffer` empty.
void recording_writer_write(RecordingWriter *writer, RecordingFile *file, RecordBuffer *buffer);
void recording_writer_sync(RecordingWriter *writer, RecordingFile *file);
// Also syncs the file, and frees `file`.
void recording_writer_close(RecordingWriter *writer, RecordingFile *file);
// May be called from either thread.
void recording_file_fail(RecordingFile *file, const char *why);

#endif
