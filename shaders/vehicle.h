// One tick of a wheeled vehicle that touches no other body. The step kernel and the C build both
// run this, from the keys that a gatherer found.
#ifndef JOUNCE_SHADERS_VEHICLE_H
#define JOUNCE_SHADERS_VEHICLE_H

#include "shaders/manifold.h"
#include "shaders/wheel.h"

SHARED bool vehicle_is_grounded(WorkRef work, uint32_t wheel_count) {
  uint32_t grounded = 0u;
  KEEP_LOOP for (uint32_t i = 0u; i < wheel_count; i++) {
    grounded += WORK(work).state.wheels[i].compression > 0.0f ? 1u : 0u;
  }
  return 2u * grounded >= wheel_count;
}

SHARED void vehicle_set_road(WorkRef work, uint32_t wheel, Surface road) {
  WORK(work).road_points[wheel] = road.point;
  WORK(work).road_normals[wheel] = road.exists ? road.normal : v3_all(0.0f);
}

SHARED Surface vehicle_road(WorkRef work, uint32_t wheel) {
  Vec3 normal = WORK(work).road_normals[wheel];
  Surface road = {v3_dot(normal, normal) > 0.0f, WORK(work).road_points[wheel], normal};
  return road;
}

SHARED void vehicle_roll_wheels(WorkRef work, bool near_ground, INOUT(Rigid) chassis,
                                ModelRef model, Demand demand, Ground ground) {
  Rigid expected = AT(chassis);
  rigid_kick(REF(expected), WORK(work).state.vehicle.wheel_push,
             WORK(work).state.vehicle.wheel_twist);
  Vec3 push = v3_all(0.0f);
  Vec3 twist = v3_all(0.0f);
  uint32_t wheel_count = TO_UINT(demand.wheel_count);
  KEEP_LOOP for (uint32_t i = 0u; i < wheel_count; i++) {
    WheelModel wheel_model = MODEL(model).wheels[i];
    Wheel wheel = WORK(work).state.wheels[i];
    Footing footing = near_ground ? wheel_meet_terrain(wheel_model, demand, wheel, expected, ground,
                                                       vehicle_road(work, i))
                                  : wheel_find_footing(wheel_model, wheel, expected, ground);
    Vec3 impulse = wheel_solve(REF(wheel), wheel_model, demand, footing, expected, rigid_static());
    WORK(work).state.wheels[i] = wheel;
    push = v3_add(push, impulse);
    twist = v3_add(twist, v3_cross(v3_sub(footing.point, expected.center), impulse));
  }
  rigid_kick(chassis, push, twist);
  WORK(work).state.vehicle.wheel_push = push;
  WORK(work).state.vehicle.wheel_twist = twist;
}

// `ground` must be centred on the body's position. `near_ground` says that the hull may touch the
// terrain, or that it is rough under a wheel. Where it is a constant false, the code for neither is
// compiled.
SHARED void vehicle_tick(WorkRef work, bool near_ground, ModelRef model, Controls controls,
                         Ground ground, Vec3 gravity, float tick_seconds, uint32_t substeps) {
  Body body = WORK(work).state.body;
  Vec3 inertia = MODEL(model).inertia;
  Rigid chassis = rigid_dynamic(MODEL(model).mass, inertia, body.orientation);
  chassis.velocity = body.velocity;
  chassis.angular_velocity = body.angular_velocity;
  if (near_ground) {
    manifold_build(work, model, chassis, hull_sweep(model_hull(model), body, gravity, tick_seconds),
                   ground);
  }

  vehicle_leave_deck(REF(WORK(work).state.vehicle));
  Intent intent = driver_decide(REF(WORK(work).state.vehicle), REF(chassis), model, controls,
                                vehicle_is_grounded(work, MODEL(model).wheel_count), false, gravity,
                                tick_seconds);

  float seconds = tick_seconds / TO_FLOAT(substeps);
  KEEP_LOOP for (uint32_t substep = 0u; substep < substeps; substep++) {
    Demand demand =
        wheels_demand(REF(WORK(work).state.vehicle.steer_angle), model, intent, seconds);
    chassis_accelerate(REF(chassis), MODEL(model).drag, intent.thrust, gravity, seconds);
    if (near_ground) {
      manifold_warm_start(work, REF(chassis));
    }
    righting_turn(REF(chassis), model, intent.righting_axis, seconds);
    vehicle_roll_wheels(work, near_ground, REF(chassis), model, demand, ground);
    if (near_ground) {
      manifold_solve(work, REF(chassis),
                     softness_of_contacts(CONTACT_HERTZ, CONTACT_DAMPING_RATIO, seconds), seconds);
    }
    rigid_advance(REF(chassis), inertia, seconds);
    if (near_ground) {
      manifold_solve(work, REF(chassis), softness_of_relaxing(), seconds);
      manifold_tally(work, chassis);
    }
  }
  WORK(work).state.vehicle.contact_count = 0u;
  if (near_ground) {
    manifold_cache(work);
    manifold_bounce(work, REF(chassis), MODEL(model).hull_restitution);
    manifold_tally(work, chassis);
  }
  WORK(work).state.vehicle.hull_contacts = WORK(work).state.vehicle.contact_count;

  Body moved = {position_move(body.position, chassis.center), chassis.orientation, chassis.velocity,
                chassis.angular_velocity};
  WORK(work).state.body = moved;
}

#endif
