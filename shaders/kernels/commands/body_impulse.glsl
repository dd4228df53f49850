// Waking a body and applying an impulse to it between ticks, for commands and explosions.
#include "shaders/physics/joints/axis_locks.h"

void body_wake(uint slot) {
  tick_states[slot].sleep = SleepState(0, 0, vec3(0), 0, Quat(vec3(0), 0));
}

// `moment` is about the centre of mass.
void body_apply_impulse(uint slot, vec3 impulse, vec3 moment) {
  BodyState body = bodies[slot];
  RigidBody rigid = rigid_dynamic(body_properties[slot].mass, body_properties[slot].inertia,
                                  quat_multiply(body.orientation, body_properties[slot].principal));
  rigid.velocity = body.velocity + impulse / body_properties[slot].mass;
  rigid.angular_velocity =
      body.angular_velocity + axes_apply(rigid.axes, rigid.inverse_inertia, moment);
  if (slot_is_locked(slot)) {
    rigid_lock_velocities(rigid, body_properties[slot].flags);
  }
  if (slot_is_dynamic(slot)) {
    bodies[slot].velocity = limit_velocity(rigid.velocity);
    bodies[slot].angular_velocity = limit_angular_velocity(rigid.angular_velocity);
  }
}
