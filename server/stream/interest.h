// Interest management: which bodies are in a client's view, and the priority of each. The priority
// accumulator is Glenn Fiedler's.
#ifndef JOUNCE_STREAM_INTEREST_H
#define JOUNCE_STREAM_INTEREST_H

#include "stream/fog.h"
#include "stream/ledger.h"
#include "stream/rows.h"
#include "stream/view.h"

// A client with a bandwidth budget has at most this many bodies in view, the nearest ones.
#define VIEW_MAX_BODIES 8192

typedef struct Interest {
  Scale scale;
  bool is_budgeted;
  bool has_center;
  Int3 center; // in a PackedBody's position steps
  float range;
  Fog fog;
  Table *seen_looks; // gains the look of each body that comes into view; may be NULL
  uint64_t favourites[2]; // ids of bodies that are sent first whenever they have changed

  uint32_t most_stripes; // the most updates over which one scan of the view may be spread
  uint32_t bodies_sent;  // in the last snapshot

  float near; // the distance of the farthest of the NEAR_BODIES nearest bodies
  float crowd_range; // if not 0, the distance that held VIEW_MAX_BODIES in the last update
  uint32_t surveys;
  bool has_waiting; // a body in range is waiting for a handle
} Interest;

// A body that has changed since it was last sent.
typedef struct Change {
  uint32_t pose;
  bool has_wheels; // whether its wheels are sent with it
} Change;

// The result of interest_update_view, in buffers that one thread reuses.
typedef struct Survey {
  // A ViewHit for each body that the scan found.
  Bytes sightings;
  Bytes handles; // one for each hit
  Bytes ranks; // a uint64_t for each changed body: priority in the high half, handle in the low
  Bytes changes; // ChangedBody by handle; only the handles in `ranks` are set
  Bytes departures; // handles of the bodies whose departure is yet to be sent
} Survey;

void survey_free(Survey *update);

// Adds and removes the bodies of `baselines` as they enter and leave the view, and lists the
// changes and departures that the client has yet to be sent.
void interest_survey(Interest *interest, const Section *world, const Grid *grid, Ledger *baselines,
                     Survey *update);

// A non-zero hash of a body's state as it would be sent.
uint64_t interest_digest(Scale scale, const Pose *packed, bool has_wheels);

// Moves the `wanted` largest ranks to the front, in no order.
void ranks_select(uint64_t *ranks, uint32_t count, uint32_t wanted);

#endif
