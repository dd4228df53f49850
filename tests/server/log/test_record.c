// What a reader takes for damage to a log, and what for a write that a power cut has torn.
#include <criterion/criterion.h>

#include "server/log/record.h"

static size_t append_sync_mark(Bytes *file) {
  size_t at = file->size;
  RECORD(record, SYNCED, synced, at);
  record_append(file, &record);
  return at;
}

Test(record, a_torn_sync_mark_does_not_vouch_for_itself) {
  Bytes file = {0};
  bytes_extend_zeroed(&file, 100);
  size_t first = append_sync_mark(&file);
  memset(file.data + file.size - 2, 0, 2);
  bytes_extend_zeroed(&file, 50);
  cr_assert(record_has_sync_mark(file.data, file.size, first - 1));
  cr_assert(!record_has_sync_mark(file.data, file.size, first));
  append_sync_mark(&file);
  cr_assert(record_has_sync_mark(file.data, file.size, first));
  bytes_free(&file);
}
