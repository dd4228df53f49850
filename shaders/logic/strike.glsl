// Waking a body and applying an impulse to it between ticks, for commands and explosions.
#include "shaders/rigid.h"

void wake(uint slot) { standings[slot].rest = Rest(0, 0, vec3(0), 0, Quat(vec3(0), 0)); }

// `moment` is about the centre of mass.
void strike(uint slot, vec3 impulse, vec3 moment) {
  Body body = bodies[slot];
  Axes axes = quat_axes(quat_multiply(body.orientation, solids[slot].principal));
  if (solids[slot].role != ROLE_STATIC) {
    bodies[slot].velocity = limit_velocity(body.velocity + impulse / solids[slot].mass);
    bodies[slot].angular_velocity = limit_angular_velocity(
        body.angular_velocity + axes_apply(axes, 1 / solids[slot].inertia, moment));
  }
}
