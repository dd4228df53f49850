// One tick of a lone wheeled vehicle, which touches no other body. The kernels and the C build both
// run this, from the keys that a terrain gatherer found.
#ifndef JOUNCE_SHADERS_VEHICLE_H
#define JOUNCE_SHADERS_VEHICLE_H

#include "shaders/manifold.h"
#include "shaders/wheel.h"

SHARED bool vehicle_is_grounded(WorkRef scratch, uint32_t wheel_count) {
  uint32_t grounded = 0u;
  KEEP_LOOP for (uint32_t i = 0u; i < wheel_count; i++) {
    grounded += WORK(scratch).state.wheels[i].compression > 0.0f ? 1u : 0u;
  }
  return 2u * grounded >= wheel_count;
}

SHARED void vehicle_set_road(WorkRef scratch, uint32_t wheel, Surface road) {
  WORK(scratch).road_points[wheel] = road.point;
  WORK(scratch).road_normals[wheel] = road.exists ? road.normal : v3_all(0.0f);
}

SHARED Surface vehicle_road(WorkRef scratch, uint32_t wheel) {
  Vec3 normal = WORK(scratch).road_normals[wheel];
  Surface road = {v3_dot(normal, normal) > 0.0f, WORK(scratch).road_points[wheel], normal};
  return road;
}

SHARED void vehicle_roll_wheels(WorkRef scratch, bool near_ground, INOUT(Rigid) chassis,
                                ModelRef model, Demand demand, Ground ground) {
  Rigid warm_started = AT(chassis);
  rigid_kick(REF(warm_started), WORK(scratch).state.vehicle.wheel_push,
             WORK(scratch).state.vehicle.wheel_twist);
  Vec3 total_impulse = v3_all(0.0f);
  Vec3 angular_impulse = v3_all(0.0f);
  uint32_t wheel_count = TO_UINT(demand.wheel_count);
  KEEP_LOOP for (uint32_t i = 0u; i < wheel_count; i++) {
    WheelModel wheel_model = MODEL(model).wheels[i];
    Wheel wheel = WORK(scratch).state.wheels[i];
    Footing contact = near_ground ? wheel_meet_terrain(wheel_model, demand, wheel, warm_started, ground,
                                                       vehicle_road(scratch, i))
                                  : wheel_find_footing(wheel_model, wheel, warm_started, ground);
    Vec3 impulse = wheel_solve(REF(wheel), wheel_model, demand, contact, warm_started, rigid_static());
    WORK(scratch).state.wheels[i] = wheel;
    total_impulse = v3_add(total_impulse, impulse);
    angular_impulse = v3_add(angular_impulse, v3_cross(v3_sub(contact.point, warm_started.center), impulse));
  }
  rigid_kick(chassis, total_impulse, angular_impulse);
  WORK(scratch).state.vehicle.wheel_push = total_impulse;
  WORK(scratch).state.vehicle.wheel_twist = angular_impulse;
}

// `ground` must be centred on the body's position. `near_ground` says that the hull may touch the
// terrain, or that the terrain is rough under a wheel. Where it is a constant false, the code for
// both cases is compiled out.
SHARED void vehicle_tick(WorkRef scratch, bool near_ground, ModelRef model, Controls controls,
                         Ground ground, Vec3 gravity, float tick_seconds, uint32_t substeps) {
  Body body = WORK(scratch).state.body;
  Vec3 inertia = MODEL(model).inertia;
  Rigid chassis = rigid_dynamic(MODEL(model).mass, inertia, body.orientation);
  chassis.velocity = body.velocity;
  chassis.angular_velocity = body.angular_velocity;
  if (near_ground) {
    manifold_build(scratch, model, chassis, hull_sweep(model_hull(model), body, gravity, tick_seconds),
                   ground);
  }

  vehicle_leave_deck(REF(WORK(scratch).state.vehicle));
  Intent actuation = driver_decide(REF(WORK(scratch).state.vehicle), REF(chassis), model, controls,
                                vehicle_is_grounded(scratch, MODEL(model).wheel_count), false, gravity,
                                tick_seconds);

  float seconds = tick_seconds / TO_FLOAT(substeps);
  KEEP_LOOP for (uint32_t substep = 0u; substep < substeps; substep++) {
    Demand demand =
        wheels_demand(REF(WORK(scratch).state.vehicle.steer_angle), model, actuation, seconds);
    chassis_accelerate(REF(chassis), MODEL(model).drag, actuation.thrust, gravity, seconds);
    if (near_ground) {
      manifold_warm_start(scratch, REF(chassis));
    }
    righting_turn(REF(chassis), model, actuation.righting_axis, seconds);
    vehicle_roll_wheels(scratch, near_ground, REF(chassis), model, demand, ground);
    if (near_ground) {
      manifold_solve(scratch, REF(chassis),
                     softness_of_contacts(CONTACT_HERTZ, CONTACT_DAMPING_RATIO, seconds), seconds);
    }
    rigid_advance(REF(chassis), inertia, seconds);
    if (near_ground) {
      manifold_solve(scratch, REF(chassis), softness_of_relaxing(), seconds);
      manifold_tally(scratch, chassis);
    }
  }
  WORK(scratch).state.vehicle.contact_count = 0u;
  if (near_ground) {
    manifold_cache(scratch);
    manifold_bounce(scratch, REF(chassis), MODEL(model).hull_restitution);
    manifold_tally(scratch, chassis);
  }
  WORK(scratch).state.vehicle.hull_contacts = WORK(scratch).state.vehicle.contact_count;

  Body moved = {position_move(body.position, chassis.center), chassis.orientation, chassis.velocity,
                chassis.angular_velocity};
  WORK(scratch).state.body = moved;
}

#endif
