// Reads a checkpoint's bytes into a host. For use before the service's thread starts.
#ifndef JOUNCE_API_RESTORE_H
#define JOUNCE_API_RESTORE_H

#include "api/replayer.h"

// Where a checkpoint stands in time.
typedef struct CheckpointPlace {
  double unix_seconds;
  uint64_t log_id;
  uint64_t sequence; // of the last record of that log that it covers
} CheckpointPlace;

// Starts a replay from a checkpoint. The replayer's host must have no world. `file` is a whole
// file, whose opening and checksum are left to checkpoint_verify; nothing else in it is trusted.
// Its solver caches are used only if the host's build wrote it. The replayer takes its assets, and
// has those that it lacks. A failure clears the host.
bool checkpoint_restore(Replayer *replayer, const uint8_t *file, size_t size,
                        CheckpointPlace *place, Status *status);

// Undoes that: ends every world and seat, and tells no one. The field functions stay.
void checkpoint_clear_host(Host *host);

// Refuses any but the host's.
bool restore_check_tick_rate(const Host *host, uint32_t tick_rate, Status *status);

// These two are for once the log has been replayed too. The first has each journal take a new id,
// since a backup may lack events that others have seen. The second has those who were connected
// drop.
void restore_retire_journals(Host *host);
void restore_absences(Host *host);

#endif
