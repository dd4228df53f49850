#version 460
// Reads the terrain and the solver bodies of terrain vehicles, whose wheels touch nothing else.
// Starts their substep: integrates velocities, applies the warm start and solves the wheels. An
// invocation handles one vehicle. No other invocation needs that vehicle before the contacts, so
// one kernel can do all three.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/solver/solver_body.glsl"
#include "shaders/physics/controllers/wheel.h"

layout(local_size_x = LIST_GROUP) in;

void begin_vehicle_substep(uint slot) {
  uint model = ref_model(solver_bodies[slot].controller_ref);
  uint entry = solver_body_entry(slot);
  Ground ground = ground_around(worlds[solver_bodies[slot].world].terrain, bodies[slot].position);
  WheeledState vehicle = wheeled_states[entry];
  WheelDemand demand =
      wheel_demand_update(vehicle.steer_angle, model, actuations[entry], substep_seconds());
  RigidBody chassis = solver_body_integrate_velocity(slot, false);
  RigidBody warm_started = chassis;
  rigid_apply_impulse(warm_started, vehicle.wheel_impulse, vehicle.wheel_angular_impulse);
  vec3 total_impulse = vec3(0);
  vec3 angular_impulse = vec3(0);
  KEEP_LOOP for (uint i = 0; i < models[model].wheel_count; i++) {
    WheelModel wheel_model = models[model].wheels[i];
    Wheel wheel = wheels[wheel_row_index(entry, i)];
    WheelContact contact = wheel_contact_by_ray(wheel_model, wheel, warm_started, ground);
    vec3 impulse = wheel_solve(wheel, wheel_model, demand, contact, warm_started, rigid_static());
    wheels[wheel_row_index(entry, i)] = wheel;
    total_impulse += impulse;
    angular_impulse += cross(contact.point - warm_started.center, impulse);
  }
  rigid_apply_impulse(chassis, total_impulse, angular_impulse);
  solver_body_begin_substep(slot, chassis);
  wheeled_states[entry].wheel_impulse = total_impulse;
  wheeled_states[entry].wheel_angular_impulse = angular_impulse;
  wheeled_states[entry].steer_angle = vehicle.steer_angle;
  // Unchanged, but writing it makes the store a whole 16 bytes.
  wheeled_states[entry].turbo_used = vehicle.turbo_used;
}

void main() {
  FOR_LISTED(at, LIST_TERRAIN_VEHICLES) {
    begin_vehicle_substep(list_item(LIST_TERRAIN_VEHICLES, at));
  }
}
