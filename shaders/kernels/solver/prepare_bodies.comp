#version 460
// Reads the tick states. Lists each awake body for its path: a lone vehicle, which touches no other
// body, for a kernel that steps it alone, and the others for the many-body solver. Writes their
// solver bodies. An invocation handles one slot.
//
// This is the first kernel of a tick to change lasting state. If a pool has overflowed it lists
// nothing, and empties the lists that later kernels would take.
#include "shaders/kernels/common/page.glsl"

#include "shaders/kernels/controllers/controller_store.glsl"
#include "shaders/kernels/solver/contact_cache.glsl"
#include "shaders/kernels/solver/solver_body.glsl"

#include "shaders/kernels/broadphase/islands.glsl"
#include "shaders/kernels/broadphase/sleep_state.glsl"
#include "shaders/kernels/islands/demand.glsl"

bool is_grounded(uint entry, uint wheel_count) {
  uint grounded = 0;
  KEEP_LOOP for (uint i = 0; i < wheel_count; i++) {
    grounded += uint(wheels[wheel_row_index(entry, i)].compression > 0);
  }
  return 2 * grounded >= wheel_count;
}

// Whether a wheeled vehicle needs kernels/controllers/supported_vehicles.comp: it has a force,
// another's wheel may stand on it, or its own wheels need more than rays at the terrain.
bool is_supported_vehicle(uint slot) {
  return slot_is_forced(slot) || slot_has_flag(slot, TICK_SUPPORTS_WHEEL | TICK_ON_BODY |
                                                         TICK_ON_FIELDS | TICK_ON_ROUGH_TERRAIN);
}

bool is_carried(uint slot, BodyState body) {
  return slot_has_flag(slot, TICK_CARRIED) ||
         (slot_has_flag(slot, TICK_ON_FIELDS) &&
          lies_still(body.velocity - FIELD_CONTACTS_OF(slot).velocity));
}

void begin_wheeled_tick(uint slot, BodyState body, inout RigidBody rigid, vec3 gravity) {
  Controlled car = controlled_body(slot, CONTROLLER_WHEELED);
  WheeledState vehicle = wheeled_states[car.entry];
  if (!is_supported_vehicle(slot)) {
    vehicle_reset_ground_velocity(vehicle);
  }
  actuations[car.entry] =
      actuation_from_controls(vehicle, rigid, car.model, controls_load(car),
                              is_grounded(car.entry, models[car.model].wheel_count),
                              is_carried(slot, body), gravity, parameters.tick_seconds);
  vehicle.contact_count = 0;
  wheeled_states[car.entry] = vehicle;
}

// Lists a solver body for the kernels that start its substeps. Returns its SOLVER_BODY_ flags.
uint list_solver_body(uint slot, uint controller, uint refined) {
  bool wheeled = controller_has(controller, CONTROLLER_HAS_WHEELS);
  bool forced = slot_is_forced(slot);
  bool supports_wheel = slot_has_flag(slot, TICK_SUPPORTS_WHEEL);
  bool is_supported = wheeled && (is_supported_vehicle(slot) || refined != 0);
  uint flags = (wheeled ? SOLVER_BODY_WHEELED : 0) | (forced ? SOLVER_BODY_FORCED : 0) |
               (controller_is_generic(controller) || slot_has_flag(slot, TICK_JOINTED)
                    ? SOLVER_BODY_ACCUMULATES
                    : 0) |
               (is_supported || supports_wheel ? SOLVER_BODY_ACCUMULATES_WHEELS : 0);
  list_append(LIST_SOLVER_BODIES, slot);
  uint microsteps = 1;
  if (refined != 0) {
    microsteps = refined_islands[refined - 1].microsteps;
    island_words[refined_islands[refined - 1].first_body_word +
                 atomicAdd(refined_islands[refined - 1].body_count, 1)] = slot;
    flags |= SOLVER_BODY_REFINED;
  } else if (wheeled && !is_supported) {
    list_append(LIST_TERRAIN_VEHICLES, slot);
  } else {
    list_append(LIST_INTEGRATED, slot);
  }
  if (is_supported) {
    list_append(LIST_SUPPORTED_VEHICLES, slot);
  }
  if (controller_is_generic(controller)) {
    list_append(LIST_CONTROLLED, slot);
  }
  return flags | microsteps << SOLVER_BODY_MICROSTEPS_SHIFT;
}

// Lets the peaks of the body's loads fade, and starts its joints' stiffness from the last one.
void prepare_loads(uint slot, vec2 loads) {
  if (slot_has_flag(slot, TICK_JOINTED)) {
    solver_bodies_cold[slot].joint_stiffness = uint[](0, 0);
    solver_bodies_cold[slot].last_joint_stiffness = float[](loads.y, loads.y);
    solver_bodies_cold[slot].inverse_mass_scales = float[](1, 1);
  }
  if (loads != vec2(0)) {
    loads *= step(1e-3, loads) / (1 + LOAD_DECAY_RATE * parameters.tick_seconds);
    body_loads[slot] = BodyLoad(floatBitsToUint(loads.x), 0, floatBitsToUint(loads.y), 0);
  }
}

// A sweep can resist a body's tilt only as stiffly as the body's inertia allows, so a wall of over
// 20 cubes would buckle, and one that is large or very slender cannot afford enough microsteps. A
// body that rests under a load cannot turn without that load, so for such a body the solver counts
// some of the load's inertia as the body's own. Finite elements do the same for shells, as rotary
// inertia scaling.
float added_inertia(uint slot, BodyState body, float load) {
  if (!shape_has(body_properties[slot].shape_type, TRAIT_FILLS_HULL)) {
    return 0;
  }
  float gravity = world_gravity_of(slot);
  float thickness = 1 / body_inverse_thickness(slot);
  bool rests = length(body.velocity) < CLAMPED_MAX_SPEED &&
               length(body.angular_velocity) < CLAMPED_MAX_SPIN &&
               !slot_has_flag(slot, TICK_JOINTED);
  float carried = gravity > 0 ? clamp(load / gravity - CLAMPED_LOAD, 0, CLAMPED_MAX_LOAD) : 0;
  return rests
             ? CLAMPED_INERTIA_SCALE * carried * body_properties[slot].mass * thickness * thickness
             : 0;
}

void main() {
  Page page = pages[page_number()];
  uint slot = page_slot(page);
  uint controller = body_properties[slot].controller;
  if (counters.overflowed != 0) {
    counters.lists[LIST_HULLS].count = counters.lists[LIST_PAIRS].count = 0;
    return;
  }
  if (!slot_has_flag(slot, TICK_LIVE) || !slot_is_dynamic(slot) ||
      (worlds[page.world].sleeps != 0 && sleep_state_store(slot))) {
    return;
  }
  bool is_falling = controller == CONTROLLER_NONE && tick_states[slot].cache_digest == 0;
  cache_expire(slot);
  bool is_box = shape_has(body_properties[slot].shape_type, TRAIT_FILLS_HULL);
  uint lone_list = controller_lone_list(controller, tick_states[slot].flags, is_box);
  // Each append has a constant list, so that a subgroup can share one atomic.
  UNROLL for (uint list = LIST_FIRST_SOLVER; list < LIST_SOLVER_BODIES; list++) {
    if (list == lone_list) {
      list_append(list, slot);
    }
  }
  if (lone_list != LIST_NONE) {
    return;
  }
  if (!slot_has_flag(slot, TICK_IN_SOLVER)) {
    tick_states[slot].flags |= TICK_IN_SOLVER;
  }
  uint refined = 0;
  bool may_buckle = false;
  if (measures_islands()) {
    uint root = island_root(slot);
    refined = island_demands[root].refined;
    may_buckle = (island_demands[root].flags & (DEMAND_IS_LOADED | DEMAND_CANNOT_BUCKLE)) ==
                 DEMAND_IS_LOADED;
  }
  uint flags = list_solver_body(slot, controller, refined);
  flags |= slot_has_flag(slot, TICK_JOINTED) ? SOLVER_BODY_JOINTED
                                             : (is_falling ? SOLVER_BODY_FALLING : 0);
  vec3 loads = body_load(slot);
  prepare_loads(slot, loads.xy);
  uint ref = body_headers[slot].controller_ref;
  BodyState body = bodies[slot];
  RigidBody rigid = rigid_dynamic(body_properties[slot].mass, body_properties[slot].inertia,
                                  quat_multiply(body.orientation, body_properties[slot].principal));
  rigid.velocity = body.velocity;
  rigid.angular_velocity = body.angular_velocity;
  if (slot_is_locked(slot)) {
    rigid_lock_masses(rigid, body_properties[slot].flags);
    flags |= SOLVER_BODY_LOCKED;
    may_buckle = false;
  }
  float added = may_buckle ? added_inertia(slot, body, loads.z) : 0;
  if (added > 0) {
    rigid.inverse_inertia = 1 / (body_properties[slot].inertia + added);
    flags |= SOLVER_BODY_CLAMPED;
  }
  if (controller_has(controller, CONTROLLER_HAS_WHEELS)) {
    begin_wheeled_tick(slot, body, rigid, worlds[page.world].gravity);
  }
  controller_begin_tick(controlled_body(slot, controller), rigid);
  solver_bodies[slot] = SolverBody(
      rigid.orientation, vec3(0), rigid.inverse_mass, rigid.velocity, rigid.angular_velocity, 0, 0,
      rigid.inverse_inertia, flags, body_properties[slot].linear_damping,
      body_properties[slot].angular_damping, page.world, ref, vec3(0), vec3(0), 0, 0);
  solver_bodies_cold[slot].contact_accumulator = solver_bodies_cold[slot].wheel_accumulator =
      ACCUMULATOR_ZERO;
  colouring_bodies[slot] = ColouringBody(uint64_t[](0ul, 0ul), 0, 0, page_index(page), refined);
}
