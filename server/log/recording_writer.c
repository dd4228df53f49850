#include "server/log/recording_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "platform/clock.h"
#include "platform/file.h"
#include "platform/log.h"

typedef enum RecordingTaskKind {
  TASK_CREATE,
  TASK_RESUME,
  TASK_WRITE,
  TASK_SYNC,
  TASK_CLOSE,
  TASK_STOP,
} RecordingTaskKind;

typedef struct RecordingTask {
  QueueLink link;
  RecordingTaskKind kind;
  RecordingFile *file;
  RecordBuffer buffer;
  ResumePoint point;
} RecordingTask;

static bool is_ok(const RecordingFile *file) { return atomic_load(&file->state) == RECORDING_OK; }

void recording_file_fail(RecordingFile *file, const char *why) {
  RecordingFileState expected = RECORDING_OK;
  if (atomic_compare_exchange_strong(&file->state, &expected, RECORDING_FAILED)) {
    log_error("recording %s has stopped, and its world goes on: %s", file->name.text, why);
  }
}

// ---- On the writer's thread

static bool create_file(const RecordingWriter *writer, RecordFile *file, const char *path) {
  file->descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0640);
  return file->descriptor >= 0 && record_file_write_preamble(file, RECORDING_MAGIC) &&
         file_sync_folder(writer->folder);
}

// Sets `file` to the size and the checksum that it has at the resume point.
static bool find_resume_point(RecordReader *reader, ResumePoint point, RecordFile *file,
                              Status *status) {
  const Pb(Record) *first = NULL;
  if (!record_header_read(reader, &first, status)) {
    return false;
  }
  const char *difference =
      first != NULL ? record_header_compare(point.settings, first->header) : NULL;
  if (difference != NULL) {
    return status_fail(status, STATUS_WRONG_STATE, "", "the %s differs", difference);
  }
  if (first != NULL && first->header->n_functions != point.settings.functions->count) {
    return status_fail(status, STATUS_WRONG_STATE, "", "there are more field functions now");
  }
  for (Pb(Record) *record = NULL;;) {
    if (!record_reader_next(reader, &record, status)) {
      return false;
    }
    if (record == NULL) {
      return file->size > 0 || status_fail(status, STATUS_NOT_FOUND, "", "its end has been lost");
    }
    if (record->tick > point.last_tick ||
        (record->sequence > point.sequence && !point.may_truncate)) {
      return status_fail(status, STATUS_WRONG_STATE, "", "its world has gone back in time");
    }
    if (record->has_sequence && record->sequence == point.sequence) {
      file->size = (uint64_t)(reader->next - reader->start);
      file->checksum = record->check;
    }
  }
}

static bool resume_file(RecordingFile *recording, const char *path, ResumePoint point) {
  RecordFile *file = &recording->file;
  RecordReader reader;
  Status status;
  bool is_found = record_reader_open(&reader, path, RECORD_FILE_RECORDING, &status) &&
                  find_resume_point(&reader, point, file, &status);
  record_reader_close(&reader);
  if (!is_found) {
    log_warning("recording %s cannot go on: %s", recording->name.text, status.message);
    atomic_store(&recording->state, RECORDING_NOT_RESUMED);
    return true;
  }
  file->descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
  return file->descriptor >= 0 && ftruncate(file->descriptor, (off_t)file->size) == 0;
}

// On failure, errno has the cause.
static bool do_task(const RecordingWriter *writer, RecordingTask *task) {
  RecordFile *file = &task->file->file;
  if (task->kind == TASK_WRITE) {
    return record_file_write(file, &task->buffer);
  }
  if (task->kind == TASK_SYNC || task->kind == TASK_CLOSE) {
    return fdatasync(file->descriptor) == 0;
  }
  Bytes path = file_resolve_path(writer->folder, task->file->name.text);
  bool ok = task->kind == TASK_CREATE ? create_file(writer, file, (char *)path.data)
                                      : resume_file(task->file, (char *)path.data, task->point);
  bytes_free(&path);
  return ok;
}

static void close_file(RecordingFile *file) {
  if (file->file.descriptor >= 0) {
    close(file->file.descriptor);
  }
  if (is_ok(file)) {
    log_info("recording %s is complete", file->name.text);
  }
  free(file);
}

static void *writer_main(void *user) {
  RecordingWriter *writer = user;
  for (bool should_stop = false; !should_stop;) {
    Queue tasks = mailbox_take(&writer->tasks, INT64_MAX);
    for (RecordingTask *task = NULL; (task = queue_pop(&tasks)) != NULL;) {
      should_stop = task->kind == TASK_STOP;
      if (!should_stop && is_ok(task->file) && !do_task(writer, task)) {
        recording_file_fail(task->file, strerror(errno));
      }
      if (task->kind == TASK_CLOSE) {
        close_file(task->file);
      }
      atomic_fetch_sub(&writer->waiting_bytes, task->buffer.records.size);
      atomic_store(&writer->done_ns, clock_now_ns());
      record_buffer_free(&task->buffer);
      free(task);
    }
  }
  return NULL;
}

// ---- On the caller's thread

static void post(RecordingWriter *writer, RecordingTask task) {
  RecordingTask *copy = memory_zeroed(1, sizeof *copy);
  *copy = task;
  mailbox_post(&writer->tasks, &copy->link);
}

bool recording_writer_start(RecordingWriter *writer, const char *folder, Status *status) {
  Bytes inside = file_resolve_path(folder, ".");
  int error = access((char *)inside.data, W_OK | X_OK) == 0 ? 0 : errno;
  bytes_free(&inside);
  if (error != 0) {
    return status_fail(status, STATUS_INVALID, "", "--record-dir: cannot make files in %s: %s",
                       folder, strerror(error));
  }
  *writer = (RecordingWriter){.folder = folder};
  mailbox_init(&writer->tasks);
  error = pthread_create(&writer->thread, NULL, writer_main, writer);
  return error == 0 ||
         status_fail(status, STATUS_UNAVAILABLE, "", "cannot start a thread: %s", strerror(error));
}

void recording_writer_stop(RecordingWriter *writer) {
  post(writer, (RecordingTask){.kind = TASK_STOP});
  pthread_join(writer->thread, NULL);
  mailbox_deinit(&writer->tasks);
}

RecordingFile *recording_writer_open(RecordingWriter *writer, RecordingName name,
                                     const ResumePoint *point) {
  RecordingFile *file = memory_zeroed(1, sizeof *file);
  file->name = name;
  file->file.descriptor = -1;
  post(writer, point != NULL ? (RecordingTask){.kind = TASK_RESUME, .file = file, .point = *point}
                             : (RecordingTask){.kind = TASK_CREATE, .file = file});
  return file;
}

void recording_writer_write(RecordingWriter *writer, RecordingFile *file, RecordBuffer *buffer) {
  if (!record_buffer_is_empty(buffer)) {
    atomic_fetch_add(&writer->waiting_bytes, buffer->records.size);
    post(writer, (RecordingTask){.kind = TASK_WRITE, .file = file, .buffer = *buffer});
    *buffer = (RecordBuffer){0};
  }
}

void recording_writer_sync(RecordingWriter *writer, RecordingFile *file) {
  post(writer, (RecordingTask){.kind = TASK_SYNC, .file = file});
}

void recording_writer_close(RecordingWriter *writer, RecordingFile *file) {
  post(writer, (RecordingTask){.kind = TASK_CLOSE, .file = file});
}
