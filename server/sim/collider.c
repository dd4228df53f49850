#include "sim/collider.h"

#include <stdlib.h>

#include "base/memory.h"
#include "sim/workshop.h"

Collider *collider_hold(Sim *sim, Shape *shape, Status *status) {
  if (shape->collider == NULL) {
    Collider *collider = memory_zeroed(1, sizeof *collider);
    Pool *pool = &sim->shape_pool;
    if (!pool_reserve(pool, &collider->lease, shape->word_count)) {
      free(collider);
      sim_fail_for_room(pool, "shape", shape->word_count, sim->config.shape_mib, status);
      return NULL;
    }
    workshop_retain(shape);
    collider->shape = shape;
    shape->collider = collider;
  }
  collider_retain(shape->collider);
  return shape->collider;
}

Progress collider_upload(Sim *sim, Collider *collider, Status *status) {
  return sim_upload_shape(sim, &collider->lease, collider->shape->words, &collider->words_uploaded,
                          status);
}

void collider_retain(Collider *collider) {
  if (collider != NULL) {
    collider->users++;
  }
}

void collider_release(Sim *sim, Collider *collider) {
  if (collider != NULL && --collider->users == 0) {
    pool_release(&sim->shape_pool, &collider->lease);
    collider->shape->collider = NULL;
    workshop_release(collider->shape);
    free(collider);
  }
}
