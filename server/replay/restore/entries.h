// The functions that restore each kind of checkpoint entry into a server. Each validates all its
// input, and names the field at fault.
#ifndef JOUNCE_SERVER_REPLAY_RESTORE_ENTRIES_H
#define JOUNCE_SERVER_REPLAY_RESTORE_ENTRIES_H

#include "server/replay/restore/restorer.h"

// ---- worlds.c

bool restore_world(Restorer *restorer, const Pb(SavedWorld) * saved, Status *status);
// Call after the current world's last entry. Does nothing if there is no current world.
void restore_end_world(Restorer *restorer);
bool restore_model(Restorer *restorer, Pb(DefineVehicle) * saved, Status *status);
bool restore_batch(Restorer *restorer, const Pb(SavedBatch) * saved, Status *status);
bool restore_events(Restorer *restorer, const Pb(Events) * saved, Status *status);

// ---- scenery.c

bool restore_tile(Restorer *restorer, const Pb(SavedTile) * saved, Status *status);
bool restore_field(Restorer *restorer, const Pb(SavedField) * saved, Status *status);
bool restore_trigger(Restorer *restorer, const Pb(SavedTrigger) * saved, Status *status);

// ---- props.c

bool restore_prop(Restorer *restorer, const Pb(SavedProp) * saved, Status *status);

// ---- bodies.c

bool restore_body(Restorer *restorer, const Pb(SavedBody) * saved, Status *status);

// ---- joints.c

bool restore_joint(Restorer *restorer, const Pb(SavedJoint) * saved, Status *status);

// ---- players.c

bool restore_player(Restorer *restorer, const Pb(ConfigurePlayer) * saved, Status *status);
bool restore_fog(Restorer *restorer, const Pb(SavedFog) * saved, Status *status);

// ---- seats.c

bool restore_seat(Restorer *restorer, const Pb(SavedSeat) * saved, Status *status);
bool restore_message(Restorer *restorer, const Pb(Relayed) * saved, Status *status);

// ---- caches.c

bool restore_cache(Restorer *restorer, const Pb(SavedCache) * saved, Status *status);

#endif
