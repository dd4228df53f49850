// The thread that writes recordings, so that neither a tick nor the write-ahead log waits for their
// disk. One other thread calls these, and none of them waits but recording_writer_stop.
#ifndef JOUNCE_API_RECORDING_WRITER_H
#define JOUNCE_API_RECORDING_WRITER_H

#include "api/record_file.h"
#include "api/recording_name.h"
#include "base/queue.h"

typedef struct RecordingWriter {
  const char *folder;
  Mailbox tasks;
  atomic_size_t waiting_bytes; // without assets, which are not copied
  _Atomic uint64_t done_ns;    // when it last finished a task
  pthread_t thread;
} RecordingWriter;

// Nothing more is written to a file that is not sound, and the log has said why.
typedef enum RecordingFate { RECORDING_SOUND, RECORDING_FAILED, RECORDING_UNRESUMED } RecordingFate;

typedef struct RecordingFile {
  RecordingName name;
  _Atomic RecordingFate fate;
  RecordFile file; // the writer's
} RecordingFile;

// Where a file goes on after a restart.
typedef struct ResumePoint {
  const Host *host;   // its header must be this one's. Only the host's settings are read
  uint64_t sequence;  // of the record that it must have. Those behind it are written again
  uint64_t last_tick; // a file that has later ones is from another history, and is left alone
  bool may_cut;       // so is one with any record behind that one, unless this is set
} ResumePoint;

// Refuses a folder that it cannot make files in.
bool recording_writer_start(RecordingWriter *writer, const char *folder, Status *status);
// Finishes what it has been given. Every file must have been closed.
void recording_writer_stop(RecordingWriter *writer);

// With no `point` the file is a new one.
RecordingFile *recording_writer_open(RecordingWriter *writer, RecordingName name,
                                     const ResumePoint *point);
// Takes the records, and leaves `buffer` empty.
void recording_writer_write(RecordingWriter *writer, RecordingFile *file, RecordBuffer *buffer);
void recording_writer_sync(RecordingWriter *writer, RecordingFile *file);
// Syncs it too, and frees it.
void recording_writer_close(RecordingWriter *writer, RecordingFile *file);
// From either thread.
void recording_file_fail(RecordingFile *file, const char *why);

#endif
