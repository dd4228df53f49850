// Sends the Input messages, which carry controls, acknowledgements and pings, on the lane or the
// stream.
#ifndef JOUNCE_INPUTS_H
#define JOUNCE_INPUTS_H

#include "jounce.h"

// The controls must have passed input_stamper_check_controls.
void inputs_give(JounceClient *client, const JounceControls *controls);
void inputs_note_snapshot(JounceClient *client);
void inputs_advance(JounceClient *client);

#endif
