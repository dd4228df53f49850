#include "server/state/change_log_state.h"

#include <stdlib.h>

void change_log_init(ChangeLog *log, uint32_t max_worlds) {
  *log = (ChangeLog){.worlds = memory_zeroed(max_worlds, sizeof(WorldChanges))};
}

void change_log_deinit(ChangeLog *log, uint32_t max_worlds) {
  for (uint32_t world_index = 0; world_index < max_worlds; world_index++) {
    bytes_free(&log->worlds[world_index].steered);
    bytes_free(&log->worlds[world_index].driven);
    bytes_free(&log->worlds[world_index].released);
    bytes_free(&log->worlds[world_index].lost);
  }
  for (size_t i = 0; i < COUNT_OF(log->columns); i++) {
    bytes_free(&log->columns[i]);
  }
  free(log->worlds);
  bytes_free(&log->pending_worlds);
  bytes_free(&log->record);
  unsynced_ids_free(&log->unsynced);
}
