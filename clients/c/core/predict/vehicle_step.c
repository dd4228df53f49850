#include "clients/c/core/predict/vehicle_step.h"

#include "clients/c/core/predict/hull_contacts.h"
#include "clients/c/core/predict/wheel_supports.h"
#include "shaders/physics/controllers/vehicle.h"
#include "shaders/physics/fields/solid_field.h"

// Terrain contacts are not predicted if the swept hull covers more samples than this.
enum { MAX_GATHERED_SAMPLES = 16384 };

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

static void add_terrain_contacts(ContactSet *set, VehicleScratch *scratch, SweptHull hull,
                                 Ground ground) {
  float cover = manifold_check_buried(scratch, hull, ground);
  for (uint32_t i = 0; i < scratch->count; i++) {
    TerrainContact touch = manifold_touch(scratch, i, hull, ground, cover);
    contact_set_add(
        set,
        (ContactCandidate){true, touch.point, touch.normal, touch.separation, touch.min_separation},
        (ContactSurface){.friction = ground_friction(ground, touch.point)});
  }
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

// Where the server's many-body solver would step a wheeled vehicle, among bodies that do not move.
static void step_among_obstacles(VehicleScratch *scratch, const ContactSet *set, Controls controls,
                                 const WheelContactKeys *keys, const Surroundings *around) {
  const VehicleModel *model = set->model;
  BodyState body = scratch->state.body;
  RigidBody chassis = set->start;
  Obstacles obstacles;
  contact_set_load(set, scratch, &obstacles);
  Actuation actuation =
      actuation_from_controls(&scratch->state.vehicle, &chassis, model, controls,
                              vehicle_is_grounded(scratch, model->wheel_count),
                              is_carried(body, around), around->gravity, around->tick_seconds);
  Ground ground = surroundings_ground(around, body.position);
  for (uint32_t substep = 0; substep < around->substeps; substep++) {
    for (uint32_t i = 0; i < model->wheel_count; i++) {
      obstacles.supports[i] =
          support_of(model->wheels[i], keys[i], body, around, obstacles.elapsed);
    }
    vehicle_substep(scratch, true, &chassis, model, model->inertia, actuation, ground,
                    around->gravity, around->tick_seconds / (float)around->substeps);
  }
  vehicle_end_tick(scratch, true, chassis, model);
  scratch->obstacles = NULL;
}

static void wheeled_step(VehicleState *state, const VehicleModel *model, Controls controls,
                         const Surroundings *around) {
  BodyState body = state->body;
  VehicleScratch scratch;
  scratch.obstacles = NULL;
  scratch.state.body = body;
  scratch.state.vehicle = state->wheeled;
  memcpy(scratch.state.wheels, state->wheels, sizeof state->wheels);
  memcpy(scratch.state.contacts, state->contacts, sizeof state->contacts);
  SweptHull hull = hull_sweep(model_hull(model), body, around->gravity, around->tick_seconds);
  Ground ground = surroundings_ground(around, body.position);
  bool near_ground = gather_terrain_contacts(&scratch, hull, ground);
  ContactSet set;
  contact_set_init(&set, model, chassis_of(model, body));
  hull_contacts_add_levels(&set, body, around);
  hull_contacts_add_fields(&set, body, around);
  WheelContactKeys keys[MAX_WHEELS];
  bool is_supported = supports_find(model, state, around, keys);
  bool is_rough = false;
  for (uint32_t i = 0; i < model->wheel_count; i++) {
    Surface road = terrain_road(model->wheels[i], keys[i], body, around->tick_seconds);
    vehicle_set_road(&scratch, i, road);
    is_rough = is_rough || road.exists;
  }
  if (!is_supported && set.count == 0) {
    vehicle_tick(&scratch, near_ground || is_rough, model, controls, ground, around->gravity,
                 around->tick_seconds, around->substeps);
  } else {
    if (near_ground) {
      add_terrain_contacts(&set, &scratch, hull, ground);
    }
    step_among_obstacles(&scratch, &set, controls, keys, around);
  }
  state->body = scratch.state.body;
  state->wheeled = scratch.state.vehicle;
  memcpy(state->wheels, scratch.state.wheels, sizeof state->wheels);
  memcpy(state->contacts, scratch.state.contacts, sizeof state->contacts);
}

// As shaders/kernels/fields/sample_fields.comp.
static HoverSamples sample_fields(const VehicleModel *model, BodyState body, bool is_distant,
                                  const Surroundings *around) {
  FieldSum middle = hover_sample_fields(around->fields, model, body, ENGINES, around->tick_seconds);
  HoverSamples samples = hover_samples_from_center(middle.surfaces, field_sum_center(middle), model,
                                                   quat_axes(body.orientation));
  for (uint32_t i = 0; !is_distant && i < ENGINES; i++) {
    samples.engines[i] =
        hover_sample_fields(around->fields, model, body, i, around->tick_seconds).surfaces;
  }
  supports_sample_levels(model, body, around, &samples);
  samples.clearance = is_distant ? samples.clearance : least_engine_clearance(samples);
  return samples;
}

// Finds a generic vehicle's contacts. Returns whether it may touch anything but a field.
static bool find_contacts(ContactSet *set, VehicleScratch *scratch, BodyState body,
                          const ControllerInput *sensed, const Surroundings *around) {
  SweptHull hull = hull_sweep(model_hull(set->model), body, around->gravity, around->tick_seconds);
  Ground ground = surroundings_ground(around, body.position);
  bool near_ground = gather_terrain_contacts(scratch, hull, ground);
  hull_contacts_add_levels(set, body, around);
  bool may_touch = near_ground || set->count > 0;
  if (near_ground) {
    add_terrain_contacts(set, scratch, hull, ground);
  }
  if (!controller_has(set->model->controller, CONTROLLER_HAS_ENGINES)) {
    hull_contacts_add_fields(set, body, around);
  } else if (may_touch) {
    hull_contacts_add_skids(set, &sensed->samples);
  }
  return may_touch;
}

#define BEGIN_TICK(NAME, name, State) name##_begin_tick(&state->name, &chassis, model, sensed);
#define ACCELERATE(NAME, name, State)                                                              \
  name##_accelerate(state->name, &chassis, model, sensed, obstacles.elapsed, seconds);
#define STORE_HULL_CONTACTS(NAME, name, State) state->name.hull_contacts = pressed;

// As the many-body solver steps a generic kind, unless the kind has a lone step.
static void step_generic(VehicleState *state, const VehicleModel *model, Controls controls,
                         const Surroundings *around) {
  uint32_t controller = model->controller;
  bool has_engines = controller_has(controller, CONTROLLER_HAS_ENGINES);
  RigidBody chassis = chassis_of(model, state->body);
  ControllerInput sensed = {controls, around->gravity, around->tick_seconds, chassis.axes,
                            .is_distant = has_engines && state->hover.is_distant != 0};
  if (has_engines) {
    sensed.samples = sample_fields(model, state->body, sensed.is_distant, around);
  }
  VehicleScratch scratch;
  ContactSet set;
  contact_set_init(&set, model, chassis);
  bool may_touch = find_contacts(&set, &scratch, state->body, &sensed, around);
  FOR_GENERIC_KIND(BEGIN_TICK)
  uint32_t pressed = 0;
  if (has_engines && !may_touch) {
    uint32_t substeps = sensed.is_distant ? distant_substeps(around->tick_seconds, around->substeps)
                                          : around->substeps;
    pressed = hover_step_alone(&chassis, model, sensed.samples,
                               hover_actuation(state->hover, model, sensed), around->tick_seconds,
                               substeps)
                  .weight > 0;
  } else {
    Obstacles obstacles;
    contact_set_load(&set, &scratch, &obstacles);
    float seconds = around->tick_seconds / (float)around->substeps;
    for (uint32_t substep = 0; substep < around->substeps; substep++) {
      FOR_GENERIC_KIND(ACCELERATE)
      manifold_warm_start(&scratch, &chassis);
      manifold_end_substep(&scratch, true, &chassis, model->inertia, seconds);
    }
    pressed = manifold_end_tick(&scratch, &chassis, model->hull_restitution);
  }
  FOR_GENERIC_KIND(STORE_HULL_CONTACTS)
  state->body = body_of_chassis(state->body.position, chassis);
}

#define STEP_OWN_KIND(NAME, name, State)                                                           \
  if (model->controller == CONTROLLER_##NAME) {                                                    \
    name##_step(state, model, controls, around);                                                   \
  }

void vehicle_step(VehicleState *state, const VehicleModel *model, Controls controls,
                  const Surroundings *around) {
  controls = controls_unpack(model->controller, controls_pack(model->controller, controls));
  EACH_OWN_KIND(STEP_OWN_KIND)
  if (controller_is_generic(model->controller)) {
    step_generic(state, model, controls, around);
  }
}

#define FIND_TURBO_LEFT(NAME, name, State) left = name##_turbo_left(state->name);

float vehicle_turbo_left(const VehicleState *state, uint32_t controller) {
  float left = 0;
  FOR_KIND(FIND_TURBO_LEFT)
  return left;
}

float vehicle_reach(const VehicleModel *model, BodyState body, float tick_seconds) {
  float reach = v3_length(model->hull_center) + v3_length(model->hull_half);
  bool hovers = controller_has(model->controller, CONTROLLER_HAS_ENGINES);
  for (uint32_t i = 0; i < (hovers ? ENGINES : model->wheel_count); i++) {
    SuspensionRay ray = hovers ? engine_ray(model, i) : wheel_ray(model->wheels[i]);
    reach = max_float(reach, v3_length(ray.start) + ray.span + model->wheels[i].width / 2);
  }
  // Twice each, for its turning and for the margins of its contacts.
  return 2 * (reach + HULL_LOOKAHEAD * v3_length(body.velocity) * tick_seconds);
}
