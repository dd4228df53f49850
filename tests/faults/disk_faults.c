// Preloaded into a daemon, this makes the disk under the folder DISK_FOLDER fail as the file
// DISK_CONTROL/fault says at the moment:
//
//   short      writes take only a part of their bytes
//   flaky N    so do these, and one write or sync in N fails
//   unsynced   syncs fail
//   stalled    syncs do not return for as long as it says so
//   room N     the folder holds N bytes, with what fallocate has reserved
//
// After each sync of a file it writes that file's size to DISK_CONTROL/INODE, so that a test can
// undo the rest, as a power cut would.
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(function) (__extension__(__typeof__(function) *) dlsym(RTLD_NEXT, #function))

// The daemon reserves room in one file at a time.
static atomic_ulong reserved_inode;
static atomic_long reserved_end;

typedef struct Path {
  char text[PATH_MAX];
} Path;

static Path control_path(const char *name) {
  Path path;
  snprintf(path.text, sizeof path.text, "%s/%s", getenv("DISK_CONTROL"), name);
  return path;
}

// The number after the fault's name, or 0 if it has none. -1 if the file names another.
static long read_fault(const char *name) {
  char text[32] = "";
  int file = open(control_path("fault").text, O_RDONLY | O_CLOEXEC);
  if (file >= 0) {
    text[read(file, text, sizeof text - 1) > 0 ? sizeof text - 1 : 0] = '\0';
    close(file);
  }
  return strncmp(text, name, strlen(name)) == 0 ? strtol(text + strlen(name), NULL, 10) : -1;
}

static bool is_in_folder(int descriptor) {
  char link[32];
  Path path = {""};
  snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  const char *folder = getenv("DISK_FOLDER");
  return folder != NULL && readlink(link, path.text, sizeof path.text - 1) > 0 &&
         strncmp(path.text, folder, strlen(folder)) == 0 && path.text[strlen(folder)] == '/';
}

static unsigned long chance(void) {
  unsigned long value = 0;
  return getrandom(&value, sizeof value, 0) > 0 ? value : 1;
}

static bool fails_by_chance(void) {
  long odds = read_fault("flaky");
  return odds > 0 && chance() % (unsigned long)odds == 0;
}

static long room_taken(const struct stat *file) {
  return file->st_ino == reserved_inode && reserved_end > file->st_size ? reserved_end
                                                                        : file->st_size;
}

// The size up to which a file can grow.
static long most_size(int descriptor) {
  long room = read_fault("room");
  struct stat own;
  const char *path = getenv("DISK_FOLDER");
  DIR *folder = room >= 0 && path != NULL && fstat(descriptor, &own) == 0 ? opendir(path) : NULL;
  if (folder == NULL) {
    return LONG_MAX;
  }
  for (const struct dirent *entry = NULL; (entry = readdir(folder)) != NULL;) {
    struct stat file;
    if (fstatat(dirfd(folder), entry->d_name, &file, 0) == 0 && S_ISREG(file.st_mode)) {
      room -= room_taken(&file);
    }
  }
  closedir(folder);
  return room_taken(&own) + (room > 0 ? room : 0);
}

static int fail(int error) {
  errno = error;
  return -1;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved

ssize_t write(int descriptor, const void *data, size_t size) {
  if (size == 0 || !is_in_folder(descriptor)) {
    return REAL(write)(descriptor, data, size);
  }
  long left = most_size(descriptor) - lseek(descriptor, 0, SEEK_CUR);
  if (left <= 0 || fails_by_chance()) {
    return fail(left <= 0 ? ENOSPC : EIO);
  }
  size = size < (size_t)left ? size : (size_t)left;
  bool is_short = (read_fault("short") >= 0 || read_fault("flaky") >= 0) && chance() % 2 == 0;
  return REAL(write)(descriptor, data, is_short ? 1 + chance() % size : size);
}

int fallocate(int descriptor, int mode, off_t offset, off_t size) {
  struct stat file;
  if (!is_in_folder(descriptor) || fstat(descriptor, &file) != 0) {
    return REAL(fallocate)(descriptor, mode, offset, size);
  }
  if (offset + size > most_size(descriptor)) {
    return fail(ENOSPC);
  }
  reserved_inode = file.st_ino;
  reserved_end = offset + size;
  return 0;
}

int ftruncate(int descriptor, off_t size) {
  struct stat file;
  if (fstat(descriptor, &file) == 0 && file.st_ino == reserved_inode) {
    reserved_end = 0;
  }
  return REAL(ftruncate)(descriptor, size);
}

// The size is renamed into place, so that a kill cannot leave a part of it.
static void note_synced(ino_t inode, off_t size) {
  char name[32];
  snprintf(name, sizeof name, "%llu", (unsigned long long)inode);
  Path path = control_path(name);
  char partial[sizeof path.text + sizeof ".new"];
  snprintf(partial, sizeof partial, "%s.new", path.text);
  FILE *file = fopen(partial, "we");
  if (file == NULL || fprintf(file, "%lld", (long long)size) < 0 || fclose(file) != 0 ||
      rename(partial, path.text) != 0) {
    abort();
  }
}

static int sync_file(int descriptor, int (*real)(int)) {
  struct stat file;
  if (!is_in_folder(descriptor) || fstat(descriptor, &file) != 0) {
    return real(descriptor);
  }
  while (read_fault("stalled") >= 0) {
    usleep(5000);
  }
  if (read_fault("unsynced") >= 0 || fails_by_chance()) {
    return fail(EIO);
  }
  int result = real(descriptor);
  if (result == 0) {
    note_synced(file.st_ino, file.st_size);
  }
  return result;
}

int fsync(int descriptor) { return sync_file(descriptor, REAL(fsync)); }

int fdatasync(int descriptor) { return sync_file(descriptor, REAL(fdatasync)); }

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
