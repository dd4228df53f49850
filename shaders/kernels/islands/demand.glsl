// How many microsteps an island needs.
//
// A contact is a spring whose frequency follows the rate of steps. So k microsteps make it k * k
// times as stiff, and each need below is a square root.

// The peak of the contacts' load, that of the joints', and the contacts' in the last tick. A
// damaged checkpoint may have left any bits there.
vec3 body_load(uint slot) {
  BodyLoad load = body_loads[slot];
  return uintBitsToFloat(
      min(uvec3(max(load.contact, load.last_contact), load.joint, load.last_contact),
          floatBitsToUint(MAX_BODY_LOAD)));
}

float world_gravity_of(uint slot) { return length(worlds[tick_states[slot].world].gravity); }

float body_inverse_thickness(uint slot) {
  return 1 / max(-2 * v3_max_component(-body_properties[slot].hull.extent), 1e-4);
}

// Unsigned numbers that are in the same order as the floats, for an atomic maximum.
uint ordered_bits(float value) {
  return value < 0 ? ~floatBitsToUint(value) : floatBitsToUint(value) | 0x80000000u;
}

float float_of_ordered_bits(uint bits) {
  return uintBitsToFloat(bits < 0x80000000u ? ~bits : bits & 0x7fffffffu);
}

// m, from the lowest centre of mass of an island to the highest.
float island_rise(uint root) {
  return float_of_ordered_bits(island_demands[root].top) +
         float_of_ordered_bits(island_demands[root].bottom);
}

// rad/s, with no microsteps.
float contact_frequency() { return TWO_PI * PAIR_HERTZ_PER_RATE / substep_seconds(); }

// For a body that carries `load` (m/s^2), in a stack that is `height` bodies high. Its strain is
// how far the load would compress its contacts with no microsteps, over its thickness. A column
// buckles when its strain times the square of its height passes a constant (Greenhill's formula).
float microsteps_for_contacts(float load, float gravity, float inverse_thickness, float height) {
  float omega = contact_frequency();
  float strain = max(load - gravity, 0) * inverse_thickness / (omega * omega);
  return sqrt(strain * max(1 / ISLAND_MAX_STRAIN, height * height / ISLAND_MAX_SLENDERNESS));
}

bool body_is_capsule(uint slot) {
  uint shape_type = body_properties[slot].shape_type;
  return shape_has(shape_type, TRAIT_ROUND) && !shape_has(shape_type, TRAIT_ISOTROPIC);
}

// The height in bodies of the stack that would give a pair this load. Capsules are stacked
// crosswise, with four pairs for each layer of two.
float stack_height(float load, float gravity, bool has_capsules) {
  return (has_capsules ? 2 : 1) * load / max(gravity, 1e-3);
}

float microsteps_for_joints(uint slot) { return sqrt(body_load(slot).y / JOINT_REFINED_STIFFNESS); }

// It takes the whole load for a column, since the island's size is not known yet.
bool load_may_need_microsteps(uint slot, float load) {
  float gravity = world_gravity_of(slot);
  return microsteps_for_contacts(load, gravity, body_inverse_thickness(slot),
                                 stack_height(load, gravity, body_is_capsule(slot))) > 1;
}

// A prop that has just been spawned at rest has no load yet. If it is thin, a stack of its kind
// would sink by several layers before the loads were known.
bool body_is_new_and_thin(uint slot) {
  return body_properties[slot].controller == CONTROLLER_NONE && body_load(slot).x == 0 &&
         !slot_has_flag(slot, TICK_JOINTED) && bodies[slot].velocity == vec3(0) &&
         load_may_need_microsteps(slot, NEW_BODY_LOAD * world_gravity_of(slot));
}

bool body_may_need_microsteps(uint slot) {
  return load_may_need_microsteps(slot, body_load(slot).x) || microsteps_for_joints(slot) > 1 ||
         body_is_new_and_thin(slot);
}

bool body_may_need_clamping(uint slot) {
  return body_load(slot).x > CLAMPED_ISLAND_LOAD * world_gravity_of(slot);
}

// A part of a swept skeleton asks for no microsteps. It may give by a few millimetres.
bool body_is_in_swept_skeleton(uint slot) {
  return (tick_states[slot].flags & (TICK_JOINTED | TICK_PRECISE_JOINT)) == TICK_JOINTED;
}

// The same test must both request the measuring and select the bodies for it. Otherwise a world's
// result would depend on whether another world had made the request.
bool body_needs_measuring(uint slot) {
  return slot_has_flag(slot, TICK_PAIRED | TICK_JOINTED) && !body_is_in_swept_skeleton(slot) &&
         (body_may_need_microsteps(slot) || body_may_need_clamping(slot));
}

// Most ticks neither find nor measure islands. This has such a tick run again, with those kernels.
void request_islands() { request_kernels(POOL_ISLAND_WORDS); }
