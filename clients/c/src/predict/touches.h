// A sequential-impulse solver for one tick's contacts between a hull and things that it cannot
// move. shaders/contact.h has the constraints.
//
// The server solves these contacts pair by pair, warm started from the last tick. Here they start
// from zero impulses, and are iterated together until they converge.
#ifndef JOUNCE_PREDICT_TOUCHES_H
#define JOUNCE_PREDICT_TOUCHES_H

#include "shaders/collide/finding.h"
#include "shaders/layout.h"
#include "shaders/restitution.h"

#define MAX_TOUCHES 24

// The surface that the hull touches.
typedef struct Partner {
  Vec3 velocity;
  float friction;
  float restitution;
} Partner;

typedef struct Touches {
  const VehicleModel *model;
  Rigid start;
  float impact_work; // the work that the contacts have done so far, in J
  uint32_t count;
  struct {
    Contact contact;
    Partner surface;
    float closest;
  } all[MAX_TOUCHES];
} Touches;

// `start` is the chassis at the start of the tick.
void touches_init(Touches *solver, const VehicleModel *model, Rigid start);
// Skips a candidate that is not valid. Keeps the deepest contacts if there are too many.
void touches_add(Touches *solver, Finding candidate, Partner surface);

// In each substep, apply the forces, call this, solve the wheels, and then call
// hull_solver_substep. `elapsed` is the time into the tick at which the substep begins.
void touches_warm_start(Touches *solver, Rigid *chassis, float elapsed);
// Solves the contacts, integrates the chassis's position, and relaxes.
void touches_advance(Touches *solver, Rigid *chassis, float elapsed, float seconds);
// Applies restitution. Returns how many contacts pushed during the tick.
uint32_t touches_finish(Touches *solver, Rigid *chassis, float tick_seconds);

#endif
