// Builds one snapshot message, in buffers that one thread reuses.
#ifndef JOUNCE_STREAM_DRAFT_H
#define JOUNCE_STREAM_DRAFT_H

#include "base/schema.h"
#include "stream/interest.h"

typedef enum DraftPart {
  PART_MARKS, // a bit for each handle
  PART_ITEMS, // the bodies, by rising handle
  PART_HEADS,
  PART_BOOSTS,
  PART_SCRATCH,
  PART_STATES,
  PART_WHEEL_ROWS,
  PART_UPDATES,
  PART_ARRIVALS,
  PART_WHEELS,
  PART_IDS,
  PART_LOOKS,
  PART_LEFT,
  PART_REMOVED,
  PART_COUNT
} DraftPart;

// A zeroed builder is ready for use.
typedef struct Draft {
  Pb(Snapshot) snapshot; // the caller sets all but the bodies and departures
  Pb(Arrivals) arrivals;
  int32_t anchor[3];
  uint64_t column_bits[HEAD_COLUMNS + STATE_COLUMNS]; // the size of each column of the updates
  Bytes parts[PART_COUNT];
} Draft;

void draft_free(Draft *builder);

// Each setter replaces what an earlier call of it wrote, so a message that is too large can be
// built again with fewer bodies.
void draft_set_departures(Draft *builder, const Ledger *baselines, const uint32_t *handles,
                          uint32_t count);
void draft_set_bodies(Draft *builder, const Interest *interest, const Section *world,
                      const Ledger *baselines, const Change *changes, const uint64_t *ranks,
                      uint32_t count);

// Records the message in the baselines as sent.
void draft_commit(const Draft *builder, Ledger *baselines, uint64_t now_ns);

#endif
