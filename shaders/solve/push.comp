#version 460
// Reads solver bodies and their accumulators. Integrates velocities and applies the warm start and
// the wheels' impulses. Terrain vehicles do all that in solve/drive.comp. An invocation handles one
// body.
#include "shaders/store.glsl"

#include "shaders/solve/mover.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_LISTED(at, LIST_PUSHED) {
    uint slot = list_item(LIST_PUSHED, at);
    Rigid rigid = mover_forecast(slot, true);
    bool has_wheel_impulses = mover_is(slot, MOVER_IS_OWED_BY_WHEELS);
    vec3 impulse = vec3(0);
    vec3 angular_impulse = vec3(0);
    if (has_wheel_impulses) {
      Owed accumulator = dealings[slot].by_wheels;
      impulse = owed_part(accumulator, 0) / rigid.inverse_mass;
      angular_impulse = owed_part(accumulator, 3) / rigid.inverse_mass;
      rigid_kick(rigid, impulse, angular_impulse);
      dealings[slot].by_wheels = NOTHING_OWED;
    }
    if (has_wheel_impulses || parameters.elapsed == 0) {
      vehicles[slot].wheel_push = impulse;
      vehicles[slot].wheel_twist = angular_impulse;
    }
    mover_push(slot, rigid);
  }
}
