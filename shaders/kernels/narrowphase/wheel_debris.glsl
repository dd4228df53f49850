// The debris under each wheel: a moving body so light that the wheel's spring would fire it away.
//
// Debris gets a wheel contact of its own, from one cast for the middle of the tick, since the wheel
// goes on standing on the ground while it meets the debris. The contact is two atomicMin keys. Both
// start with 16 bits of distance and the body's index, so both minima come from the same body. One
// key ends with the normal, and the other with the body's slot.
#include "shaders/kernels/common/wheel_contact_store.glsl"

// Debris has less than this share of the mass that one wheel carries.
#define DEBRIS_MASS_SHARE 0.2

bool is_debris(uint other, uint vehicle) {
  return slot_is_dynamic(other) &&
         body_properties[other].mass * float(models[slot_model(vehicle)].wheel_count) <
             DEBRIS_MASS_SHARE * body_properties[vehicle].mass;
}

// `key` is a wheel contact key of a cast that hit the body in slot `other`.
void debris_add(uint slot, uint wheel, uint64_t key, uint other) {
  uint entry = slot_entry(slot);
  uint64_t rank = key >> 48 << 48 | uint64_t(wheel_contact_index(key)) << 24;
  atomicMin(wheel_supports[entry].debris[wheel].normal, rank | (key >> 24 & 0xffffffu));
  atomicMin(wheel_supports[entry].debris[wheel].slot, rank | other);
  atomicAdd(tick_states[other].flags, TICK_DEBRIS_WHEEL_UNIT);
}

uint debris_slot(DebrisKeys keys) { return wheel_contact_index(keys.slot); }

uint64_t debris_contact_key(DebrisKeys keys) {
  return keys.normal >> 48 << 48 | (keys.normal & 0xffffffu) << 24;
}

// How many wheels may press on a piece of debris.
float debris_wheel_count(uint slot) {
  return float(tick_states[slot].flags / TICK_DEBRIS_WHEEL_UNIT);
}
