#version 460
// Reads standings. Sends each waking body down its path: a vehicle that touches no other body to a
// step kernel, and the rest to the many-body solver, with their movers set up. An invocation
// handles one slot.
#include "shaders/page.glsl"

#include "shaders/field/world.glsl"
#include "shaders/solve/mover.glsl"

bool is_grounded(uint slot, uint wheel_count) {
  uint grounded = 0;
  KEEP_LOOP for (uint i = 0; i < wheel_count; i++) {
    grounded += uint(wheels[row_of(slot, i)].compression > 0);
  }
  return 2 * grounded >= wheel_count;
}

void main() {
  Page page = pages[page_number()];
  uint slot = page_slot(page);
  uint role = solids[slot].role;
  if (!slot_is(slot, IS_LIVE) || role == ROLE_STATIC || standings[slot].rest.asleep != 0) {
    return;
  }
  if (role == ROLE_WHEELED && !slot_is(slot, IS_JOINED)) {
    if (slot_is(slot, IS_NEAR_GROUND) && solids[slot].form == FORM_BOX) {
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
  standings[slot].flags |= IS_JOINED;
  list_append(LIST_MOVERS, slot);
  Body body = bodies[slot];
  Rigid rigid = rigid_dynamic(solids[slot].mass, solids[slot].inertia,
                              quat_multiply(body.orientation, solids[slot].principal));
  rigid.velocity = body.velocity;
  rigid.angular_velocity = body.angular_velocity;
  if (role == ROLE_WHEELED) {
    list_append(LIST_DRIVERS, slot);
    uint model = tags[slot].model;
    Vehicle vehicle = vehicles[slot];
    movers[slot].intent =
        driver_decide(vehicle, rigid, model, controls_unpack(packed_controls[slot]),
                      is_grounded(slot, models[model].wheel_count), worlds[page.world].gravity,
                      parameters.tick_seconds);
    vehicle.contact_count = 0;
    vehicles[slot] = vehicle;
  }
  if (role == ROLE_HOVER) {
    list_append(LIST_HOVERING, slot);
    movers[slot].intent.thrust =
        begin_hover(slot, rigid, senses[slot].center, controls_unpack(packed_controls[slot]));
  }
  mover_store_velocity(slot, rigid);
  movers[slot].center = vec3(0);
  movers[slot].orientation = rigid.orientation;
  movers[slot].inverse_mass = rigid.inverse_mass;
  movers[slot].inverse_inertia = rigid.inverse_inertia;
  movers[slot].by_contacts = movers[slot].by_wheels = NOTHING_OWED;
  movers[slot].claims[0] = movers[slot].claims[1] = 0;
  movers[slot].colours = movers[slot].degree = movers[slot].crowd = 0;
  movers[slot].pressed = movers[slot].riders = 0;
}
