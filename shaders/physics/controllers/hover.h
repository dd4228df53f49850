// A hover car: four engines that cushions push on, a centre that the fields pull, and a rudder.
//
// The fields are sampled once a tick, as planes. Each substep then has one force law for every kind
// of field: a spring that carries the car's weight at its ride height and stiffens without end
// below it, a damper to match, and behind both a hard stop at the engine's skid.
#ifndef JOUNCE_SHADERS_PHYSICS_CONTROLLERS_HOVER_H
#define JOUNCE_SHADERS_PHYSICS_CONTROLLERS_HOVER_H

#include "shaders/physics/controllers/actuation.h"
#include "shaders/physics/fields/field.h"

// rad/s of the spring that levels a car, and 1/s at which its turn follows the steering.
#define LEVELLING_RATE 7.0f
#define RUDDER_RATE 8.0f
// Cosine of the steepest surface, from the way that is up, that a car levels itself to.
#define LEVELLING_COSINE 0.5f
// 1/s at which a skid's overlap with a surface is removed.
#define SKID_RATE 20.0f
#define SKID_MAX_SWEEPS 8
// The longest substep of a distant car, in seconds.
#define FAR_STEP 0.01f

// The forces and targets of a hover car that hold for all of a tick's substeps.
STRUCT(HoverActuation) {
  Vec3 gravity;
  Vec3 up;       // the direction that the car levels to
  float support; // 0 in free flight, and 1 on a cushion
  Vec3 thrust;   // m/s^2, in the car's axes
  float turn_rate;
  float brake;
  Axes start; // the car's axes at the start of the tick
};

// Strafe travels in the handbrake's bits, in two's complement.
SHARED Controls controls_with_strafe(Controls controls, float strafe) {
  controls.handbrake =
      TO_FLOAT(control_steps(strafe, PEDAL_STEPS / 2u) & PEDAL_STEPS) / TO_FLOAT(PEDAL_STEPS);
  return controls;
}

SHARED float controls_strafe(Controls controls) {
  float steps = floorf(controls.handbrake * TO_FLOAT(PEDAL_STEPS) + 0.5f);
  float most = TO_FLOAT(PEDAL_STEPS >> 1u);
  return (steps > most ? steps - TO_FLOAT(PEDAL_STEPS + 1u) : steps) / most;
}

// Point 0 to 3 is an engine, and 4 the middle of them.
SHARED Vec3 hover_point(ModelRef model, uint32_t point) {
  return point < ENGINES ? MODEL(model).hover.engines[point] : MODEL(model).hover.middle;
}

SHARED FieldSum hover_sample_fields(Fields fields, ModelRef model, BodyState body, uint32_t point,
                                    float tick_seconds) {
  Position start =
      position_move(body.position, quat_rotate(body.orientation, hover_point(model, point)));
  return fields_sum(fields, start, body.velocity, 0.5f * tick_seconds,
                    MODEL(model).hover.ride_height);
}

// A distant car samples only at its centre, and reuses those planes for each engine.
SHARED EngineSample engine_from_center(EngineSample surfaces, ModelRef model, Axes axes,
                                       uint32_t engine) {
  Vec3 arm = axes_to_world(axes, v3_sub(hover_point(model, engine), MODEL(model).hover.middle));
  UNROLL for (uint32_t i = 0u; i < CUSHIONS_PER_ENGINE; i++) {
    surfaces.nearest[i].clearance += v3_dot(surfaces.nearest[i].normal, arm);
  }
  return surfaces;
}

SHARED uint32_t distant_substeps(float tick_seconds, uint32_t substeps) {
  uint32_t needed = TO_UINT(ceilf(0.999f * tick_seconds / FAR_STEP));
  return needed < substeps ? needed : substeps;
}

STRUCT(HoverSamples) {
  EngineSample engines[ENGINES];
  CenterSample center;
};

// The part of a tick that comes before the substeps. The surface that carries the car passes on any
// change of its own velocity, so a car stays over a platform that starts, stops or turns. Returns
// the turbo's thrust.
SHARED float hover_begin(INOUT(HoverState) hover, INOUT(Vehicle) vehicle, INOUT(RigidBody) chassis,
                         ModelRef model, CenterSample center, bool boosts, float seconds) {
  if (AT(hover).has_moved != 0u) {
    Vec3 change = v3_sub(center.velocity, AT(hover).carrier_velocity);
    AT(chassis).velocity = v3_add(AT(chassis).velocity, v3_reject(change, AT(chassis).axes.y));
  }
  AT(hover).carrier_velocity = center.velocity;
  AT(hover).has_moved = 1u;
  return turbo_burn(vehicle, model, boosts, seconds);
}

// `boost` is the thrust that hover_begin returned.
SHARED HoverActuation hover_actuation(ModelRef model, HoverSamples samples, Axes axes,
                                      Controls controls, float boost, Vec3 gravity) {
  HoverActuation actuation;
  actuation.gravity = v3_add_scaled(v3_scale(gravity, 1.0f - v3_length(samples.center.down)),
                                    samples.center.down, MODEL(model).hover.pull);
  Vec3 world_up = v3_scale(v3_unit(actuation.gravity), -1.0f);
  Vec3 lift = v3_all(0.0f);
  UNROLL for (uint32_t i = 0u; i < ENGINES * CUSHIONS_PER_ENGINE; i++) {
    Cushion cushion = samples.engines[i / CUSHIONS_PER_ENGINE].nearest[i % CUSHIONS_PER_ENGINE];
    float under =
        clamp_float((v3_dot(cushion.normal, world_up) - LEVELLING_COSINE) * 5.0f, 0.0f, 1.0f);
    lift = v3_add_scaled(lift, cushion_lift(cushion), under / TO_FLOAT(ENGINES));
  }
  actuation.up = v3_unit(v3_add_scaled(lift, world_up, 0.02f));
  actuation.support = min_float(4.0f * v3_length(lift), 1.0f);
  float engine = controls.throttle * (controls.throttle < 0.0f ? MODEL(model).hover.reverse
                                                               : MODEL(model).hover.thrust);
  actuation.thrust = v3(-controls_strafe(controls) * MODEL(model).hover.strafe, 0.0f,
                        engine + boost / MODEL(model).mass);
  actuation.turn_rate = -controls.steer * MODEL(model).hover.turn_rate *
                        (1.0f + controls.brake * MODEL(model).hover.brake_turn);
  actuation.brake = controls.brake * MODEL(model).hover.brake;
  actuation.start = axes;
  return actuation;
}

// How far an engine is from a cushion's plane, `elapsed` seconds into the tick.
SHARED float cushion_clearance(Cushion cushion, Vec3 travelled, float elapsed) {
  return cushion.clearance + v3_dot(cushion.normal, travelled) - cushion.approach * elapsed;
}

// All engines see the same velocity, so no side is favoured. Only the damper is implicit, which
// leaves the ride height the same at any step.
SHARED void hover_apply_cushions(INOUT(RigidBody) chassis, ModelRef model, HoverSamples samples,
                                 HoverActuation actuation, float elapsed, float seconds) {
  RigidBody now = AT(chassis);
  float pull = MODEL(model).hover.pull;
  float share = seconds * MODEL(model).mass / TO_FLOAT(ENGINES);
  Vec3 impulse = v3_all(0.0f);
  Vec3 angular_impulse = v3_all(0.0f);
  UNROLL for (uint32_t engine = 0u; engine < ENGINES; engine++) {
    Vec3 own = MODEL(model).hover.engines[engine];
    Vec3 arm = axes_to_world(now.axes, own);
    Vec3 travelled = v3_sub(v3_add(now.center, arm), axes_to_world(actuation.start, own));
    Vec3 velocity = rigid_velocity_at(now, arm);
    Vec3 lift = v3_scale(samples.engines[engine].other_lift, pull);
    UNROLL for (uint32_t i = 0u; i < CUSHIONS_PER_ENGINE; i++) {
      Cushion cushion = samples.engines[engine].nearest[i];
      float ratio = cushion_ratio(cushion, cushion_clearance(cushion, travelled, elapsed));
      float stiffness = 2.0f * pull * cushion.strength * ratio * (ratio + 1.0f) * (ratio + 1.0f) /
                        max_float(cushion.reach, 1e-3f);
      float damping =
          2.0f * MODEL(model).hover.damping_ratio * sqrtf(stiffness) + seconds * stiffness;
      damping /= 1.0f + seconds * damping * MODEL(model).hover.inverse_mass_ratio;
      float rising = v3_dot(cushion.normal, velocity) - cushion.approach;
      lift = v3_add_scaled(
          lift, cushion.normal,
          max_float(pull * cushion.strength * ratio * ratio - damping * rising, 0.0f));
    }
    impulse = v3_add_scaled(impulse, lift, share);
    angular_impulse = v3_add_scaled(angular_impulse, v3_cross(arm, lift), share);
  }
  rigid_apply_impulse(chassis, impulse, angular_impulse);
}

SHARED void hover_steer(INOUT(RigidBody) chassis, HoverActuation actuation, CenterSample center,
                        float seconds) {
  Vec3 up = AT(chassis).axes.y;
  Vec3 spin = v3_sub(AT(chassis).angular_velocity, center.angular_velocity);
  float rudder = seconds * RUDDER_RATE;
  Vec3 change = v3_scale(up, (actuation.turn_rate - v3_dot(spin, up)) * rudder / (1.0f + rudder));

  // Upside down, every way back is equally short, and rolling takes the least torque.
  float upright = v3_dot(up, actuation.up);
  Vec3 tilt = v3_cross(up, actuation.up);
  if (upright < 0.0f) {
    tilt = v3_unit(v3_add_scaled(tilt, AT(chassis).axes.z, 0.01f));
  }
  // On a cushion the engines damp the tilt, and leave the car free to follow a loop.
  float damping =
      2.0f * LEVELLING_RATE * seconds * (1.0f - actuation.support * max_float(upright, 0.0f));
  change = v3_add_scaled(change, tilt, LEVELLING_RATE * LEVELLING_RATE * seconds);
  change = v3_add_scaled(change, v3_reject(spin, up), -damping / (1.0f + damping));
  AT(chassis).angular_velocity = v3_add(AT(chassis).angular_velocity, change);
}

// All that changes the car's velocity in one substep, except for contacts.
SHARED void hover_accelerate(INOUT(RigidBody) chassis, ModelRef model, HoverSamples samples,
                             HoverActuation actuation, float elapsed, float seconds) {
  hover_apply_cushions(chassis, model, samples, actuation, elapsed, seconds);
  hover_steer(chassis, actuation, samples.center, seconds);
  Axes axes = AT(chassis).axes;
  Vec3 own = axes_to_local(axes, v3_sub(AT(chassis).velocity, samples.center.velocity));
  own =
      v3_add_scaled(own, v3_add(actuation.thrust, axes_to_local(axes, actuation.gravity)), seconds);
  float drag = 1.0f + seconds * MODEL(model).hover.drag;
  float braked = drag + seconds * actuation.brake;
  own = v3(own.x / (braked + seconds * actuation.support * MODEL(model).hover.grip), own.y / drag,
           own.z / braked);
  AT(chassis).velocity = v3_add(axes_to_world(axes, own), samples.center.velocity);
}

// One sweep of the skids as speculative contacts with no friction. Returns whether any pushed.
SHARED bool hover_solve_skids(INOUT(RigidBody) chassis, INOUT(ImpactSum) impact, ModelRef model,
                              HoverSamples samples, HoverActuation actuation, float elapsed,
                              float seconds) {
  bool held = false;
  UNROLL for (uint32_t i = 0u; i < ENGINES * CUSHIONS_PER_ENGINE; i++) {
    Cushion cushion = samples.engines[i / CUSHIONS_PER_ENGINE].nearest[i % CUSHIONS_PER_ENGINE];
    Vec3 own = MODEL(model).hover.engines[i / CUSHIONS_PER_ENGINE];
    Vec3 arm = axes_to_world(AT(chassis).axes, own);
    Vec3 travelled = v3_sub(v3_add(AT(chassis).center, arm), axes_to_world(actuation.start, own));
    float gap = cushion_clearance(cushion, travelled, elapsed) - MODEL(model).hover.skid_radius;
    float allowed = gap > 0.0f ? gap / seconds : max_float(gap * SKID_RATE, -CONTACT_PUSH_SPEED);
    float excess =
        cushion.approach - v3_dot(cushion.normal, rigid_velocity_at(AT(chassis), arm)) - allowed;
    if (excess > SOLVER_TOLERANCE) {
      Vec3 impulse = v3_scale(
          cushion.normal, excess / rigid_inverse_effective_mass(AT(chassis), arm, cushion.normal));
      rigid_apply_impulse(chassis, impulse, v3_cross(arm, impulse));
      AT(impact) = impact_sum_add(AT(impact), impulse, cushion.normal,
                                  v3_add_scaled(v3_add(AT(chassis).center, arm), cushion.normal,
                                                -MODEL(model).hover.skid_radius));
      held = true;
    }
  }
  return held;
}

// The substeps of a car that touches no body and no terrain. Returns the impulses on its skids.
SHARED ImpactSum hover_step_alone(INOUT(RigidBody) chassis, ModelRef model, HoverSamples samples,
                                  HoverActuation actuation, float tick_seconds, uint32_t substeps) {
  float seconds = tick_seconds / TO_FLOAT(substeps);
  ImpactSum impact = impact_sum_none();
  KEEP_LOOP for (uint32_t substep = 0u; substep < substeps; substep++) {
    float elapsed = TO_FLOAT(substep) * seconds;
    hover_accelerate(chassis, model, samples, actuation, elapsed, seconds);
    KEEP_LOOP for (int32_t left = SKID_MAX_SWEEPS; left > 0;) {
      bool held =
          hover_solve_skids(chassis, REF(impact), model, samples, actuation, elapsed, seconds);
      left = held ? left - 1 : 0;
    }
    rigid_integrate_position(chassis, MODEL(model).inertia, seconds);
  }
  return impact;
}

#endif
