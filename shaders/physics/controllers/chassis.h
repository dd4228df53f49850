// Converts between a vehicle's BodyState and the rigid body that its substeps move.
#ifndef JOUNCE_SHADERS_PHYSICS_CONTROLLERS_CHASSIS_H
#define JOUNCE_SHADERS_PHYSICS_CONTROLLERS_CHASSIS_H

#include "shaders/physics/math/position.h"
#include "shaders/physics/solver/rigid_body.h"

SHARED RigidBody chassis_of(ModelRef model, BodyState body) {
  RigidBody chassis = rigid_dynamic(MODEL(model).mass, MODEL(model).inertia, body.orientation);
  chassis.velocity = body.velocity;
  chassis.angular_velocity = body.angular_velocity;
  return chassis;
}

// `start` is the position that the chassis has moved from.
SHARED BodyState body_of_chassis(Position start, RigidBody chassis) {
  BodyState moved = {position_move(start, chassis.center), chassis.orientation, chassis.velocity,
                     chassis.angular_velocity};
  return moved;
}

#endif
