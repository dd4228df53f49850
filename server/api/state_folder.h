// The files in --state-dir: who may write there, their names, and how one comes to be whole or not
// at all. One thread uses it at a time.
#ifndef JOUNCE_API_STATE_FOLDER_H
#define JOUNCE_API_STATE_FOLDER_H

#include "base/memory.h"
#include "base/status.h"

#define STATE_FOLDER_KEPT 3

typedef struct StateFolder {
  const char *path;
  bool is_read_only;
  int descriptor; // -1 if it is read-only and does not exist
  int lock;
  uint64_t last_number;
  Bytes numbers;  // of its checkpoints, rising
  Bytes segments; // the first sequence number of each file of the log, rising, as last listed
  uint64_t covered_sequence; // the last record that the newest checkpoint covers
} StateFolder;

typedef struct StateFileName {
  char text[48];
} StateFileName;

// These two are for any thread.
StateFileName checkpoint_name(uint64_t number);
StateFileName segment_name(uint64_t first_sequence);

// Unless it `is_read_only`, makes the folder if need be, and refuses one that another daemon has.
// Close it in either case.
bool state_folder_open(StateFolder *folder, const char *path, bool is_read_only, Status *status);
void state_folder_close(StateFolder *folder);

// Counting from the newest. 0 past the oldest.
uint64_t state_folder_number(const StateFolder *folder, size_t age);
// Renames the newest, which is damaged, so that it is neither tried again nor ever deleted.
void state_folder_set_aside(StateFolder *folder);

size_t state_folder_segment_count(const StateFolder *folder);
// Counting from the oldest.
uint64_t state_folder_segment(const StateFolder *folder, size_t index);
// Cuts a file of the log to `size`, and syncs it.
bool state_folder_cut_segment(StateFolder *folder, uint64_t first_sequence, uint64_t size,
                              Status *status);

typedef struct NewCheckpoint {
  // Fills a file, and may be asked again for another. It leaves the cause of a failure in errno.
  bool (*write)(void *user, int descriptor);
  void *user;
  uint64_t sequence;     // of the last record that it covers
  bool is_short_of_room; // so no older one is kept beside it
} NewCheckpoint;

// Gives the file's name once it is on disk. The oldest make room for it, but never the newest. The
// log is kept from the one before on, so that it can stand in for this one. A folder that has been
// removed or replaced is made and locked anew.
bool state_folder_add(StateFolder *folder, const NewCheckpoint *checkpoint, StateFileName *name,
                      Status *status);

#endif
