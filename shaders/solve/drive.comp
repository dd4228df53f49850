#version 460
// Reads the terrain and the solver bodies of terrain vehicles, whose wheels touch nothing else.
// Starts their substep: integrates velocities, applies the warm start and solves the wheels. An
// invocation handles one vehicle. No other invocation needs that vehicle before the contacts, so
// one kernel can do all three.
#include "shaders/store.glsl"

#include "shaders/solve/mover.glsl"
#include "shaders/wheel.h"

layout(local_size_x = LIST_GROUP) in;

void begin_vehicle_substep(uint slot) {
  uint model = movers[slot].model;
  Ground ground = ground_around(worlds[movers[slot].world].terrain, bodies[slot].position);
  Vehicle vehicle = vehicles[slot];
  Demand demand =
      wheels_demand(vehicle.steer_angle, model, dealings[slot].intent, substep_seconds());
  Rigid chassis = mover_forecast(slot, false);
  Rigid warm_started = chassis;
  rigid_kick(warm_started, vehicle.wheel_push, vehicle.wheel_twist);
  vec3 total_impulse = vec3(0);
  vec3 angular_impulse = vec3(0);
  KEEP_LOOP for (uint i = 0; i < models[model].wheel_count; i++) {
    WheelModel wheel_model = models[model].wheels[i];
    Wheel wheel = wheels[row_of(slot, i)];
    Footing contact = wheel_find_footing(wheel_model, wheel, warm_started, ground);
    vec3 impulse = wheel_solve(wheel, wheel_model, demand, contact, warm_started, rigid_static());
    wheels[row_of(slot, i)] = wheel;
    total_impulse += impulse;
    angular_impulse += cross(contact.point - warm_started.center, impulse);
  }
  rigid_kick(chassis, total_impulse, angular_impulse);
  mover_push(slot, chassis);
  vehicles[slot].wheel_push = total_impulse;
  vehicles[slot].wheel_twist = angular_impulse;
  vehicles[slot].steer_angle = vehicle.steer_angle;
  // Unchanged, but writing it makes the store a whole 16 bytes.
  vehicles[slot].turbo_used = vehicle.turbo_used;
}

void main() {
  FOR_LISTED(at, LIST_DRIVERS) { begin_vehicle_substep(list_item(LIST_DRIVERS, at)); }
}
