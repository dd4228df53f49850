// How a spot is known again in the next tick: by the other body, and by its place on a. Places
// need no feature ids, and hold when the narrow phase picks a neighbouring particle.

#define PLACE_STEPS 511.0f

uint memory_name(uint slot) { return slot >= SLOT_FIELDS ? slot : standings[slot].name; }

float place_scale(uint a) { return length(abs(solids[a].hull.center) + solids[a].hull.extent); }

uint place_pack(vec3 arm, float scale) {
  uvec3 steps = uvec3(round((clamp(arm / scale, -1, 1) + 1) * PLACE_STEPS));
  return steps.x | steps.y << 10 | steps.z << 20;
}

vec3 place_unpack(uint place, float scale) {
  return (vec3(uvec3(place) >> uvec3(0, 10, 20) & 1023u) / PLACE_STEPS - 1) * scale;
}
