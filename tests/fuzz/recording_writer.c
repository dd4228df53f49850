// Takes the place of server/log/recording_writer.c. It writes no file, and checks that each
// record could be read.
#include "server/log/recording_writer.h"

#include <stdlib.h>

#include "tests/fuzz/require.h"

bool recording_writer_start(RecordingWriter *writer, const char *folder, Status *status) {
  (void)writer, (void)folder, (void)status;
  return true;
}

void recording_writer_stop(RecordingWriter *writer) { (void)writer; }

RecordingFile *recording_writer_open(RecordingWriter *writer, RecordingName name,
                                     const ResumePoint *point) {
  (void)writer, (void)point;
  RecordingFile *file = memory_zeroed(1, sizeof *file);
  file->name = name;
  return file;
}

void recording_writer_write(RecordingWriter *writer, RecordingFile *file, RecordBuffer *buffer) {
  (void)writer, (void)file;
  const Bytes *records = &buffer->records;
  for (const uint8_t *at = records->data; at < records->data + records->size;) {
    size_t size = 0;
    const uint8_t *bytes = record_find(&at, records->data + records->size, &size);
    require(bytes != NULL);
    Pb(Record) *record = jounce__v1__record__unpack(NULL, size, bytes);
    require(record != NULL && record->kind_case != PB(RECORD__KIND__NOT_SET));
    jounce__v1__record__free_unpacked(record, NULL);
  }
  record_buffer_free(buffer);
}

void recording_writer_sync(RecordingWriter *writer, RecordingFile *file) {
  (void)writer, (void)file;
}

void recording_writer_close(RecordingWriter *writer, RecordingFile *file) {
  (void)writer;
  free(file);
}

void recording_file_fail(RecordingFile *file, const char *why) {
  (void)why;
  file->state = RECORDING_FAILED;
}
