#version 460
// Reads the tick states. Lists each awake body for its path: a lone vehicle, which touches no other
// body, for a kernel that steps it alone, and the others for the many-body solver. Writes their
// solver bodies. An invocation handles one slot.
//
// This is the first kernel of a tick to change lasting state. If a pool has overflowed it lists
// nothing, and empties the lists that later kernels would take.
#include "shaders/kernels/common/page.glsl"

#include "shaders/kernels/fields/world_fields.glsl"
#include "shaders/kernels/solver/contact_cache.glsl"
#include "shaders/kernels/solver/solver_body.glsl"

#include "shaders/kernels/broadphase/sleep_state.glsl"

bool is_grounded(uint slot, uint wheel_count) {
  uint grounded = 0;
  KEEP_LOOP for (uint i = 0; i < wheel_count; i++) {
    grounded += uint(wheels[slot_row_index(slot, i)].compression > 0);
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
          lies_still(body.velocity - field_samples[slot].center.velocity));
}

// Lists a solver body for the kernels that start its substeps. Returns its SOLVER_BODY_ flags.
uint list_solver_body(uint slot, uint role) {
  bool wheeled = role == ROLE_WHEELED;
  bool forced = slot_is_forced(slot);
  bool supports_wheel = slot_has_flag(slot, TICK_SUPPORTS_WHEEL);
  bool is_supported = wheeled && is_supported_vehicle(slot);
  uint flags =
      (wheeled ? SOLVER_BODY_WHEELED : 0) | (forced ? SOLVER_BODY_FORCED : 0) |
      (role == ROLE_HOVER || slot_has_flag(slot, TICK_JOINTED) ? SOLVER_BODY_ACCUMULATES : 0) |
      (is_supported || supports_wheel ? SOLVER_BODY_ACCUMULATES_WHEELS : 0);
  list_append(LIST_SOLVER_BODIES, slot);
  if (wheeled && !is_supported) {
    list_append(LIST_TERRAIN_VEHICLES, slot);
  } else {
    list_append(LIST_INTEGRATED, slot);
  }
  if (is_supported) {
    list_append(LIST_SUPPORTED_VEHICLES, slot);
  }
  if (role == ROLE_HOVER) {
    list_append(LIST_SOLVER_HOVER, slot);
  }
  return flags;
}

void main() {
  Page page = pages[page_number()];
  uint slot = page_slot(page);
  uint role = body_properties[slot].role;
  if (counters.overflowed != 0) {
    counters.lists[LIST_HULLS].count = counters.lists[LIST_PAIRS].count = 0;
    return;
  }
  if (!slot_has_flag(slot, TICK_LIVE) || role == ROLE_STATIC ||
      (worlds[page.world].sleeps != 0 && sleep_state_store(slot))) {
    return;
  }
  cache_expire(slot);
  // The kernel for lone vehicles near the terrain knows only hulls that are boxes.
  bool is_box = shape_has(body_properties[slot].shape_type, TRAIT_FILLS_HULL);
  if (role == ROLE_WHEELED &&
      !slot_has_flag(slot, TICK_IN_SOLVER | (is_box ? 0 : TICK_ON_ROUGH_TERRAIN))) {
    if (slot_has_flag(slot, TICK_NEAR_GROUND | TICK_ON_ROUGH_TERRAIN) && is_box) {
      list_append(LIST_LONE_NEAR, slot);
    } else {
      list_append(LIST_LONE_CLEAR, slot);
    }
    return;
  }
  if (role == ROLE_HOVER && hover_is_alone(slot)) {
    if (field_samples[slot].hover.detail == DETAIL_FAR) {
      list_append(LIST_LONE_HOVER_FAR, slot);
    } else {
      list_append(LIST_LONE_HOVER_NEAR, slot);
    }
    return;
  }
  if (!slot_has_flag(slot, TICK_IN_SOLVER)) {
    tick_states[slot].flags |= TICK_IN_SOLVER;
  }
  uint flags = list_solver_body(slot, role);
  uint model = body_headers[slot].model;
  BodyState body = bodies[slot];
  RigidBody rigid = rigid_dynamic(body_properties[slot].mass, body_properties[slot].inertia,
                                  quat_multiply(body.orientation, body_properties[slot].principal));
  rigid.velocity = body.velocity;
  rigid.angular_velocity = body.angular_velocity;
  if (role == ROLE_WHEELED) {
    Vehicle vehicle = vehicles[slot];
    if (!is_supported_vehicle(slot)) {
      vehicle_reset_ground_velocity(vehicle);
    }
    solver_bodies_cold[slot].actuation = actuation_from_controls(
        vehicle, rigid, model, controls_unpack(packed_controls[slot]),
        is_grounded(slot, models[model].wheel_count), is_carried(slot, body),
        worlds[page.world].gravity, parameters.tick_seconds);
    vehicle.contact_count = 0;
    vehicles[slot] = vehicle;
  }
  if (role == ROLE_HOVER) {
    solver_bodies_cold[slot].actuation.thrust = hover_begin_slot(
        slot, rigid, field_samples[slot].center, controls_unpack(packed_controls[slot]));
  }
  solver_bodies[slot] = SolverBody(
      rigid.orientation, vec3(0), rigid.inverse_mass, rigid.velocity, rigid.angular_velocity, 0, 0,
      rigid.inverse_inertia, flags, body_properties[slot].linear_damping,
      body_properties[slot].angular_damping, page.world, model, vec3(0), vec3(0), 0, 0);
  solver_bodies_cold[slot].contact_accumulator = solver_bodies_cold[slot].wheel_accumulator =
      ACCUMULATOR_ZERO;
  colouring_bodies[slot] = ColouringBody(uint64_t[](0ul, 0ul), 0, 0, page_index(page), 0);
}
