#version 460
// Reads the impulses of the touching pairs. Writes those of the points that pushed to the contact
// cache, and raises the bodies' loads. An invocation handles one pair.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/common/list.glsl"
#include "shaders/kernels/solver/contact_cache.glsl"

layout(local_size_x = LIST_GROUP) in;

void raise_load(uint slot, float force) {
  uint load = floatBitsToUint(force * solver_bodies[slot].inverse_mass);
  // A vehicle is too sturdy to need microsteps, and a jam would take them all the time.
  if (slot_is_dynamic(slot) && body_properties[slot].controller == CONTROLLER_NONE &&
      load > body_loads[slot].last_contact) {
    atomicMax(body_loads[slot].last_contact, load);
  }
}

void store_impulses(uint pair_index) {
  ContactPair pair = pairs[pair_index];
  float scale = cache_arm_scale(pair.a);
  Quat orientation = solver_bodies[pair.a].orientation;
  uint stamp = tick_states[pair.a].cache_stamp;
  uint count = 0;
  uint digest = 0;
  uint entry = 0;
  vec3 total = vec3(0);
  uint64_t key = 0;
  KEEP_LOOP for (uint left = pair.pressed; left != 0; left &= left - 1) {
    ManifoldPoint manifold_point = PAIR_POINT(pair_index, findLSB(left));
    vec3 impulse = PAIR_IMPULSE(pair_index, findLSB(left)).impulse;
    if (impulse == vec3(0)) {
      continue;
    }
    uint at = count % MANIFOLD_POINTS;
    if (at == 0) {
      key = cache_key_of(pair.a, pair.b, count / MANIFOLD_POINTS);
      entry = cache_find_or_insert(key);
    }
    vec3 arm =
        quat_rotate(orientation, manifold_point.anchor_a) - manifold_point.normal * pair.a_radius;
    CachedPoint point = CachedPoint(impulse, cache_arm_pack(arm, scale));
    contact_cache[entry].stamp = stamp;
    contact_cache[entry].count = at + 1;
    contact_cache[entry].points[at] = point;
    digest += cache_digest_of(key, at, point);
    total += impulse;
    count++;
  }
  if (count > 0) {
    atomicAdd(tick_states[pair.a].cache_digest, digest);
  }
  // One body on something fixed carries only itself, which the solver gets exactly.
  float force = length(total) / substep_seconds();
  if (pair_has_flag(pair, PAIR_B_DYNAMIC | PAIR_IS_JOINTED) && is_finite(force)) {
    raise_load(pair.a, force);
    raise_load(pair_has_flag(pair, PAIR_B_DYNAMIC) ? pair.b : pair.a, force);
  }
}

void main() {
  FOR_LISTED(at, LIST_TOUCHING) { store_impulses(list_item(LIST_TOUCHING, at)); }
}
