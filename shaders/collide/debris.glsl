// The debris under each wheel: a moving body so light that the wheel's spring would fire it away.
//
// It has a footing of its own, from one cast for the middle of the tick, since the wheel goes on
// standing on the ground while it meets the debris. Both of its keys start with 16 bits of
// distance and the body's index, so their least values are of the same body. One ends with the
// normal, and the other with the body's slot.
#include "shaders/collide/footing.glsl"

// Debris has less than this share of the mass that one wheel carries.
#define DEBRIS_MASS_SHARE 0.2

bool is_debris(uint other, uint vehicle) {
  return solids[other].role != ROLE_STATIC &&
         solids[other].mass * float(models[tags[vehicle].model].wheel_count) <
             DEBRIS_MASS_SHARE * solids[vehicle].mass;
}

// `key` is a footing on `other` that has a hit.
void debris_offer(uint slot, uint number, uint64_t key, uint other) {
  uint64_t rank = key >> 48 << 48 | uint64_t(footing_index(key)) << 24;
  atomicMin(dealings[slot].debris[number].normal, rank | (key >> 24 & 0xffffffu));
  atomicMin(dealings[slot].debris[number].slot, rank | other);
  atomicAdd(standings[other].flags, ONE_WHEEL_ON_DEBRIS);
}

uint debris_slot(DebrisKeys keys) { return footing_index(keys.slot); }

uint64_t debris_footing(DebrisKeys keys) {
  return keys.normal >> 48 << 48 | (keys.normal & 0xffffffu) << 24;
}

// How many wheels may press on it.
float debris_wheel_count(uint slot) { return float(standings[slot].flags / ONE_WHEEL_ON_DEBRIS); }
