#include "clients/c/core/predict/contact_set.h"

void contact_set_init(ContactSet *set, const VehicleModel *model, RigidBody start) {
  set->model = model;
  set->start = start;
  set->count = 0;
}

void contact_set_add(ContactSet *set, ContactCandidate candidate, ContactSurface surface) {
  if (!candidate.valid) {
    return;
  }
  uint32_t at = set->count;
  float worst = candidate.min_separation;
  for (uint32_t i = 0; set->count == HULL_MAX_CONTACTS && i < HULL_MAX_CONTACTS; i++) {
    if (set->contacts[i].closest > worst) {
      worst = set->contacts[i].closest;
      at = i;
    }
  }
  if (at < HULL_MAX_CONTACTS) {
    float friction = sqrtf(set->model->hull_friction * surface.friction);
    set->contacts[at].contact =
        contact_make(set->start, surface_body_at(surface, 0), candidate.point, candidate.normal,
                     candidate.separation, friction, v3_all(0));
    set->contacts[at].surface = surface;
    set->contacts[at].closest = candidate.min_separation;
    set->count += at == set->count;
  }
}

void contact_set_load(const ContactSet *set, VehicleScratch *scratch, Obstacles *obstacles) {
  for (uint32_t i = 0; i < set->count; i++) {
    scratch->contacts[i] = set->contacts[i].contact;
    obstacles->surfaces[i] = set->contacts[i].surface;
  }
  obstacles->elapsed = 0;
  scratch->count = set->count;
  scratch->impact = impact_sum_none();
  scratch->impact_work = 0;
  scratch->obstacles = obstacles;
}
