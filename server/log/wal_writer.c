#include "server/log/wal_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "platform/clock.h"
#include "platform/file.h"
#include "platform/log.h"
#include "server/log/state_folder.h"

enum {
  // Preallocated past the end of the segment, so that a full disk is detected while the requests
  // already carried out can still be written.
  RESERVE_BYTES = 256 << 10,
  MAX_SPARE_BYTES = 1 << 20,
};
// While idle, the writer checks this often that its file exists and the disk has space.
static const uint64_t idle_check_ns = 200 * NS_PER_MS;
// A segment has this name until its first sync. So its header is never torn, nor is a world that
// the world file adds at startup.
static const char partial_name[] = "log.partial";

// ---- On the writer's thread

static void close_segment(WalWriter *writer) {
  if (writer->file.descriptor >= 0) {
    close(writer->file.descriptor);
  }
  writer->file.descriptor = -1;
  writer->is_dirty = false;
}

// After a failed sync the kernel may drop the dirty pages and still report the next sync as good,
// so the file is never written again.
static bool fail(WalWriter *writer, const char *action) {
  log_error("cannot %s %s: %s", action, (const char *)writer->path.data, strerror(errno));
  close_segment(writer);
  if (writer->is_new_file) {
    unlink((const char *)writer->partial_path.data);
  }
  atomic_store(&writer->progress.failed_epoch, writer->epoch);
  atomic_store(&writer->progress.is_full, false);
  return false;
}

static bool check_still_linked(WalWriter *writer) {
  return file_is_at(writer->file.descriptor, (const char *)writer->path.data) ||
         fail(writer, "find");
}

static void top_up_reserve(WalWriter *writer) {
  uint64_t size = writer->file.size;
  if (writer->reserved_bytes >= size + RESERVE_BYTES / 2) {
    return;
  }
  bool is_full =
      fallocate(writer->file.descriptor, FALLOC_FL_KEEP_SIZE, (off_t)size, RESERVE_BYTES) != 0 &&
      (errno == ENOSPC || errno == EDQUOT);
  writer->reserved_bytes = is_full ? writer->reserved_bytes : size + RESERVE_BYTES;
  if (atomic_exchange(&writer->progress.is_full, is_full) != is_full) {
    log_line(is_full ? "error" : "info", "the disk of --state-dir %s %s", writer->folder,
             is_full ? "is full, so requests that change anything are refused" : "has room again");
  }
}

// A sync mark tells a reader that a fault before it is damage, and not a write torn by a crash.
static bool write_sync_mark(WalWriter *writer) {
  RECORD(record, SYNCED, synced, writer->file.size);
  record_buffer_clear(&writer->sync_mark);
  record_append(&writer->sync_mark.records, &record);
  return record_file_write(&writer->file, &writer->sync_mark) || fail(writer, "write");
}

static bool rename_partial(const WalWriter *writer) {
  return rename((const char *)writer->partial_path.data, (const char *)writer->path.data) == 0 &&
         file_sync_folder(writer->folder);
}

static bool sync_segment(WalWriter *writer) {
  if (!writer->is_dirty) {
    return true;
  }
  uint64_t start_ns = clock_now_ns();
  if (fdatasync(writer->file.descriptor) != 0 || (writer->is_new_file && !rename_partial(writer))) {
    return fail(writer, "sync");
  }
  writer->is_dirty = writer->is_new_file = false;
  writer->progress.sync_ns += clock_now_ns() - start_ns;
  writer->progress.syncs++;
  if (!check_still_linked(writer)) {
    return false;
  }
  bool is_marked = write_sync_mark(writer);
  if (is_marked) {
    top_up_reserve(writer);
  }
  wal_writer_advance(writer, writer->written);
  return is_marked;
}

static void end_segment(WalWriter *writer) {
  // Truncating releases the reserve.
  if (writer->file.descriptor >= 0 && sync_segment(writer) && check_still_linked(writer) &&
      ftruncate(writer->file.descriptor, (off_t)writer->file.size) != 0) {
    log_warning("cannot trim %s: %s", (const char *)writer->path.data, strerror(errno));
  }
  close_segment(writer);
}

static bool open_segment(WalWriter *writer, uint64_t first_sequence) {
  bytes_free(&writer->path);
  writer->path = file_resolve_path(writer->folder, segment_name(first_sequence).text);
  writer->file = (RecordFile){.descriptor = open((char *)writer->partial_path.data,
                                                 O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600)};
  writer->reserved_bytes = 0;
  writer->is_new_file = true;
  return (writer->file.descriptor >= 0 && record_file_write_preamble(&writer->file, LOG_MAGIC)) ||
         fail(writer, "write");
}

static void write_group(WalWriter *writer, WalGroup *group) {
  if (group->new_segment != 0) {
    end_segment(writer);
  }
  if (group->epoch <= atomic_load(&writer->progress.failed_epoch)) {
    return;
  }
  writer->epoch = group->epoch;
  if (group->new_segment != 0 && !open_segment(writer, group->new_segment)) {
    return;
  }
  uint64_t size = writer->file.size;
  if (record_file_write(&writer->file, &group->buffer) || fail(writer, "write")) {
    writer->progress.bytes += writer->file.size - size;
    writer->written = group->last_sequence;
    writer->is_dirty = true;
  }
}

static void *writer_main(void *user) {
  WalWriter *writer = user;
  for (bool should_stop = false; !should_stop;) {
    should_stop = atomic_load(&writer->should_stop);
    Queue groups = mailbox_take(&writer->groups, should_stop ? 0 : clock_now_ns() + idle_check_ns);
    if (groups.first == NULL && writer->file.descriptor >= 0 && check_still_linked(writer)) {
      top_up_reserve(writer);
    }
    for (WalGroup *group = NULL; (group = queue_pop(&groups)) != NULL;) {
      write_group(writer, group);
      (group->buffer.records.capacity > MAX_SPARE_BYTES ? record_buffer_free
                                                        : record_buffer_clear)(&group->buffer);
      mailbox_post(&writer->spares, &group->link);
    }
    sync_segment(writer);
  }
  end_segment(writer);
  return NULL;
}

// ---- On the caller's thread

void wal_writer_init(WalWriter *writer, const char *folder) {
  *writer = (WalWriter){.folder = folder, .file.descriptor = -1};
  writer->partial_path = file_resolve_path(folder, partial_name);
  mailbox_init(&writer->groups);
  mailbox_init(&writer->spares);
  pthread_mutex_init(&writer->wake_lock, NULL);
}

bool wal_writer_start(WalWriter *writer, Status *status) {
  int error = pthread_create(&writer->thread, NULL, writer_main, writer);
  writer->is_running = error == 0;
  return error == 0 ||
         status_fail(status, STATUS_UNAVAILABLE, "", "cannot start a thread: %s", strerror(error));
}

static void free_groups(Queue groups) {
  for (WalGroup *group = NULL; (group = queue_pop(&groups)) != NULL;) {
    record_buffer_free(&group->buffer);
    free(group);
  }
}

void wal_writer_deinit(WalWriter *writer) {
  if (writer->is_running) {
    atomic_store(&writer->should_stop, true);
    mailbox_wake(&writer->groups);
    pthread_join(writer->thread, NULL);
  }
  free_groups(mailbox_take(&writer->groups, 0));
  free_groups(mailbox_take(&writer->spares, 0));
  free_groups(writer->taken_spares);
  mailbox_deinit(&writer->groups);
  mailbox_deinit(&writer->spares);
  pthread_mutex_destroy(&writer->wake_lock);
  record_buffer_free(&writer->sync_mark);
  bytes_free(&writer->path);
  bytes_free(&writer->partial_path);
}

void wal_writer_set_wake(WalWriter *writer, void (*wake)(void *user), void *user) {
  pthread_mutex_lock(&writer->wake_lock);
  writer->wake = wake;
  writer->wake_user = user;
  pthread_mutex_unlock(&writer->wake_lock);
}

void wal_writer_wake(WalWriter *writer) {
  pthread_mutex_lock(&writer->wake_lock);
  if (writer->wake != NULL) {
    writer->wake(writer->wake_user);
  }
  pthread_mutex_unlock(&writer->wake_lock);
}

WalGroup *wal_writer_take_group(WalWriter *writer) {
  if (writer->taken_spares.first == NULL) {
    writer->taken_spares = mailbox_take(&writer->spares, 0);
  }
  WalGroup *group = queue_pop(&writer->taken_spares);
  group = group != NULL ? group : memory_zeroed(1, sizeof *group);
  *group = (WalGroup){.buffer = group->buffer};
  return group;
}

void wal_writer_submit(WalWriter *writer, WalGroup *group) {
  mailbox_post(&writer->groups, &group->link);
}

void wal_writer_advance(WalWriter *writer, uint64_t sequence) {
  uint64_t synced = atomic_load(&writer->progress.synced);
  while (synced < sequence &&
         !atomic_compare_exchange_weak(&writer->progress.synced, &synced, sequence)) {
  }
  wal_writer_wake(writer);
}
