#include "predict/vehicle_step.h"

#include "predict/hull_touches.h"
#include "predict/supports.h"
#include "shaders/field/solid.h"
#include "shaders/vehicle.h"

// Terrain contacts are not predicted if the swept hull covers more samples than this.
enum { MAX_GATHERED_SAMPLES = 16384 };

static Rigid chassis_of(const VehicleModel *model, Body body) {
  Rigid chassis = rigid_dynamic(model->mass, model->inertia, body.orientation);
  chassis.velocity = body.velocity;
  chassis.angular_velocity = body.angular_velocity;
  return chassis;
}

static Body body_moved(Body body, Rigid chassis) {
  return (Body){position_move(body.position, chassis.center), chassis.orientation, chassis.velocity,
                chassis.angular_velocity};
}

// As gather.comp. Returns whether the hull may touch the terrain.
static bool gather_terrain_contacts(Work *scratch, Hull hull, Ground ground) {
  scratch->count = 0;
  if (ground.terrain.columns == 0 || !hull_nears_ground(hull, ground)) {
    return false;
  }
  Footprint whole = hull_footprint(hull, ground);
  bool is_small = footprint_width(whole) * footprint_height(whole) <= MAX_GATHERED_SAMPLES;
  for (uint32_t index = 0; is_small && index < HULL_QUADS; index++) {
    Quad quad = hull_quad(hull, index);
    Footprint area = quad_footprint(hull, quad, ground);
    QuadKeys keys = quad_keys_none();
    for (int32_t row = area.first_row; row <= area.last_row; row++) {
      for (int32_t column = area.first_column; column <= area.last_column; column++) {
        quad_gather(&keys, hull, quad, ground, column, row);
      }
    }
    for (uint32_t quarter = 0; quarter < 4; quarter++) {
      manifold_offer(scratch, 4 * index + quarter, keys.quarters[quarter]);
    }
  }
  return true;
}

static void add_terrain_contacts(Touches *solver, Work *scratch, Hull hull, Ground ground) {
  float cover = manifold_check_cover(scratch, hull, ground);
  for (uint32_t i = 0; i < scratch->count; i++) {
    Touch touch = manifold_touch(scratch, i, hull, ground, cover);
    touches_add(solver,
                (Finding){true, touch.point, touch.normal, touch.separation, touch.closest},
                (Partner){.friction = ground_friction(ground, touch.point)});
  }
}

// As solve/wheels.comp: each wheel stands on the higher of the terrain and its support.
static void solve_wheels(VehicleState *state, Rigid *chassis, const VehicleModel *model,
                        Demand demand, const FootingKeys *keys, const Surroundings *around,
                        float elapsed) {
  Ground ground = surroundings_ground(around, state->body.position);
  Rigid expected = *chassis;
  rigid_kick(&expected, state->vehicle.wheel_push, state->vehicle.wheel_twist);
  Vec3 push = v3_all(0);
  Vec3 twist = v3_all(0);
  GroundMotion motion = ground_motion_none();
  for (uint32_t i = 0; i < model->wheel_count; i++) {
    WheelModel wheel = model->wheels[i];
    Footing contact =
        wheel_meet_terrain(wheel, demand, state->wheels[i], expected, ground,
                           terrain_road(wheel, keys[i], state->body, around->tick_seconds));
    Support support = support_of(wheel, keys[i], state->body, around, elapsed);
    Footing on_support = wheel_meet_road(wheel, demand, expected, support.road);
    Rigid under = rigid_static();
    if (footing_is_higher(on_support, contact)) {
      contact = on_support;
      contact.friction = support.friction;
      under = support.body;
    }
    Vec3 impulse = wheel_solve(&state->wheels[i], wheel, demand, contact, expected, under);
    ground_motion_add(&motion, model, expected, under, contact, 1);
    push = v3_add(push, impulse);
    twist = v3_add(twist, v3_cross(v3_sub(contact.point, expected.center), impulse));
  }
  rigid_kick(chassis, push, twist);
  state->vehicle.wheel_push = push;
  state->vehicle.wheel_twist = twist;
  state->vehicle.ground_velocity = ground_motion_velocity(motion, state->vehicle.ground_velocity);
}

// As solve/enlist.comp, for a vehicle that lies on a moving field.
static bool is_carried(Body body, const Surroundings *around) {
  if (around->fields.set.has_solid == 0) {
    return false;
  }
  SolidProbe probe = {.start = body.position,
                      .velocity = body.velocity,
                      .travel = v3_scale(body.velocity, around->tick_seconds),
                      .tick_seconds = around->tick_seconds};
  SolidFeel sample = fields_feel_solid(around->fields, probe);
  return lies_still(v3_sub(body.velocity, sample.velocity));
}

// The substeps of the many-body solver, for one wheeled vehicle among bodies that do not move.
static void step_supported(Work *scratch, const VehicleModel *model, Controls controls,
                            const FootingKeys *keys, Touches *solver, const Surroundings *around) {
  VehicleState *state = &scratch->state;
  Rigid chassis = chassis_of(model, state->body);
  Intent actuation = driver_decide(
      &state->vehicle, &chassis, model, controls, vehicle_is_grounded(scratch, model->wheel_count),
      is_carried(state->body, around), around->gravity, around->tick_seconds);
  float seconds = around->tick_seconds / (float)around->substeps;
  for (uint32_t substep = 0; substep < around->substeps; substep++) {
    float elapsed = (float)substep * seconds;
    Demand demand = wheels_demand(&state->vehicle.steer_angle, model, actuation, seconds);
    chassis_accelerate(&chassis, model->drag, actuation.thrust, around->gravity, seconds);
    touches_warm_start(solver, &chassis, elapsed);
    righting_turn(&chassis, model, actuation.righting_axis, seconds);
    solve_wheels(state, &chassis, model, demand, keys, around, elapsed);
    touches_advance(solver, &chassis, elapsed, seconds);
  }
  state->vehicle.hull_contacts = touches_finish(solver, &chassis, around->tick_seconds);
  state->vehicle.contact_count = 0;
  state->body = body_moved(state->body, chassis);
}

static void step_wheeled(Work *scratch, const VehicleModel *model, Controls controls, Hull hull,
                  const Surroundings *around) {
  Body body = scratch->state.body;
  Ground ground = surroundings_ground(around, body.position);
  bool near_ground = gather_terrain_contacts(scratch, hull, ground);
  Touches solver;
  touches_init(&solver, model, chassis_of(model, body));
  FootingKeys keys[MAX_WHEELS];
  bool is_supported = supports_find(model, &scratch->state, around, keys);
  hull_touch_levels(&solver, body, around);
  hull_touch_fields(&solver, body, around);
  if (!is_supported && solver.count == 0) {
    bool is_rough = false;
    for (uint32_t i = 0; i < model->wheel_count; i++) {
      Surface road = terrain_road(model->wheels[i], keys[i], body, around->tick_seconds);
      vehicle_set_road(scratch, i, road);
      is_rough = is_rough || road.exists;
    }
    vehicle_tick(scratch, near_ground || is_rough, model, controls, ground, around->gravity,
                 around->tick_seconds, around->substeps);
    return;
  }
  if (near_ground) {
    add_terrain_contacts(&solver, scratch, hull, ground);
  }
  step_supported(scratch, model, controls, keys, &solver, around);
}

// As field/sense.comp.
static Felt sample_fields(const VehicleModel *model, Body body, bool is_distant,
                        const Surroundings *around) {
  Feel middle = hover_feel(around->fields, model, body, ENGINES, around->tick_seconds);
  Felt samples = {.center = feel_center(middle)};
  for (uint32_t i = 0; i < ENGINES; i++) {
    samples.engines[i] = is_distant
                          ? engine_from_center(middle.sense, model, quat_axes(body.orientation), i)
                          : hover_feel(around->fields, model, body, i, around->tick_seconds).sense;
  }
  return samples;
}

static void step_hover(StepState *state, Work *scratch, const VehicleModel *model, Controls controls,
                  Hull hull, const Surroundings *around) {
  Body body = scratch->state.body;
  bool is_distant = state->hover.detail == DETAIL_FAR;
  Felt samples = sample_fields(model, body, is_distant, around);
  supports_feel_levels(model, body, around, &samples);
  Rigid chassis = chassis_of(model, body);
  Ground ground = surroundings_ground(around, body.position);
  bool near_ground = gather_terrain_contacts(scratch, hull, ground);
  Touches solver;
  touches_init(&solver, model, chassis);
  hull_touch_levels(&solver, body, around);
  bool is_alone = !near_ground && solver.count == 0;
  if (near_ground) {
    add_terrain_contacts(&solver, scratch, hull, ground);
  }
  if (!is_alone) {
    hull_touch_skids(&solver, &samples);
  }

  float boost = hover_begin(&state->hover, &scratch->state.vehicle, &chassis, model, samples.center,
                            controls.turbo, around->tick_seconds);
  Flight flight = hover_flight(model, samples, chassis.axes, controls, boost, around->gravity);
  if (is_alone) {
    hover_glide(&chassis, model, samples, flight, around->tick_seconds,
                is_distant ? distant_substeps(around->tick_seconds, around->substeps)
                           : around->substeps);
  } else {
    float seconds = around->tick_seconds / (float)around->substeps;
    for (uint32_t substep = 0; substep < around->substeps; substep++) {
      float elapsed = (float)substep * seconds;
      hover_accelerate(&chassis, model, samples, flight, elapsed, seconds);
      touches_warm_start(&solver, &chassis, elapsed);
      touches_advance(&solver, &chassis, elapsed, seconds);
    }
    touches_finish(&solver, &chassis, around->tick_seconds);
  }
  scratch->state.body = body_moved(body, chassis);
}

void vehicle_step(StepState *state, const VehicleModel *model, PackedControls controls,
                  const Surroundings *around) {
  Work scratch;
  scratch.state = state->own;
  Hull hull = hull_sweep(model_hull(model), scratch.state.body, around->gravity, around->tick_seconds);
  if (model->wheel_count > 0) {
    step_wheeled(&scratch, model, controls_unpack(controls), hull, around);
  } else {
    step_hover(state, &scratch, model, controls_unpack(controls), hull, around);
  }
  state->own = scratch.state;
}

float vehicle_reach(const VehicleModel *model, Body body, float tick_seconds) {
  float reach = v3_length(model->hull_center) + v3_length(model->hull_half);
  bool hovers = model->wheel_count == 0;
  for (uint32_t i = 0; i < (hovers ? ENGINES : model->wheel_count); i++) {
    FootingRay ray = hovers ? engine_ray(model, i) : wheel_ray(model->wheels[i]);
    reach = max_float(reach, v3_length(ray.start) + ray.span + model->wheels[i].width / 2);
  }
  // Twice each, for its turning and for the margins of its contacts.
  return 2 * (reach + HULL_LOOKAHEAD * v3_length(body.velocity) * tick_seconds);
}
