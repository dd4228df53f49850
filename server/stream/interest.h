// Which bodies a client should hear of, and how much each matters. The accumulating priority is
// Glenn Fiedler's.
#ifndef JOUNCE_STREAM_INTEREST_H
#define JOUNCE_STREAM_INTEREST_H

#include "stream/fog.h"
#include "stream/ledger.h"
#include "stream/rows.h"
#include "stream/view.h"

// The most bodies in the view of a client that has a budget: the nearest.
#define VIEW_MAX_BODIES 8192

typedef struct Interest {
  Scale scale;
  bool is_budgeted;
  bool has_center;
  Int3 center; // in a Pose's steps
  float range;
  Fog fog;
  Table *seen_looks;      // gains the looks of what comes into view; may be NULL
  uint64_t favourites[2]; // ids that come first whenever they have changed

  uint32_t most_stripes; // see interest.c
  uint32_t bodies_sent;  // in the last snapshot

  float near;        // the distance of the last of the nearest
  float crowd_range; // if not 0, that within which VIEW_MAX_BODIES were last found
  uint32_t surveys;
  bool has_waiting; // a body in range has to wait for a handle
} Interest;

// A body that has changed since it was last sent.
typedef struct Change {
  uint32_t pose;
  bool has_wheels; // its wheels go with it
} Change;

// The result of a survey, in buffers that one thread uses again and again.
typedef struct Survey {
  Bytes sightings;
  Bytes handles;    // of the sightings
  Bytes ranks;      // uint64_t: a priority over a handle, for each change
  Bytes changes;    // by handle; only those of `ranks` are set
  Bytes departures; // handles
} Survey;

void survey_free(Survey *survey);

// Brings the ledger up to date with who is in view, and lists what the client has yet to be told.
void interest_survey(Interest *interest, const Section *section, const Grid *grid, Ledger *ledger,
                     Survey *survey);

// A number other than 0 that stands for the state as it would be sent.
uint64_t interest_digest(Scale scale, const Pose *pose, bool has_wheels);

// Moves the `wanted` largest to the front.
void ranks_select(uint64_t *ranks, uint32_t count, uint32_t wanted);

#endif
