#version 460
// Reads the tick states. Lists each awake body for its path: a lone vehicle, which touches no other
// body, for a kernel that steps it alone, and the others for the many-body solver. Writes their
// solver bodies. An invocation handles one slot.
//
// This is the first kernel of a tick to change lasting state. If a pool has overflowed it lists
// nothing, and empties the lists that later kernels would take.
#include "shaders/page.glsl"

#include "shaders/field/world.glsl"
#include "shaders/solve/contact_cache.glsl"
#include "shaders/solve/mover.glsl"

#include "shaders/collide/sleep.glsl"

bool is_grounded(uint slot, uint wheel_count) {
  uint grounded = 0;
  KEEP_LOOP for (uint i = 0; i < wheel_count; i++) {
    grounded += uint(wheels[row_of(slot, i)].compression > 0);
  }
  return 2 * grounded >= wheel_count;
}

// Whether a wheeled vehicle needs solve/wheels.comp: it has a force, another's wheel may stand on
// it, or its own wheels need more than rays at the terrain.
bool is_supported_vehicle(uint slot) {
  return is_forced(slot) ||
         slot_is(slot, IS_RIDDEN | IS_ON_BODY | IS_ON_FIELDS | IS_ON_ROUGH_TERRAIN);
}

bool is_carried(uint slot, Body body) {
  return slot_is(slot, IS_CARRIED) ||
         (slot_is(slot, IS_ON_FIELDS) && lies_still(body.velocity - senses[slot].center.velocity));
}

// Lists a solver body for the kernels that start its substeps. Returns its SOLVER_BODY_ flags.
uint list_solver_body(uint slot, uint role) {
  bool wheeled = role == ROLE_WHEELED;
  bool forced = is_forced(slot);
  bool supports_wheel = slot_is(slot, IS_RIDDEN);
  bool is_supported = wheeled && is_supported_vehicle(slot);
  uint flags = (wheeled ? MOVER_IS_WHEELED : 0) | (forced ? MOVER_IS_FORCED : 0) |
                (role == ROLE_HOVER || slot_is(slot, IS_JOINTED) ? MOVER_IS_OWED : 0) |
                (is_supported || supports_wheel ? MOVER_IS_OWED_BY_WHEELS : 0);
  list_append(LIST_MOVERS, slot);
  if (wheeled && !is_supported) {
    list_append(LIST_DRIVERS, slot);
  } else {
    list_append(LIST_PUSHED, slot);
  }
  if (is_supported) {
    list_append(LIST_RIDERS, slot);
  }
  if (role == ROLE_HOVER) {
    list_append(LIST_HOVERING, slot);
  }
  return flags;
}

void main() {
  Page page = pages[page_number()];
  uint slot = page_slot(page);
  uint role = solids[slot].role;
  if (counters.overflowed != 0) {
    counters.lists[LIST_HULLS].count = counters.lists[LIST_PAIRS].count = 0;
    return;
  }
  if (!slot_is(slot, IS_LIVE) || role == ROLE_STATIC ||
      (worlds[page.world].sleeps != 0 && store_rest(slot))) {
    return;
  }
  cache_expire(slot);
  // The kernel for lone vehicles near the terrain knows only hulls that are boxes.
  bool is_box = solids[slot].form == FORM_BOX;
  if (role == ROLE_WHEELED && !slot_is(slot, IS_JOINED | (is_box ? 0 : IS_ON_ROUGH_TERRAIN))) {
    if (slot_is(slot, IS_NEAR_GROUND | IS_ON_ROUGH_TERRAIN) && is_box) {
      list_append(LIST_LONE_NEAR, slot);
    } else {
      list_append(LIST_LONE_CLEAR, slot);
    }
    return;
  }
  if (role == ROLE_HOVER && hover_is_alone(slot)) {
    if (senses[slot].hover.detail == DETAIL_FAR) {
      list_append(LIST_GLIDE_FAR, slot);
    } else {
      list_append(LIST_GLIDE_NEAR, slot);
    }
    return;
  }
  if (!slot_is(slot, IS_JOINED)) {
    standings[slot].flags |= IS_JOINED;
  }
  uint flags = list_solver_body(slot, role);
  uint model = tags[slot].model;
  Body body = bodies[slot];
  Rigid rigid = rigid_dynamic(solids[slot].mass, solids[slot].inertia,
                              quat_multiply(body.orientation, solids[slot].principal));
  rigid.velocity = body.velocity;
  rigid.angular_velocity = body.angular_velocity;
  if (role == ROLE_WHEELED) {
    Vehicle vehicle = vehicles[slot];
    if (!is_supported_vehicle(slot)) {
      vehicle_leave_deck(vehicle);
    }
    dealings[slot].intent =
        driver_decide(vehicle, rigid, model, controls_unpack(packed_controls[slot]),
                      is_grounded(slot, models[model].wheel_count), is_carried(slot, body),
                      worlds[page.world].gravity, parameters.tick_seconds);
    vehicle.contact_count = 0;
    vehicles[slot] = vehicle;
  }
  if (role == ROLE_HOVER) {
    dealings[slot].intent.thrust =
        begin_hover(slot, rigid, senses[slot].center, controls_unpack(packed_controls[slot]));
  }
  movers[slot] =
      Mover(rigid.orientation, vec3(0), rigid.inverse_mass, rigid.velocity, rigid.angular_velocity,
            0, 0, rigid.inverse_inertia, flags, solids[slot].linear_damping,
            solids[slot].angular_damping, page.world, model, vec3(0), vec3(0), 0, 0);
  dealings[slot].by_contacts = dealings[slot].by_wheels = NOTHING_OWED;
  contenders[slot] = Contender(uint64_t[](0ul, 0ul), 0, 0, page_index(page), 0);
}
