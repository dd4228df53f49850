// A sequential-impulse solver for one tick's contacts between a hull and things that it cannot
// move. shaders/physics/solver/contact.h has the constraints.
//
// The server solves these contacts pair by pair, warm started from the last tick. Here they start
// from zero impulses, and are iterated together until they converge.
#ifndef JOUNCE_CLIENTS_C_CORE_PREDICT_CONTACT_SOLVER_H
#define JOUNCE_CLIENTS_C_CORE_PREDICT_CONTACT_SOLVER_H

#include "shaders/physics/collision/contact_candidate.h"
#include "shaders/physics/records/layout.h"
#include "shaders/physics/solver/restitution.h"

#define HULL_SOLVER_MAX_CONTACTS 24

// The surface that the hull touches.
typedef struct ContactSurface {
  Vec3 velocity;
  float friction;
  float restitution;
} ContactSurface;

typedef struct HullSolver {
  const VehicleModel *model;
  RigidBody start;
  float impact_work; // the work that the contacts have done so far, in J
  uint32_t count;
  struct {
    Contact contact;
    ContactSurface surface;
    float closest;
  } contacts[HULL_SOLVER_MAX_CONTACTS];
} HullSolver;

// `start` is the chassis at the start of the tick.
void hull_solver_init(HullSolver *solver, const VehicleModel *model, RigidBody start);
// Skips a candidate that is not valid. Keeps the deepest contacts if there are too many.
void hull_solver_add_contact(HullSolver *solver, ContactCandidate candidate,
                             ContactSurface surface);

// In each substep, apply the forces, call this, solve the wheels, and then call
// hull_solver_substep. `elapsed` is the time into the tick at which the substep begins.
void hull_solver_warm_start(HullSolver *solver, RigidBody *chassis, float elapsed);
// Solves the contacts, integrates the chassis's position, and relaxes.
void hull_solver_substep(HullSolver *solver, RigidBody *chassis, float elapsed, float seconds);
// Applies restitution. Returns how many contacts pushed during the tick.
uint32_t hull_solver_finish(HullSolver *solver, RigidBody *chassis, float tick_seconds);

#endif
