// Collects one tick's contacts between a hull and things that it cannot move, for
// shaders/physics/solver/hull_manifold.h to solve.
//
// The server solves these contacts pair by pair, warm started from the last tick. Here they start
// from zero impulses, and are iterated together until they converge.
#ifndef JOUNCE_CLIENTS_C_CORE_PREDICT_CONTACT_SET_H
#define JOUNCE_CLIENTS_C_CORE_PREDICT_CONTACT_SET_H

#include "shaders/physics/collision/contact_candidate.h"
#include "shaders/physics/solver/hull_manifold.h"

typedef struct ContactSet {
  const VehicleModel *model;
  RigidBody start;
  uint32_t count;
  struct {
    Contact contact;
    ContactSurface surface;
    float closest;
  } contacts[HULL_MAX_CONTACTS];
} ContactSet;

// `start` is the chassis at the start of the tick.
void contact_set_init(ContactSet *set, const VehicleModel *model, RigidBody start);
// Skips a candidate that is not valid. Keeps the deepest contacts if there are too many.
void contact_set_add(ContactSet *set, ContactCandidate candidate, ContactSurface surface);

// Replaces the scratch's contacts by these. The scratch then points to `obstacles`.
void contact_set_load(const ContactSet *set, VehicleScratch *scratch, Obstacles *obstacles);

#endif
