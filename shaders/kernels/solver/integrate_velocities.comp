#version 460
// Reads solver bodies and their accumulators. Integrates velocities and applies the warm start and
// the wheels' impulses. Terrain vehicles do all that in kernels/controllers/terrain_vehicles.comp.
// An invocation handles one body.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/solver/solver_body.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_LISTED(at, LIST_INTEGRATED) {
    uint slot = list_item(LIST_INTEGRATED, at);
    RigidBody rigid = solver_body_integrate_velocity(slot, true);
    bool has_wheel_impulses = solver_body_has_flag(slot, SOLVER_BODY_ACCUMULATES_WHEELS);
    vec3 impulse = vec3(0);
    vec3 angular_impulse = vec3(0);
    if (has_wheel_impulses) {
      ImpulseAccumulator accumulator = solver_bodies_cold[slot].wheel_accumulator;
      impulse = accumulator_read(accumulator, 0) / rigid.inverse_mass;
      angular_impulse = accumulator_read(accumulator, 3) / rigid.inverse_mass;
      rigid_apply_impulse(rigid, impulse, angular_impulse);
      solver_bodies_cold[slot].wheel_accumulator = ACCUMULATOR_ZERO;
    }
    if (has_wheel_impulses || parameters.elapsed == 0) {
      solver_body_store_wheel_load(slot, WheelLoad(impulse, angular_impulse));
    }
    solver_body_begin_substep(slot, rigid);
  }
}
