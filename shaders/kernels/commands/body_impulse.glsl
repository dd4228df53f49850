// Waking a body and applying an impulse to it between ticks, for commands and explosions.
#include "shaders/physics/solver/rigid_body.h"

void body_wake(uint slot) {
  tick_states[slot].sleep = SleepState(0, 0, vec3(0), 0, Quat(vec3(0), 0));
}

// `moment` is about the centre of mass.
void body_apply_impulse(uint slot, vec3 impulse, vec3 moment) {
  BodyState body = bodies[slot];
  Axes axes = quat_axes(quat_multiply(body.orientation, body_properties[slot].principal));
  if (slot_is_dynamic(slot)) {
    bodies[slot].velocity = limit_velocity(body.velocity + impulse / body_properties[slot].mass);
    bodies[slot].angular_velocity = limit_angular_velocity(
        body.angular_velocity + axes_apply(axes, 1 / body_properties[slot].inertia, moment));
  }
}
