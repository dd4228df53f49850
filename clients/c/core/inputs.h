// Sends the Input messages, which carry controls, acknowledgements and pings, on the lane or the
// stream.
#ifndef JOUNCE_CLIENTS_C_CORE_INPUTS_H
#define JOUNCE_CLIENTS_C_CORE_INPUTS_H

#include "clients/c/core/match.h"

// The controls must have passed input_stamper_check_controls.
void inputs_submit(Match *match, const JounceControls *controls);
// Call it after each snapshot that the match has taken, so that it is acknowledged.
void inputs_note_snapshot(Match *match);
// Sends the held controls, acknowledgements and ping that are due.
void inputs_advance(Match *match);

#endif
