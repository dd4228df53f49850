// One snapshot message in the making, in buffers that one thread uses again and again.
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

// Zeros are a new one.
typedef struct Draft {
  Pb(Snapshot) snapshot; // the caller sets all but its bodies and departures
  Pb(Arrivals) arrivals;
  int32_t anchor[3];
  uint64_t column_bits[HEAD_COLUMNS + STATE_COLUMNS]; // of the updates
  Bytes parts[PART_COUNT];
} Draft;

void draft_free(Draft *draft);

// Each replaces what the draft had of its kind.
void draft_set_departures(Draft *draft, const Ledger *ledger, const uint32_t *handles,
                          uint32_t count);
void draft_set_bodies(Draft *draft, const Interest *interest, const Section *section,
                      const Ledger *ledger, const Change *changes, const uint64_t *ranks,
                      uint32_t count);

// Enters the message in the ledger as sent.
void draft_commit(const Draft *draft, Ledger *ledger, uint64_t now_ns);

#endif
