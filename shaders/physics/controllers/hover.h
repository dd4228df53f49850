// The controller of a hover car: four engines that cushions push on, a centre that the fields pull,
// and a rudder. hooks.h describes the tables and hooks.
//
// The fields are sampled once a tick, as planes. Each substep then has one force law for every kind
// of field: a spring that carries the car's weight at its ride height and stiffens without end
// below it, a damper to match, and behind both a hard stop at the engine's skid.
#ifndef JOUNCE_SHADERS_PHYSICS_CONTROLLERS_HOVER_H
#define JOUNCE_SHADERS_PHYSICS_CONTROLLERS_HOVER_H

#include "shaders/physics/controllers/actuation.h"
#include "shaders/physics/controllers/hooks.h"
#include "shaders/physics/fields/field.h"

#define HOVER_DESCRIPTION "a hover car"

STRUCT(HoverState) {
  Vec3 carrier_velocity; // the last tick's CenterSample.velocity
  float clearance;       // the last tick's HoverSamples.clearance
  float turbo_used;      // the fraction of the tank, 0 to 1
  float boost;           // N: the turbo's thrust in this tick
  uint32_t hull_contacts;
  uint32_t is_distant;
  uint32_t has_moved; // it has been stepped since it was spawned or teleported
  uint32_t padding[3];
};

// clang-format off
#define HOVER_STATE_FIELDS(X) \
  X(turbo_used,       SAVED,    RANGE(0, 1), \
    NUMBER(turbo_used), COMPUTED(turbo, 1 - record->turbo_used), STEPS(driver, 1, OWN_FINE_STEPS)) \
  X(hull_contacts,    SAVED,    NONE, \
    NUMBER(hull_contacts), NUMBER(hull_contacts), FLAG(hull_touches)) \
  X(carrier_velocity, SAVED,    RANGE(-1e12f, 1e12f), \
    IN(hover, VECTOR(carried)), NONE, STEPS(carried, 0, OWN_VELOCITY_STEPS)) \
  X(clearance,        UNHASHED, FINITE, \
    IN(hover, NUMBER(clearance)), IN(hover, COMPUTED(clearance, HOVER_CLEARANCE(record))), NONE) \
  X(is_distant,       SAVED,    NONE, \
    IN(hover, FLAG(distant)), IN(hover, FLAG(distant)), FLAG(distant)) \
  X(has_moved,        SAVED,    NONE, PRESENCE(hover), NONE, PRESENCE(carried)) \
  X(boost,            SCRATCH,  NONE, NONE, NONE, NONE) \
  X(padding,          SCRATCH,  NONE, NONE, NONE, NONE)
#define HOVER_CLEARANCE(state) \
  ((state)->has_moved != 0u && (state)->clearance < 0.5f * CUSHION_NONE ? (state)->clearance : INFINITY)

#define HOVER_CONTROL_WORDS 2u
#define HOVER_CONTROL_PARTS(SIGNED, UNSIGNED, BUTTONS) \
  SIGNED(throttle, 0u, 16u) SIGNED(steer, 16u, 16u) \
  UNSIGNED(brake, 32u, 12u) SIGNED(strafe, 44u, 12u) BUTTONS(NAMED_BUTTONS, 56u)

#define HOVER_KERNELS(KERNEL) \
  KERNEL(NARROW, CAST_WHEELS_BODIES, LIST_WHEEL_PAIRS,     WITH_FLOORS) \
  KERNEL(NARROW, CAST_WHEELS_BODIES_EXTENDED, LIST_WHEEL_PAIRS, WITH_EXTENDED) \
  KERNEL(NARROW, HOVER_AVOIDANCE,    LIST_PAIRS,           ALWAYS) \
  KERNEL(SENSE,  SAMPLE_FIELDS,      LIST_SAMPLE_FAR,      WITH_DETAIL) \
  KERNEL(SENSE,  SAMPLE_FIELDS,      LIST_SAMPLE_NEAR,     ALWAYS) \
  KERNEL(SENSE,  HOVER_FLOORS,       LIST_PAIRS,           WITH_FLOORS) \
  KERNEL(LONE,   LONE_HOVER_FAR,     LIST_LONE_HOVER_FAR,  WITH_DETAIL) \
  KERNEL(LONE,   LONE_HOVER_NEAR,    LIST_LONE_HOVER_NEAR, ALWAYS)

// Pushes and pulls are in m/s^2, and the other rates in 1/s.
#define MAX_HOVER_PUSH 1000
#define HOVER_HULL_SIZE 2, 0.7f, 4
#define HOVER_PARAMETERS(PARAMETER) \
  PARAMETER(HOVER_PULL,          0u, pull,           0.1f, MAX_HOVER_PUSH) \
  PARAMETER(HOVER_DAMPING_RATIO, 1u, damping_ratio,  0,    10) \
  PARAMETER(HOVER_THRUST,        2u, thrust,         0,    MAX_HOVER_PUSH) \
  PARAMETER(HOVER_REVERSE,       3u, reverse,        0,    MAX_HOVER_PUSH) \
  PARAMETER(HOVER_STRAFE,        4u, strafe,         0,    MAX_HOVER_PUSH) \
  PARAMETER(HOVER_DRAG,          5u, drag,           0,    100) \
  PARAMETER(HOVER_GRIP,          6u, grip,           0,    100) \
  PARAMETER(HOVER_BRAKE,         7u, air_brake,      0,    100) \
  PARAMETER(HOVER_TURN_RATE,     8u, turn_rate,      0,    10) \
  PARAMETER(HOVER_BRAKE_TURN,    9u, air_brake_turn, 0,    5)
HOVER_PARAMETERS(PARAMETER_CONSTANT)
// clang-format on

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

SHARED HoverSamples hover_samples_from_center(EngineSample surfaces, CenterSample center,
                                              ModelRef model, Axes axes) {
  HoverSamples samples;
  UNROLL for (uint32_t i = 0u; i < ENGINES; i++) {
    samples.engines[i] = engine_from_center(surfaces, model, axes, i);
  }
  samples.center = center;
  samples.clearance = surfaces.nearest[0].clearance;
  samples.padding = 0u;
  return samples;
}

SHARED float least_engine_clearance(HoverSamples samples) {
  float least = samples.engines[0].nearest[0].clearance;
  UNROLL for (uint32_t i = 1u; i < ENGINES; i++) {
    least = min_float(least, samples.engines[i].nearest[0].clearance);
  }
  return least;
}

SHARED HoverActuation hover_actuation(HoverState state, ModelRef model, ControllerInput sensed) {
  HoverSamples samples = sensed.samples;
  Controls controls = sensed.controls;
  HoverActuation actuation;
  actuation.gravity = v3_add_scaled(v3_scale(sensed.gravity, 1.0f - v3_length(samples.center.down)),
                                    samples.center.down, PARAMETER_OF(model, HOVER_PULL));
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
  float engine = controls.throttle * (controls.throttle < 0.0f ? PARAMETER_OF(model, HOVER_REVERSE)
                                                               : PARAMETER_OF(model, HOVER_THRUST));
  actuation.thrust = v3(-controls.strafe * PARAMETER_OF(model, HOVER_STRAFE), 0.0f,
                        engine + state.boost / MODEL(model).mass);
  actuation.turn_rate = -controls.steer * PARAMETER_OF(model, HOVER_TURN_RATE) *
                        (1.0f + controls.brake * PARAMETER_OF(model, HOVER_BRAKE_TURN));
  actuation.brake = controls.brake * PARAMETER_OF(model, HOVER_BRAKE);
  actuation.start = sensed.start;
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
  float pull = PARAMETER_OF(model, HOVER_PULL);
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
          2.0f * PARAMETER_OF(model, HOVER_DAMPING_RATIO) * sqrtf(stiffness) + seconds * stiffness;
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
SHARED void hover_apply_forces(INOUT(RigidBody) chassis, ModelRef model, HoverSamples samples,
                               HoverActuation actuation, float elapsed, float seconds) {
  hover_apply_cushions(chassis, model, samples, actuation, elapsed, seconds);
  hover_steer(chassis, actuation, samples.center, seconds);
  Axes axes = AT(chassis).axes;
  Vec3 own = axes_to_local(axes, v3_sub(AT(chassis).velocity, samples.center.velocity));
  own =
      v3_add_scaled(own, v3_add(actuation.thrust, axes_to_local(axes, actuation.gravity)), seconds);
  float drag = 1.0f + seconds * PARAMETER_OF(model, HOVER_DRAG);
  float braked = drag + seconds * actuation.brake;
  own = v3(own.x / (braked + seconds * actuation.support * PARAMETER_OF(model, HOVER_GRIP)),
           own.y / drag, own.z / braked);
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
    hover_apply_forces(chassis, model, samples, actuation, elapsed, seconds);
    KEEP_LOOP for (int32_t left = SKID_MAX_SWEEPS; left > 0;) {
      bool held =
          hover_solve_skids(chassis, REF(impact), model, samples, actuation, elapsed, seconds);
      left = held ? left - 1 : 0;
    }
    rigid_integrate_position(chassis, MODEL(model).inertia, seconds);
  }
  return impact;
}

// ---- Hooks

// A teleport does not refill the turbo.
SHARED HoverState hover_restart(HoverState state, bool is_spawn) {
  float turbo_used = is_spawn ? 0.0f : state.turbo_used;
  HoverState fresh = {v3_all(0.0f), 0.0f, turbo_used, 0.0f, 0u, 0u, 0u, {0u, 0u, 0u}};
  return fresh;
}

SHARED uint32_t hover_activity(HoverState state, ModelRef model) {
  UNUSED_PARAMETER(model);
  return bits_of_float(state.turbo_used);
}

SHARED bool hover_is_alone(uint32_t tick_flags) {
  return (tick_flags & (TICK_IN_SOLVER | TICK_NEAR_GROUND)) == 0u;
}

SHARED uint32_t hover_lone_list(uint32_t tick_flags, bool is_box) {
  UNUSED_PARAMETER(is_box);
  uint32_t list = (tick_flags & TICK_DISTANT) != 0u ? LIST_LONE_HOVER_FAR : LIST_LONE_HOVER_NEAR;
  return hover_is_alone(tick_flags) ? list : LIST_NONE;
}

SHARED float hover_turbo_left(HoverState state) { return 1.0f - state.turbo_used; }

// The surface that carries the car passes on any change of its own velocity, so a car stays over a
// platform that starts, stops or turns.
SHARED void hover_begin_tick(INOUT(HoverState) state, INOUT(RigidBody) chassis, ModelRef model,
                             ControllerInput sensed) {
  Vec3 carrier_velocity = sensed.samples.center.velocity;
  if (AT(state).has_moved != 0u) {
    Vec3 change = v3_sub(carrier_velocity, AT(state).carrier_velocity);
    AT(chassis).velocity = v3_add(AT(chassis).velocity, v3_reject(change, AT(chassis).axes.y));
  }
  AT(state).carrier_velocity = carrier_velocity;
  AT(state).clearance = sensed.samples.clearance;
  AT(state).is_distant = sensed.is_distant ? 1u : 0u;
  AT(state).has_moved = 1u;
  float boost = turbo_burn(REF(AT(state).turbo_used), model, sensed.controls, sensed.tick_seconds);
  AT(state).boost = boost;
}

SHARED void hover_accelerate(HoverState state, INOUT(RigidBody) chassis, ModelRef model,
                             ControllerInput sensed, float elapsed, float seconds) {
  hover_apply_forces(chassis, model, sensed.samples, hover_actuation(state, model, sensed), elapsed,
                     seconds);
}

#endif
