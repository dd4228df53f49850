// Builds one snapshot message, in buffers that one thread reuses.
#ifndef JOUNCE_SERVER_REPLICATION_SNAPSHOT_BUILDER_H
#define JOUNCE_SERVER_REPLICATION_SNAPSHOT_BUILDER_H

#include "common/wire/schema.h"
#include "server/replication/interest.h"

typedef enum SnapshotBuffer {
  SNAPSHOT_BUFFER_MARKS, // a bit for each handle
  SNAPSHOT_BUFFER_ITEMS, // the bodies, by rising handle
  SNAPSHOT_BUFFER_HEADS,
  SNAPSHOT_BUFFER_BOOSTS,
  SNAPSHOT_BUFFER_SCRATCH,
  SNAPSHOT_BUFFER_STATES,
  SNAPSHOT_BUFFER_WHEEL_ROWS,
  SNAPSHOT_BUFFER_UPDATES,
  SNAPSHOT_BUFFER_ARRIVALS,
  SNAPSHOT_BUFFER_WHEELS,
  SNAPSHOT_BUFFER_IDS,
  SNAPSHOT_BUFFER_LOOKS,
  SNAPSHOT_BUFFER_LEFT,
  SNAPSHOT_BUFFER_REMOVED,
  SNAPSHOT_BUFFER_COUNT
} SnapshotBuffer;

// A zeroed builder is ready for use.
typedef struct SnapshotBuilder {
  Pb(Snapshot) snapshot; // the caller sets all but the bodies and departures
  Pb(Arrivals) arrivals;
  int32_t anchor[3];
  uint64_t column_bits[HEAD_COLUMNS + STATE_COLUMNS]; // the size of each column of the updates
  Bytes buffers[SNAPSHOT_BUFFER_COUNT];
} SnapshotBuilder;

void snapshot_builder_free(SnapshotBuilder *builder);

// Each setter replaces what an earlier call of it wrote, so a message that is too large can be
// built again with fewer bodies.
void snapshot_builder_set_departures(SnapshotBuilder *builder, const Baselines *baselines,
                                     const uint32_t *handles, uint32_t count);
void snapshot_builder_set_bodies(SnapshotBuilder *builder, const Interest *interest,
                                 const FrameWorld *world, const Baselines *baselines,
                                 const ChangedBody *changes, const uint64_t *ranks, uint32_t count);

// Records the message in the baselines as sent.
void snapshot_builder_commit(const SnapshotBuilder *builder, Baselines *baselines, uint64_t now_ns);

#endif
