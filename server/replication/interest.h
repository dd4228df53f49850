// Interest management: which bodies are in a client's view, and the priority of each. The priority
// accumulator is Glenn Fiedler's.
#ifndef JOUNCE_SERVER_REPLICATION_INTEREST_H
#define JOUNCE_SERVER_REPLICATION_INTEREST_H

#include "server/replication/baselines.h"
#include "server/replication/delta_rows.h"
#include "server/replication/fog.h"
#include "server/replication/view_query.h"

// A client with a bandwidth budget has at most this many bodies in view, the nearest ones.
#define VIEW_MAX_BODIES 8192

typedef struct Interest {
  SnapshotScale scale;
  bool is_budgeted;
  bool has_center;
  Int3 center; // in a PackedBody's position steps
  float range;
  Fog fog;
  HashMap *seen_looks;      // gains the look of each body that comes into view; may be NULL
  uint64_t always_first[2]; // ids of bodies that are sent first whenever they have changed

  uint32_t max_stripes; // the most updates over which one scan of the view may be spread
  uint32_t bodies_sent; // in the last snapshot

  float near_distance; // the distance of the farthest of the NEAR_BODIES nearest bodies
  float crowd_range;   // if not 0, the distance that held VIEW_MAX_BODIES in the last update
  uint32_t update_count;
  bool has_waiting; // a body in range is waiting for a handle
} Interest;

// A body that has changed since it was last sent.
typedef struct ChangedBody {
  uint32_t packed_index;
  bool has_wheels; // whether its wheels are sent with it
} ChangedBody;

// The result of interest_update_view, in buffers that one thread reuses.
typedef struct ViewUpdate {
  // A ViewHit for each body that the scan found.
  Bytes hits;
  Bytes handles; // one for each hit
  Bytes ranks;   // a uint64_t for each changed body: priority in the high half, handle in the low
  Bytes changes; // ChangedBody by handle; only the handles in `ranks` are set
  Bytes departures; // handles of the bodies whose departure is yet to be sent
} ViewUpdate;

void view_update_free(ViewUpdate *update);

// Adds and removes the bodies of `baselines` as they enter and leave the view, and lists the
// changes and departures that the client has yet to be sent.
void interest_update_view(Interest *interest, const FrameWorld *world, const ViewGrid *grid,
                          Baselines *baselines, ViewUpdate *update);

// A non-zero hash of a body's state as it would be sent.
uint64_t interest_digest_state(SnapshotScale scale, const PackedBody *packed, bool has_wheels);

// Moves the `wanted` largest ranks to the front, in no order.
void ranks_select_largest(uint64_t *ranks, uint32_t count, uint32_t wanted);

#endif
