// Commands for living bodies. Those that take an id need one that has passed body_check, and wake
// the body.
#ifndef JOUNCE_SIM_COMMAND_H
#define JOUNCE_SIM_COMMAND_H

#include "server/sim/body.h"

// The body keeps its orientation unless `sets_orientation`.
void body_teleport(Sim *sim, World *world, uint64_t id, const Motion *motion,
                   bool sets_orientation);
void body_set_velocity(Sim *sim, World *world, uint64_t id, Vec3 velocity, bool is_angular);
// `point` is used only if the impulse has a point of application and is not local.
void body_add_impulse(Sim *sim, World *world, uint64_t id, Force impulse, Point point);
void body_set_force(Sim *sim, World *world, uint64_t id, Force force);

void body_set_filter(Sim *sim, World *world, uint64_t id, uint32_t filter_bits);
void body_set_threshold(Sim *sim, World *world, uint64_t id, float threshold);
void body_set_frozen(Sim *sim, World *world, uint64_t id, bool is_frozen);
// `locks` is the body's new BODY_FLAG_LOCKS.
void body_set_locks(Sim *sim, World *world, uint64_t id, uint32_t locks);
void body_set_tag(World *world, uint64_t id, uint64_t tag);
// The model must have the body's kind of controller.
void body_retune(Sim *sim, World *world, uint64_t id, uint32_t model);

// Fills in the explosion's world.
void body_explode(Sim *sim, World *world, Explosion explosion);
// Wakes the bodies within a horizontal distance of `center`, at any height.
void body_wake_near(Sim *sim, World *world, Point center, double radius);

#endif
