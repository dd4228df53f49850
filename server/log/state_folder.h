// Manages --state-dir: its lock, its file names, and the atomic writing of checkpoints. One thread
// may use it at a time.
#ifndef JOUNCE_SERVER_LOG_STATE_FOLDER_H
#define JOUNCE_SERVER_LOG_STATE_FOLDER_H

#include "common/base/memory.h"
#include "common/base/status.h"

#define STATE_FOLDER_KEPT 3

typedef struct StateFolder {
  const char *path;
  bool is_read_only;
  int descriptor; // -1 if the folder is read-only and does not exist
  int lock;
  uint64_t last_number;
  Bytes checkpoints;         // checkpoint numbers, ascending
  Bytes segments;            // each log segment's first sequence number, ascending, as last listed
  uint64_t covered_sequence; // the last record that the newest checkpoint covers
} StateFolder;

typedef struct StateFileName {
  char text[48];
} StateFileName;

// These two may be called from any thread.
StateFileName checkpoint_name(uint64_t number);
StateFileName segment_name(uint64_t first_sequence);

// Unless `is_read_only`, creates the folder if needed, and refuses one that another daemon has
// locked. Close it after a failure too.
bool state_folder_open(StateFolder *folder, const char *path, bool is_read_only, Status *status);
void state_folder_close(StateFolder *folder);

// `age` 0 is the newest checkpoint. Returns 0 past the oldest.
uint64_t state_folder_checkpoint_number(const StateFolder *folder, size_t age);
// Renames the newest checkpoint, which is damaged, so that it is never retried or deleted.
void state_folder_quarantine_newest(StateFolder *folder);

size_t state_folder_segment_count(const StateFolder *folder);
// Returns a segment's first sequence number. `index` 0 is the oldest.
uint64_t state_folder_segment(const StateFolder *folder, size_t index);
// Truncates a log segment to `size`, and syncs it.
bool state_folder_truncate_segment(StateFolder *folder, uint64_t first_sequence, uint64_t size,
                                   Status *status);

typedef struct NewCheckpoint {
  // Fills a file, and may be called again to retry. On failure, errno has the cause.
  bool (*write)(void *user, int descriptor);
  void *user;
  uint64_t sequence; // of the last record that the checkpoint covers
  bool is_disk_full; // no older checkpoint is kept beside this one
} NewCheckpoint;

// Writes and syncs a checkpoint, and gives its name. The oldest checkpoints are deleted to make
// room, but never the newest. The log is kept from the previous checkpoint on, so that the two can
// replace this one if it is damaged. A folder that has been removed or replaced is created and
// locked again.
bool state_folder_add_checkpoint(StateFolder *folder, const NewCheckpoint *checkpoint,
                                 StateFileName *name, Status *status);

#endif
