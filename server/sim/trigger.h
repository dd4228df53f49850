// A world's triggers. The device tests each body against all of its world's.
#ifndef JOUNCE_SIM_TRIGGER_H
#define JOUNCE_SIM_TRIGGER_H

#include "server/sim/world.h"

struct TriggerEntry {
  uint32_t id;
  uint32_t index; // In the device's table of triggers.
  uint64_t tag;
  Collider *collider; // The trigger holds a reference. NULL unless its shape is cooked.
};

// Refuses if the world could not take `count` more.
bool trigger_check_room(const Sim *sim, const World *world, int64_t count, Status *status);
// There must be room. `collider` is that of the volume's shape, or NULL. Returns the trigger's id.
uint32_t trigger_add(Sim *sim, World *world, QueryVolume volume, Collider *collider,
                     uint32_t layers, uint64_t tag);
TriggerEntry *trigger_by_id(const World *world, uint32_t id, Status *status);
void trigger_remove(Sim *sim, World *world, TriggerEntry *entry);
void trigger_clear_world(Sim *sim, World *world);

// Follows a compaction of the shape pool.
void trigger_update_addresses(Sim *sim, const World *world);

// Tells the device that each body's bits for being inside the world's triggers are up to date, as
// they are after a tick.
void trigger_mark_swept(Sim *sim, const World *world);

#endif
