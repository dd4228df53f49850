#version 460
// Starts a substep: gives each mover its forces and all that it is owed. An invocation handles one.
#include "shaders/store.glsl"

#include "shaders/solve/mover.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_LISTED(at, LIST_MOVERS) {
    uint slot = list_item(LIST_MOVERS, at);
    Rigid rigid = mover_forecast(slot);
    Owed owed = movers[slot].by_wheels;
    vec3 push = owed_part(owed, 0) / rigid.inverse_mass;
    vec3 twist = owed_part(owed, 3) / rigid.inverse_mass;
    rigid_kick(rigid, push, twist);
    vehicles[slot].wheel_push = push;
    vehicles[slot].wheel_twist = twist;
    movers[slot].by_contacts = movers[slot].by_wheels = NOTHING_OWED;
    mover_store_velocity(slot, rigid);
  }
}
