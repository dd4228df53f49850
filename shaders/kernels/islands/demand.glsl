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

// For a body that carries `load` (m/s^2), in a stack that is at most `height` bodies high. Its
// strain is how far the load would compress its contacts with no microsteps, over its thickness. A
// column buckles when its strain times the square of its height passes a constant (Greenhill's
// formula).
float microsteps_for_contacts(float load, float gravity, float inverse_thickness, float height) {
  float omega = TWO_PI * PAIR_HERTZ_PER_RATE / substep_seconds();
  float strain = max(load - gravity, 0) * inverse_thickness / (omega * omega);
  height = min(height, load / max(gravity, 1e-3));
  return sqrt(strain * max(1 / ISLAND_MAX_STRAIN, height * height / ISLAND_MAX_SLENDERNESS));
}

float microsteps_for_joints(uint slot) { return sqrt(body_load(slot).y / JOINT_REFINED_STIFFNESS); }

// It takes the whole load for a column, since the island's size is not known yet.
bool body_may_need_microsteps(uint slot) {
  return max(microsteps_for_contacts(body_load(slot).x, world_gravity_of(slot),
                                     body_inverse_thickness(slot), 1e30),
             microsteps_for_joints(slot)) > 1;
}

bool body_may_need_clamping(uint slot) {
  return body_load(slot).x > CLAMPED_ISLAND_LOAD * world_gravity_of(slot);
}

// The same test must both request the measuring and select the bodies for it. Otherwise a world's
// result would depend on whether another world had made the request.
bool body_needs_measuring(uint slot) {
  return slot_has_flag(slot, TICK_PAIRED | TICK_JOINTED) &&
         (body_may_need_microsteps(slot) || body_may_need_clamping(slot));
}

// Most ticks neither find nor measure islands. This has such a tick run again, with those kernels.
void request_islands() { request_kernels(POOL_ISLAND_WORDS); }
