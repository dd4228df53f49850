#include "clients/c/core/predict/vehicle_step.h"

#include "clients/c/core/predict/hull_contacts.h"
#include "clients/c/core/predict/wheel_supports.h"
#include "shaders/physics/controllers/vehicle.h"
#include "shaders/physics/fields/solid_field.h"

// Terrain contacts are not predicted if the swept hull covers more samples than this.
enum { MAX_GATHERED_SAMPLES = 16384 };

static RigidBody chassis_of(const VehicleModel *model, BodyState body) {
  RigidBody chassis = rigid_dynamic(model->mass, model->inertia, body.orientation);
  chassis.velocity = body.velocity;
  chassis.angular_velocity = body.angular_velocity;
  return chassis;
}

static BodyState body_moved(BodyState body, RigidBody chassis) {
  return (BodyState){position_move(body.position, chassis.center), chassis.orientation,
                     chassis.velocity, chassis.angular_velocity};
}

// As shaders/kernels/terrain/gather.comp. Returns whether the hull may touch the terrain.
static bool gather_terrain_contacts(VehicleScratch *scratch, SweptHull hull, Ground ground) {
  scratch->count = 0;
  if (ground.terrain.columns == 0 || !hull_is_near_ground(hull, ground)) {
    return false;
  }
  Footprint whole = hull_footprint(hull, ground);
  bool is_small = footprint_width(whole) * footprint_height(whole) <= MAX_GATHERED_SAMPLES;
  for (uint32_t index = 0; is_small && index < HULL_QUADS; index++) {
    HullQuad quad = hull_quad(hull, index);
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

static void add_terrain_contacts(HullSolver *solver, VehicleScratch *scratch, SweptHull hull,
                                 Ground ground) {
  float cover = manifold_check_buried(scratch, hull, ground);
  for (uint32_t i = 0; i < scratch->count; i++) {
    TerrainContact touch = manifold_touch(scratch, i, hull, ground, cover);
    hull_solver_add_contact(
        solver,
        (ContactCandidate){true, touch.point, touch.normal, touch.separation, touch.min_separation},
        (ContactSurface){.friction = ground_friction(ground, touch.point)});
  }
}

// As shaders/kernels/controllers/supported_vehicles.comp: each wheel stands on the higher of the
// terrain and its support.
static void solve_wheels(VehicleState *state, RigidBody *chassis, const VehicleModel *model,
                         WheelDemand demand, const WheelContactKeys *keys,
                         const Surroundings *around, float elapsed) {
  Ground ground = surroundings_ground(around, state->body.position);
  RigidBody expected = *chassis;
  rigid_apply_impulse(&expected, state->vehicle.wheel_impulse,
                      state->vehicle.wheel_angular_impulse);
  Vec3 push = v3_all(0);
  Vec3 twist = v3_all(0);
  GroundMotion motion = ground_motion_none();
  for (uint32_t i = 0; i < model->wheel_count; i++) {
    WheelModel wheel = model->wheels[i];
    WheelContact contact =
        wheel_contact_on_terrain(wheel, demand, state->wheels[i], expected, ground,
                                 terrain_road(wheel, keys[i], state->body, around->tick_seconds));
    StaticSupport support = support_of(wheel, keys[i], state->body, around, elapsed);
    WheelContact on_support = wheel_contact_on_road(wheel, demand, expected, support.road);
    RigidBody under = rigid_static();
    if (wheel_contact_is_higher(on_support, contact)) {
      contact = on_support;
      contact.friction = support.friction;
      under = support.body;
    }
    Vec3 impulse = wheel_solve(&state->wheels[i], wheel, demand, contact, expected, under);
    ground_motion_add(&motion, model, expected, under, contact, 1);
    push = v3_add(push, impulse);
    twist = v3_add(twist, v3_cross(v3_sub(contact.point, expected.center), impulse));
  }
  rigid_apply_impulse(chassis, push, twist);
  state->vehicle.wheel_impulse = push;
  state->vehicle.wheel_angular_impulse = twist;
  state->vehicle.ground_velocity = ground_motion_velocity(motion, state->vehicle.ground_velocity);
}

// As shaders/kernels/solver/prepare_bodies.comp, for a vehicle that lies on a moving field.
static bool is_carried(BodyState body, const Surroundings *around) {
  if (around->fields.set.has_solid == 0) {
    return false;
  }
  SolidFieldProbe probe = {.start = body.position,
                           .velocity = body.velocity,
                           .travel = v3_scale(body.velocity, around->tick_seconds),
                           .tick_seconds = around->tick_seconds};
  SolidFieldHits sample = fields_probe_solid(around->fields, probe);
  return lies_still(v3_sub(body.velocity, sample.velocity));
}

// The substeps of the many-body solver, for one wheeled vehicle among bodies that do not move.
static void step_supported(VehicleScratch *scratch, const VehicleModel *model, Controls controls,
                           const WheelContactKeys *keys, HullSolver *solver,
                           const Surroundings *around) {
  VehicleState *state = &scratch->state;
  RigidBody chassis = chassis_of(model, state->body);
  Actuation actuation = actuation_from_controls(
      &state->vehicle, &chassis, model, controls, vehicle_is_grounded(scratch, model->wheel_count),
      is_carried(state->body, around), around->gravity, around->tick_seconds);
  float seconds = around->tick_seconds / (float)around->substeps;
  for (uint32_t substep = 0; substep < around->substeps; substep++) {
    float elapsed = (float)substep * seconds;
    WheelDemand demand =
        wheel_demand_update(&state->vehicle.steer_angle, model, actuation, seconds);
    chassis_accelerate(&chassis, model->drag, actuation.thrust, around->gravity, seconds);
    hull_solver_warm_start(solver, &chassis, elapsed);
    righting_apply_torque(&chassis, model, actuation.righting_axis, seconds);
    solve_wheels(state, &chassis, model, demand, keys, around, elapsed);
    hull_solver_substep(solver, &chassis, elapsed, seconds);
  }
  state->vehicle.hull_contacts = hull_solver_finish(solver, &chassis, around->tick_seconds);
  state->vehicle.contact_count = 0;
  state->body = body_moved(state->body, chassis);
}

static void step_wheeled(VehicleScratch *scratch, const VehicleModel *model, Controls controls,
                         SweptHull hull, const Surroundings *around) {
  BodyState body = scratch->state.body;
  Ground ground = surroundings_ground(around, body.position);
  bool near_ground = gather_terrain_contacts(scratch, hull, ground);
  HullSolver solver;
  hull_solver_init(&solver, model, chassis_of(model, body));
  WheelContactKeys keys[MAX_WHEELS];
  bool is_supported = supports_find(model, &scratch->state, around, keys);
  hull_contacts_add_levels(&solver, body, around);
  hull_contacts_add_fields(&solver, body, around);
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

// As shaders/kernels/fields/sample_fields.comp.
static HoverSamples sample_fields(const VehicleModel *model, BodyState body, bool is_distant,
                                  const Surroundings *around) {
  FieldSum middle = hover_sample_fields(around->fields, model, body, ENGINES, around->tick_seconds);
  HoverSamples samples = {.center = field_sum_center(middle)};
  for (uint32_t i = 0; i < ENGINES; i++) {
    samples.engines[i] =
        is_distant
            ? engine_from_center(middle.surfaces, model, quat_axes(body.orientation), i)
            : hover_sample_fields(around->fields, model, body, i, around->tick_seconds).surfaces;
  }
  return samples;
}

static void step_hover(StepState *state, VehicleScratch *scratch, const VehicleModel *model,
                       Controls controls, SweptHull hull, const Surroundings *around) {
  BodyState body = scratch->state.body;
  bool is_distant = state->hover.detail == DETAIL_FAR;
  HoverSamples samples = sample_fields(model, body, is_distant, around);
  supports_sample_levels(model, body, around, &samples);
  RigidBody chassis = chassis_of(model, body);
  Ground ground = surroundings_ground(around, body.position);
  bool near_ground = gather_terrain_contacts(scratch, hull, ground);
  HullSolver solver;
  hull_solver_init(&solver, model, chassis);
  hull_contacts_add_levels(&solver, body, around);
  bool is_alone = !near_ground && solver.count == 0;
  if (near_ground) {
    add_terrain_contacts(&solver, scratch, hull, ground);
  }
  if (!is_alone) {
    hull_contacts_add_skids(&solver, &samples);
  }

  float boost = hover_begin(&state->hover, &scratch->state.vehicle, &chassis, model, samples.center,
                            controls.turbo, around->tick_seconds);
  HoverActuation flight =
      hover_actuation(model, samples, chassis.axes, controls, boost, around->gravity);
  if (is_alone) {
    hover_step_alone(&chassis, model, samples, flight, around->tick_seconds,
                     is_distant ? distant_substeps(around->tick_seconds, around->substeps)
                                : around->substeps);
  } else {
    float seconds = around->tick_seconds / (float)around->substeps;
    for (uint32_t substep = 0; substep < around->substeps; substep++) {
      float elapsed = (float)substep * seconds;
      hover_accelerate(&chassis, model, samples, flight, elapsed, seconds);
      hull_solver_warm_start(&solver, &chassis, elapsed);
      hull_solver_substep(&solver, &chassis, elapsed, seconds);
    }
    hull_solver_finish(&solver, &chassis, around->tick_seconds);
  }
  scratch->state.body = body_moved(body, chassis);
}

void vehicle_step(StepState *state, const VehicleModel *model, PackedControls controls,
                  const Surroundings *around) {
  VehicleScratch scratch;
  scratch.state = state->own;
  SweptHull hull =
      hull_sweep(model_hull(model), scratch.state.body, around->gravity, around->tick_seconds);
  if (model->wheel_count > 0) {
    step_wheeled(&scratch, model, controls_unpack(controls), hull, around);
  } else {
    step_hover(state, &scratch, model, controls_unpack(controls), hull, around);
  }
  state->own = scratch.state;
}

float vehicle_reach(const VehicleModel *model, BodyState body, float tick_seconds) {
  float reach = v3_length(model->hull_center) + v3_length(model->hull_half);
  bool hovers = model->wheel_count == 0;
  for (uint32_t i = 0; i < (hovers ? ENGINES : model->wheel_count); i++) {
    SuspensionRay ray = hovers ? engine_ray(model, i) : wheel_ray(model->wheels[i]);
    reach = max_float(reach, v3_length(ray.start) + ray.span + model->wheels[i].width / 2);
  }
  // Twice each, for its turning and for the margins of its contacts.
  return 2 * (reach + HULL_LOOKAHEAD * v3_length(body.velocity) * tick_seconds);
}
