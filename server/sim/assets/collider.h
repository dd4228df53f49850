// A cooked mesh's copy on the device. It stays there for as long as a body or a vehicle model uses
// it.
#ifndef JOUNCE_SERVER_SIM_ASSETS_COLLIDER_H
#define JOUNCE_SERVER_SIM_ASSETS_COLLIDER_H

#include "server/sim/assets/cooked_mesh.h"
#include "server/sim/sim.h"

// The address of a collider that waits for room. Checkpoints tell meshes apart by their addresses,
// and no mesh that a body uses has this one.
#define COLLIDER_UNALLOCATED UINT32_MAX

struct Collider {
  CookedMesh *mesh; // The collider holds a reference.
  uint32_t users;
  Allocation allocation; // It may move; see compaction.h.
  uint32_t words_uploaded;
};

// Returns a new reference to the mesh's collider. The caller must hold a reference to `mesh`. Fails
// if the device has no room for it.
Collider *collider_acquire(Sim *sim, CookedMesh *mesh, Status *status);
// Uploads for about a millisecond. No body may use the collider until this has returned
// PROGRESS_DONE. Fails if other uploads have taken the room meanwhile.
Progress collider_upload(Sim *sim, Collider *collider, Status *status);
// These two accept NULL.
void collider_retain(Collider *collider);
void collider_release(Sim *sim, Collider *collider);

#endif
