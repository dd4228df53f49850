#include "server/log/record_reader.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/protocol/validate.h"

bool record_reader_fail(const RecordReader *reader, const char *fault, Status *status) {
  return status_fail(status, STATUS_MALFORMED, "", "%s is damaged: %s", reader->path, fault);
}

static bool map_file(RecordReader *reader, Status *status) {
  int descriptor = open(reader->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat info;
  if (descriptor < 0) {
    return status_fail(status, STATUS_NOT_FOUND, "", "cannot open %s: %s", reader->path,
                       strerror(errno));
  }
  bool ok = (fstat(descriptor, &info) == 0 && S_ISREG(info.st_mode)) ||
            status_fail(status, STATUS_INVALID, "", "%s is not a plain file", reader->path);
  if (ok && info.st_size > 0) {
    void *start = mmap(NULL, (size_t)info.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    ok = start != MAP_FAILED || status_fail(status, STATUS_INVALID, "", "cannot read %s: %s",
                                            reader->path, strerror(errno));
    reader->start = ok ? start : NULL;
    reader->size = (size_t)info.st_size;
  }
  close(descriptor);
  return ok;
}

static bool check_preamble(RecordReader *reader, Status *status) {
  bool is_log = reader->kind == RECORD_FILE_LOG;
  RecordFilePreamble preamble = {0};
  if (reader->start != NULL && reader->size >= sizeof preamble) {
    memcpy(&preamble, reader->start, sizeof preamble);
    reader->next = reader->start + sizeof preamble;
  }
  if (memcmp(preamble.magic, is_log ? LOG_MAGIC : RECORDING_MAGIC, sizeof preamble.magic) != 0 ||
      preamble.format == 0) {
    return is_log ? record_reader_fail(reader, "its first bytes are not those of a log", status)
                  : status_fail(status, STATUS_INVALID, "", "%s is not a recording of jounced",
                                reader->path);
  }
  return preamble.format <= RECORDING_FORMAT ||
         status_fail(status, STATUS_UNSUPPORTED, "",
                     "%s has format %u, and this release reads up to %u: it needs a newer jounced",
                     reader->path, preamble.format, RECORDING_FORMAT);
}

// After a power loss, a file system may leave zeros in place of the last bytes written.
static const uint8_t *end_of_data(const RecordReader *reader) {
  const uint8_t *end = reader->start + reader->size;
  while (end > reader->next && end[-1] == 0) {
    end--;
  }
  return end;
}

static bool check_records(RecordReader *reader, Status *status) {
  const uint8_t *file_end = reader->start + reader->size;
  const uint8_t *cursor = reader->next;
  const uint8_t *record = NULL;
  uint32_t checksum = 0;
  size_t size = 0;
  reader->end = cursor;
  while ((record = record_find(&cursor, file_end, &size)) != NULL &&
         record_verify_checksum(record, size, &checksum)) {
    reader->end = cursor;
  }
  // A power loss may leave any part of the unsynced data, with holes in it.
  bool is_log = reader->kind == RECORD_FILE_LOG;
  bool is_torn = is_log ? !record_has_sync_mark(reader->start, reader->size,
                                                (size_t)(reader->end - reader->start))
                        : record == NULL || cursor > end_of_data(reader);
  // A damaged length can also reach past the end, but then a recording still has its `end` record.
  is_torn = is_torn && (is_log || !record_is_end(reader->end, file_end));
  reader->is_truncated =
      is_log ? reader->end != file_end : !record_is_end(reader->next, reader->end);
  if (reader->end == file_end || (reader->is_truncated && is_torn)) {
    return true;
  }
  char fault[96];
  snprintf(fault, sizeof fault, "the record at byte %td fails its check",
           reader->end - reader->start);
  return record_reader_fail(reader, fault, status);
}

bool record_reader_open(RecordReader *reader, const char *path, RecordFileKind kind,
                        Status *status) {
  *reader = (RecordReader){.path = path, .kind = kind};
  return map_file(reader, status) && check_preamble(reader, status) &&
         check_records(reader, status);
}

void record_reader_close(RecordReader *reader) {
  arena_deinit(&reader->arena);
  if (reader->start != NULL) {
    munmap(reader->start, reader->size);
  }
}

bool record_reader_next(RecordReader *reader, Pb(Record) * *record, Status *status) {
  size_t size = 0;
  reader->last = reader->next;
  const uint8_t *bytes = record_find(&reader->next, reader->end, &size);
  *record = NULL;
  if (bytes == NULL) {
    return true;
  }
  arena_deinit(&reader->arena);
  reader->arena = (Arena){.limit = arena_limit_to_unpack(size)};
  ProtobufCAllocator allocator = arena_allocator(&reader->arena);
  *record = jounce__v1__record__unpack(&allocator, size, bytes);
  if (*record == NULL) {
    return record_reader_fail(reader, "a record is not a jounce.v1.Record", status);
  }
  // A seat's quota may be infinite.
  if ((*record)->kind_case == PB(RECORD__KIND_CHANGE)
          ? validate_all_but_numbers(&(*record)->base, status)
          : validate_message(&(*record)->base, status)) {
    return true;
  }
  return status->code == STATUS_UNSUPPORTED
             ? status_fail(status, status->code, "", "%s needs a newer jounced: %s", reader->path,
                           status->message)
             : record_reader_fail(reader, status->message, status);
}
