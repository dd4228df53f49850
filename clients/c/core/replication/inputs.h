// Sends the Input messages, which carry controls, acknowledgements and pings, on the lane or the
// stream.
#ifndef JOUNCE_CLIENTS_C_CORE_REPLICATION_INPUTS_H
#define JOUNCE_CLIENTS_C_CORE_REPLICATION_INPUTS_H

#include "jounce.h"

// The controls must have passed input_stamper_check_controls.
void inputs_submit(JounceClient *client, const JounceControls *controls);
void inputs_note_snapshot(JounceClient *client);
void inputs_advance(JounceClient *client);

#endif
