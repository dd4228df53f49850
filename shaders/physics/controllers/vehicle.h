// One tick of a lone wheeled vehicle, which touches no other body. The kernels and the C build both
// run this, from the keys that a terrain gatherer found. The predictor also runs its substeps among
// obstacles; see vehicle_scratch.h.
#ifndef JOUNCE_SHADERS_PHYSICS_CONTROLLERS_VEHICLE_H
#define JOUNCE_SHADERS_PHYSICS_CONTROLLERS_VEHICLE_H

#include "shaders/physics/controllers/chassis.h"
#include "shaders/physics/controllers/wheel.h"
#include "shaders/physics/solver/hull_manifold.h"

SHARED bool vehicle_is_grounded(ScratchRef scratch, uint32_t wheel_count) {
  uint32_t grounded = 0u;
  KEEP_LOOP for (uint32_t i = 0u; i < wheel_count; i++) {
    grounded += SCRATCH(scratch).state.wheels[i].compression > 0.0f ? 1u : 0u;
  }
  return 2u * grounded >= wheel_count;
}

SHARED void vehicle_set_road(ScratchRef scratch, uint32_t wheel, Surface road) {
  SCRATCH(scratch).road_points[wheel] = road.point;
  SCRATCH(scratch).road_normals[wheel] = road.exists ? road.normal : v3_all(0.0f);
}

SHARED Surface vehicle_road(ScratchRef scratch, uint32_t wheel) {
  Vec3 normal = SCRATCH(scratch).road_normals[wheel];
  Surface road = {v3_dot(normal, normal) > 0.0f, SCRATCH(scratch).road_points[wheel], normal};
  return road;
}

// Each wheel stands on the higher of the terrain and any obstacle under it.
SHARED void vehicle_solve_wheels(ScratchRef scratch, bool near_ground, INOUT(RigidBody) chassis,
                                 ModelRef model, WheelDemand demand, Ground ground) {
  RigidBody warm_started = AT(chassis);
  rigid_apply_impulse(REF(warm_started), SCRATCH(scratch).state.vehicle.wheel_impulse,
                      SCRATCH(scratch).state.vehicle.wheel_angular_impulse);
  Vec3 total_impulse = v3_all(0.0f);
  Vec3 angular_impulse = v3_all(0.0f);
  GroundMotion motion = ground_motion_none();
  uint32_t wheel_count = TO_UINT(demand.wheel_count);
  KEEP_LOOP for (uint32_t i = 0u; i < wheel_count; i++) {
    WheelModel wheel_model = MODEL(model).wheels[i];
    Wheel wheel = SCRATCH(scratch).state.wheels[i];
    WheelContact contact = near_ground
                               ? wheel_contact_on_terrain(wheel_model, demand, wheel, warm_started,
                                                          ground, vehicle_road(scratch, i))
                               : wheel_contact_by_ray(wheel_model, wheel, warm_started, ground);
    RigidBody under = rigid_static();
    if (HAS_OBSTACLES(scratch)) {
      WheelSupport support = OBSTACLES(scratch).supports[i];
      WheelContact supported =
          wheel_contact_on_road(wheel_model, demand, warm_started, support.road);
      if (wheel_contact_is_higher(supported, contact)) {
        contact = supported;
        contact.friction = support.friction;
        under = support.body;
      }
      ground_motion_add(REF(motion), model, warm_started, under, contact, 1.0f);
    }
    Vec3 impulse = wheel_solve(REF(wheel), wheel_model, demand, contact, warm_started, under);
    SCRATCH(scratch).state.wheels[i] = wheel;
    total_impulse = v3_add(total_impulse, impulse);
    angular_impulse =
        v3_add(angular_impulse, v3_cross(v3_sub(contact.point, warm_started.center), impulse));
  }
  rigid_apply_impulse(chassis, total_impulse, angular_impulse);
  SCRATCH(scratch).state.vehicle.wheel_impulse = total_impulse;
  SCRATCH(scratch).state.vehicle.wheel_angular_impulse = angular_impulse;
  if (HAS_OBSTACLES(scratch)) {
    SCRATCH(scratch).state.vehicle.ground_velocity =
        ground_motion_velocity(motion, SCRATCH(scratch).state.vehicle.ground_velocity);
  }
}

// `inertia` is the model's.
SHARED void vehicle_substep(ScratchRef scratch, bool near_ground, INOUT(RigidBody) chassis,
                            ModelRef model, Vec3 inertia, Actuation actuation, Ground ground,
                            Vec3 gravity, float seconds) {
  WheelDemand demand = wheel_demand_update(REF(SCRATCH(scratch).state.vehicle.steer_angle), model,
                                           actuation, seconds);
  chassis_accelerate(chassis, MODEL(model).drag, actuation.thrust, gravity, seconds);
  if (near_ground) {
    manifold_warm_start(scratch, chassis);
  }
  righting_apply_torque(chassis, model, actuation.righting_axis, seconds);
  vehicle_solve_wheels(scratch, near_ground, chassis, model, demand, ground);
  manifold_end_substep(scratch, near_ground, chassis, inertia, seconds);
}

// Follows the last substep, and leaves the result in the scratch's state.
SHARED void vehicle_end_tick(ScratchRef scratch, bool near_ground, RigidBody chassis,
                             ModelRef model) {
  SCRATCH(scratch).state.vehicle.contact_count = 0u;
  uint32_t pressed = 0u;
  if (near_ground) {
    pressed = manifold_end_tick(scratch, REF(chassis), MODEL(model).hull_restitution);
  }
  SCRATCH(scratch).state.vehicle.hull_contacts = pressed;
  SCRATCH(scratch).state.body = body_of_chassis(SCRATCH(scratch).state.body.position, chassis);
}

// `ground` must be centred on the body's position. `near_ground` says that the hull may touch the
// terrain, or that the terrain is rough under a wheel. Where it is a constant false, the code for
// both cases is compiled out.
SHARED void vehicle_tick(ScratchRef scratch, bool near_ground, ModelRef model, Controls controls,
                         Ground ground, Vec3 gravity, float tick_seconds, uint32_t substeps) {
  BodyState body = SCRATCH(scratch).state.body;
  Vec3 inertia = MODEL(model).inertia;
  RigidBody chassis = chassis_of(model, body);
  if (near_ground) {
    manifold_build(scratch, model, chassis,
                   hull_sweep(model_hull(model), body, gravity, tick_seconds), ground);
  }

  vehicle_reset_ground_velocity(REF(SCRATCH(scratch).state.vehicle));
  Actuation actuation = actuation_from_controls(
      REF(SCRATCH(scratch).state.vehicle), REF(chassis), model, controls,
      vehicle_is_grounded(scratch, MODEL(model).wheel_count), false, gravity, tick_seconds);

  float seconds = tick_seconds / TO_FLOAT(substeps);
  KEEP_LOOP for (uint32_t substep = 0u; substep < substeps; substep++) {
    vehicle_substep(scratch, near_ground, REF(chassis), model, inertia, actuation, ground, gravity,
                    seconds);
  }
  vehicle_end_tick(scratch, near_ground, chassis, model);
}

#endif
