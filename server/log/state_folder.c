#include "server/log/state_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/file.h"
#include "platform/log.h"

static const char checkpoint_prefix[] = "checkpoint-";
static const char segment_prefix[] = "log-";
static const char lock_name[] = "lock";
static const char partial_name[] = "checkpoint.partial";

StateFileName checkpoint_name(uint64_t number) {
  StateFileName name;
  snprintf(name.text, sizeof name.text, "%s%010" PRIu64 ".jcp", checkpoint_prefix, number);
  return name;
}

StateFileName segment_name(uint64_t first_sequence) {
  StateFileName name;
  snprintf(name.text, sizeof name.text, "%s%016" PRIu64 ".jlog", segment_prefix, first_sequence);
  return name;
}

size_t state_folder_segment_count(const StateFolder *folder) {
  return folder->segments.size / sizeof(uint64_t);
}

uint64_t state_folder_segment(const StateFolder *folder, size_t index) {
  return ((const uint64_t *)folder->segments.data)[index];
}

static size_t count_checkpoints(const StateFolder *folder) {
  return folder->checkpoints.size / sizeof(uint64_t);
}

uint64_t state_folder_checkpoint_number(const StateFolder *folder, size_t age) {
  size_t count = count_checkpoints(folder);
  return age < count ? ((const uint64_t *)folder->checkpoints.data)[count - 1 - age] : 0;
}

static bool fail(const StateFolder *folder, const char *action, Status *status) {
  return status_fail(status, STATUS_UNAVAILABLE, "", "cannot %s --state-dir %s: %s", action,
                     folder->path, strerror(errno));
}

// Returns the number that follows `prefix` in a file name, or 0.
static uint64_t read_number(const char *name, const char *prefix) {
  bool has_prefix = strncmp(name, prefix, strlen(prefix)) == 0;
  uint64_t number = has_prefix ? strtoull(name + strlen(prefix), NULL, 10) : 0;
  return number < INT64_MAX ? number : 0;
}

// A misnamed checkpoint or log segment is an error, since skipping it would lose data silently.
static bool classify_file(StateFolder *folder, const char *name, Status *status) {
  uint64_t number = read_number(name, checkpoint_prefix);
  uint64_t first = read_number(name, segment_prefix);
  const char *suffix = name[0] != '.' ? strrchr(name, '.') : NULL;
  bool is_log = suffix != NULL && strcmp(suffix, ".jlog") == 0;
  folder->last_number = number > folder->last_number ? number : folder->last_number;
  if (number > 0 && strcmp(name, checkpoint_name(number).text) == 0) {
    bytes_append(&folder->checkpoints, &number, sizeof number);
  } else if (first > 0 && strcmp(name, segment_name(first).text) == 0) {
    bytes_append(&folder->segments, &first, sizeof first);
  } else if (is_log || (suffix != NULL && strcmp(suffix, ".jcp") == 0)) {
    return status_fail(status, STATUS_INVALID, "",
                       "%s/%s has no place in the order of %s; name it like %s, or move it away",
                       folder->path, name, is_log ? "the log" : "checkpoints",
                       (is_log ? segment_name : checkpoint_name)(1).text);
  }
  return true;
}

static int compare_numbers(const void *a, const void *b) {
  uint64_t left = *(const uint64_t *)a;
  uint64_t right = *(const uint64_t *)b;
  return (left > right) - (left < right);
}

static void sort_numbers(Bytes *numbers) {
  if (numbers->size > 0) {
    qsort(numbers->data, numbers->size / sizeof(uint64_t), sizeof(uint64_t), compare_numbers);
  }
}

// Lists every file that it can, even if it fails.
static bool list_files(StateFolder *folder, Status *status) {
  struct dirent **entries = NULL;
  int count = scandirat(folder->descriptor, ".", &entries, NULL, NULL);
  bool ok = count >= 0 || fail(folder, "list", status);
  folder->checkpoints.size = folder->segments.size = 0;
  for (int i = 0; i < count; i++) {
    ok = classify_file(folder, entries[i]->d_name, status) && ok;
    free(entries[i]);
  }
  free((void *)entries);
  sort_numbers(&folder->checkpoints);
  sort_numbers(&folder->segments);
  return ok;
}

// The kernel releases the lock when the process ends, even by a crash.
static bool take_lock(StateFolder *folder, Status *status) {
  folder->lock = openat(folder->descriptor, lock_name, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (folder->lock < 0) {
    return fail(folder, "write to", status);
  }
  if (flock(folder->lock, LOCK_EX | LOCK_NB) == 0) {
    return true;
  }
  return errno == EWOULDBLOCK
             ? status_fail(status, STATUS_UNAVAILABLE, "",
                           "--state-dir %s is in use by another jounced", folder->path)
             : fail(folder, "lock", status);
}

// Makes a new folder survive a power loss, as its files do.
static void sync_parent(const StateFolder *folder) {
  Bytes parent = file_resolve_path(folder->path, "..");
  file_sync_folder((const char *)parent.data);
  bytes_free(&parent);
}

static bool attach(StateFolder *folder, Status *status) {
  bool is_read_only = folder->is_read_only;
  bool is_new = !is_read_only && mkdir(folder->path, 0700) == 0;
  if (!is_read_only && !is_new && errno != EEXIST) {
    return fail(folder, "make", status);
  }
  folder->descriptor = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (folder->descriptor < 0) {
    return (is_read_only && errno == ENOENT) || fail(folder, "open", status);
  }
  if (is_new) {
    sync_parent(folder);
  }
  return is_read_only || take_lock(folder, status);
}

static void detach(StateFolder *folder) {
  if (folder->lock >= 0) {
    close(folder->lock);
  }
  if (folder->descriptor >= 0) {
    close(folder->descriptor);
  }
  folder->lock = folder->descriptor = -1;
}

bool state_folder_open(StateFolder *folder, const char *path, bool is_read_only, Status *status) {
  *folder = (StateFolder){path, is_read_only, .descriptor = -1, .lock = -1};
  return attach(folder, status) && (folder->descriptor < 0 || list_files(folder, status));
}

void state_folder_close(StateFolder *folder) {
  detach(folder);
  bytes_free(&folder->checkpoints);
  bytes_free(&folder->segments);
}

bool state_folder_truncate_segment(StateFolder *folder, uint64_t first_sequence, uint64_t size,
                                   Status *status) {
  int file = openat(folder->descriptor, segment_name(first_sequence).text, O_WRONLY | O_CLOEXEC);
  bool ok = (file >= 0 && ftruncate(file, (off_t)size) == 0 && fsync(file) == 0 &&
             fsync(folder->descriptor) == 0) ||
            fail(folder, "sync the log in", status);
  if (file >= 0) {
    close(file);
  }
  return ok;
}

void state_folder_quarantine_newest(StateFolder *folder) {
  StateFileName name = checkpoint_name(state_folder_checkpoint_number(folder, 0));
  char damaged_name[sizeof name.text + sizeof ".damaged"];
  snprintf(damaged_name, sizeof damaged_name, "%s.damaged", name.text);
  folder->checkpoints.size -= sizeof(uint64_t);
  if (!folder->is_read_only &&
      renameat(folder->descriptor, name.text, folder->descriptor, damaged_name) != 0) {
    log_warning("cannot rename %s/%s: %s", folder->path, name.text, strerror(errno));
  }
}

static void delete_first(StateFolder *folder, Bytes *numbers, StateFileName (*name_of)(uint64_t)) {
  StateFileName name = name_of(*(const uint64_t *)numbers->data);
  numbers->size -= sizeof(uint64_t);
  memmove(numbers->data, numbers->data + sizeof(uint64_t), numbers->size);
  if (unlinkat(folder->descriptor, name.text, 0) != 0 && errno != ENOENT) {
    log_warning("cannot delete %s/%s: %s", folder->path, name.text, strerror(errno));
  }
}

// A new segment starts right after each checkpoint, so a segment that starts at or before
// `sequence` also ends by then.
static void delete_log(StateFolder *folder, uint64_t sequence) {
  while (folder->segments.size > 0 && state_folder_segment(folder, 0) <= sequence) {
    delete_first(folder, &folder->segments, segment_name);
  }
}

// Returns whether it has deleted anything.
static bool keep_newest(StateFolder *folder, size_t count) {
  size_t before = folder->checkpoints.size + folder->segments.size;
  while (count_checkpoints(folder) > count) {
    delete_first(folder, &folder->checkpoints, checkpoint_name);
  }
  if (count == 1 && count_checkpoints(folder) == 1) {
    delete_log(folder, folder->covered_sequence);
  }
  return folder->checkpoints.size + folder->segments.size < before;
}

// Checking the lock file detects both a replaced folder and an emptied one.
static bool reattach_if_replaced(StateFolder *folder, Status *status) {
  Bytes lock = file_resolve_path(folder->path, lock_name);
  bool is_there = folder->lock >= 0 && file_is_at(folder->lock, (const char *)lock.data);
  bytes_free(&lock);
  if (is_there) {
    return true;
  }
  detach(folder);
  if (!attach(folder, status)) {
    detach(folder);
    return false;
  }
  log_warning("--state-dir %s has been removed or replaced, so it is taken anew", folder->path);
  return true;
}

// On failure, errno has the cause.
static bool write_file(StateFolder *folder, const NewCheckpoint *checkpoint, const char *name) {
  int folder_descriptor = folder->descriptor;
  unlinkat(folder_descriptor, partial_name, 0); // a crash may have left one
  int file = openat(folder_descriptor, partial_name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  bool ok = file >= 0 && checkpoint->write(checkpoint->user, file) && fsync(file) == 0 &&
            renameat(folder_descriptor, partial_name, folder_descriptor, name) == 0;
  int error = errno;
  if (file >= 0) {
    close(file);
    unlinkat(folder_descriptor, partial_name, 0);
  }
  errno = error;
  return ok;
}

bool state_folder_add_checkpoint(StateFolder *folder, const NewCheckpoint *checkpoint,
                                 StateFileName *name, Status *status) {
  if (!reattach_if_replaced(folder, status)) {
    return false;
  }
  Status stray_file;
  list_files(folder, &stray_file);
  keep_newest(folder, checkpoint->is_disk_full ? 1 : STATE_FOLDER_KEPT - 1);
  uint64_t number = folder->last_number + 1;
  *name = checkpoint_name(number);
  bool ok = write_file(folder, checkpoint, name->text);
  int error = errno;
  if (!ok && (error == ENOSPC || error == EDQUOT) && keep_newest(folder, 1)) {
    ok = write_file(folder, checkpoint, name->text);
    error = errno;
  }
  errno = error;
  if (!ok || fsync(folder->descriptor) != 0) {
    // An unsynced file must not count as the newest checkpoint, which is never deleted.
    error = errno;
    unlinkat(folder->descriptor, name->text, 0);
    errno = error;
    return fail(folder, "write a checkpoint to", status);
  }
  folder->last_number = number;
  bytes_append(&folder->checkpoints, &number, sizeof number);
  delete_log(folder, folder->covered_sequence);
  folder->covered_sequence = checkpoint->sequence;
  keep_newest(folder, checkpoint->is_disk_full ? 1 : STATE_FOLDER_KEPT);
  return true;
}
