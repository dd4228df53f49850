#include "sim/collider.h"

#include <stdlib.h>

#include "base/memory.h"
#include "sim/shape_pool.h"
#include "sim/workshop.h"

Collider *collider_hold(Sim *sim, Shape *mesh, Status *status) {
  if (mesh->collider == NULL) {
    if (!shape_pool_check_room(sim, mesh->word_count, status)) {
      return NULL;
    }
    Collider *collider = memory_zeroed(1, sizeof *collider);
    *collider = (Collider){mesh, .lease.first_word = COLLIDER_UNPLACED};
    workshop_retain(mesh);
    mesh->collider = collider;
  }
  collider_retain(mesh->collider);
  return mesh->collider;
}

Progress collider_upload(Sim *sim, Collider *collider, Status *status) {
  const Shape *mesh = collider->shape;
  return shape_pool_upload(sim, &collider->lease, mesh->words, mesh->word_count,
                           &collider->words_uploaded, status);
}

void collider_retain(Collider *collider) {
  if (collider != NULL) {
    collider->users++;
  }
}

void collider_release(Sim *sim, Collider *collider) {
  if (collider != NULL && --collider->users == 0) {
    shape_pool_release(sim, &collider->lease);
    collider->shape->collider = NULL;
    workshop_release(collider->shape);
    free(collider);
  }
}
