#include "server/sim/assets/collider.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "server/sim/assets/shape_cooker.h"
#include "server/sim/assets/shape_pool.h"

Collider *collider_acquire(Sim *sim, CookedMesh *mesh, Status *status) {
  if (mesh->collider == NULL) {
    if (!shape_pool_check_room(sim, mesh->word_count, status)) {
      return NULL;
    }
    Collider *collider = memory_zeroed(1, sizeof *collider);
    *collider = (Collider){mesh, .allocation.first_word = COLLIDER_UNALLOCATED};
    shape_cooker_retain(mesh);
    mesh->collider = collider;
  }
  collider_retain(mesh->collider);
  return mesh->collider;
}

Progress collider_upload(Sim *sim, Collider *collider, Status *status) {
  const CookedMesh *mesh = collider->mesh;
  return shape_pool_upload(sim, &collider->allocation, mesh->words, mesh->word_count,
                           &collider->words_uploaded, status);
}

void collider_retain(Collider *collider) {
  if (collider != NULL) {
    collider->users++;
  }
}

void collider_release(Sim *sim, Collider *collider) {
  if (collider != NULL && --collider->users == 0) {
    shape_pool_release(sim, &collider->allocation);
    collider->mesh->collider = NULL;
    shape_cooker_release(collider->mesh);
    free(collider);
  }
}
