// One tick's contacts of a hull with things that it cannot move, solved as shaders/contact.h says.
//
// The server solves these pair by pair, from the last tick's impulses. Here they start from none,
// and are swept together until they converge.
#ifndef JOUNCE_PREDICT_TOUCHES_H
#define JOUNCE_PREDICT_TOUCHES_H

#include "shaders/collide/finding.h"
#include "shaders/layout.h"
#include "shaders/restitution.h"

#define MAX_TOUCHES 24

// What is touched.
typedef struct Partner {
  Vec3 velocity;
  float friction;
  float restitution;
} Partner;

typedef struct Touches {
  const VehicleModel *model;
  Rigid start;
  float impact_work; // J that they have done so far
  uint32_t count;
  struct {
    Contact contact;
    Partner partner;
    float closest;
  } all[MAX_TOUCHES];
} Touches;

// `start` is the chassis at the start of the tick.
void touches_init(Touches *touches, const VehicleModel *model, Rigid start);
// Skips one that is not valid, and keeps the deepest if there are too many.
void touches_add(Touches *touches, Finding finding, Partner partner);

// A substep is its forces, this, its wheels, and then touches_advance. `elapsed` is where in the
// tick it begins.
void touches_warm_start(Touches *touches, Rigid *chassis, float elapsed);
// Solves, moves the chassis, and relaxes.
void touches_advance(Touches *touches, Rigid *chassis, float elapsed, float seconds);
// Bounces. Returns how many pressed in the tick.
uint32_t touches_finish(Touches *touches, Rigid *chassis, float tick_seconds);

#endif
