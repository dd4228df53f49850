#include "api/playback.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "api/screen.h"

bool playback_fail(const Playback *playback, const char *fault, Status *status) {
  return status_fail(status, STATUS_MALFORMED, "", "%s is damaged: %s", playback->path, fault);
}

static bool map_file(Playback *playback, Status *status) {
  int descriptor = open(playback->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat about;
  if (descriptor < 0) {
    return status_fail(status, STATUS_NOT_FOUND, "", "cannot open %s: %s", playback->path,
                       strerror(errno));
  }
  bool ok = (fstat(descriptor, &about) == 0 && S_ISREG(about.st_mode)) ||
            status_fail(status, STATUS_INVALID, "", "%s is not a plain file", playback->path);
  if (ok && about.st_size > 0) {
    void *start = mmap(NULL, (size_t)about.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    ok = start != MAP_FAILED || status_fail(status, STATUS_INVALID, "", "cannot read %s: %s",
                                            playback->path, strerror(errno));
    playback->start = ok ? start : NULL;
    playback->size = (size_t)about.st_size;
  }
  close(descriptor);
  return ok;
}

static bool check_opening(Playback *playback, Status *status) {
  bool is_log = playback->kind == PLAYBACK_LOG;
  RecordingOpening opening = {0};
  if (playback->start != NULL && playback->size >= sizeof opening) {
    memcpy(&opening, playback->start, sizeof opening);
    playback->next = playback->start + sizeof opening;
  }
  if (memcmp(opening.magic, is_log ? LOG_MAGIC : RECORDING_MAGIC, sizeof opening.magic) != 0 ||
      opening.format == 0) {
    return is_log ? playback_fail(playback, "its first bytes are not those of a log", status)
                  : status_fail(status, STATUS_INVALID, "", "%s is not a recording of jounced",
                                playback->path);
  }
  return opening.format <= RECORDING_FORMAT ||
         status_fail(status, STATUS_UNSUPPORTED, "",
                     "%s has format %u, and this release reads up to %u: it needs a newer jounced",
                     playback->path, opening.format, RECORDING_FORMAT);
}

// A file system that loses power may leave zeros in place of the last that was written.
static const uint8_t *end_of_data(const Playback *playback) {
  const uint8_t *end = playback->start + playback->size;
  while (end > playback->next && end[-1] == 0) {
    end--;
  }
  return end;
}

static bool check_records(Playback *playback, Status *status) {
  const uint8_t *file_end = playback->start + playback->size;
  const uint8_t *at = playback->next;
  const uint8_t *record = NULL;
  uint32_t check = 0;
  size_t size = 0;
  playback->end = at;
  while ((record = record_find(&at, file_end, &size)) != NULL &&
         record_is_sound(record, size, &check)) {
    playback->end = at;
  }
  // A power cut may leave any part of what had not been synced, with holes in it.
  bool is_log = playback->kind == PLAYBACK_LOG;
  bool runs_out = is_log ? !record_has_sync_mark(playback->start, playback->size,
                                                 (size_t)(playback->end - playback->start))
                         : record == NULL || at > end_of_data(playback);
  // A damaged length can reach past the end too, but then a recording still ends as a whole one
  // does.
  runs_out = runs_out && (is_log || !record_is_end(playback->end, file_end));
  playback->is_cut_short =
      is_log ? playback->end != file_end : !record_is_end(playback->next, playback->end);
  if (playback->end == file_end || (playback->is_cut_short && runs_out)) {
    return true;
  }
  char fault[96];
  snprintf(fault, sizeof fault, "the record at byte %td fails its check",
           playback->end - playback->start);
  return playback_fail(playback, fault, status);
}

bool playback_open(Playback *playback, const char *path, PlaybackKind kind, Status *status) {
  *playback = (Playback){.path = path, .kind = kind};
  return map_file(playback, status) && check_opening(playback, status) &&
         check_records(playback, status);
}

void playback_close(Playback *playback) {
  arena_deinit(&playback->arena);
  if (playback->start != NULL) {
    munmap(playback->start, playback->size);
  }
}

bool playback_read(Playback *playback, Pb(Record) * *record, Status *status) {
  size_t size = 0;
  playback->last = playback->next;
  const uint8_t *bytes = record_find(&playback->next, playback->end, &size);
  *record = NULL;
  if (bytes == NULL) {
    return true;
  }
  arena_deinit(&playback->arena);
  playback->arena = (Arena){.limit = arena_limit_to_unpack(size)};
  ProtobufCAllocator allocator = arena_allocator(&playback->arena);
  *record = jounce__v1__record__unpack(&allocator, size, bytes);
  if (*record == NULL) {
    return playback_fail(playback, "a record is not a jounce.v1.Record", status);
  }
  // A seat's quota may be infinite.
  if ((*record)->kind_case == PB(RECORD__KIND_CHANGE)
          ? screen_all_but_numbers(&(*record)->base, status)
          : screen_message(&(*record)->base, status)) {
    return true;
  }
  return status->code == STATUS_UNSUPPORTED
             ? status_fail(status, status->code, "", "%s needs a newer jounced: %s", playback->path,
                           status->message)
             : playback_fail(playback, status->message, status);
}
