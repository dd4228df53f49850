// The contact cache: the impulses that each pair ended its last tick with, to warm start the next.
// It is one hash table for all worlds, with linear probing.
//
// Entries are never removed. Each has the stamp of its first body, which changes in every tick that
// the body is awake for, and so an entry that was not written again goes stale by itself. The
// entries of sleeping and paused bodies stay valid at no cost. The host rebuilds the table before
// it fills.
//
// Points are matched from tick to tick by their position on the first body. That needs no feature
// ids, and still works when the narrow phase picks a neighbouring particle.
#ifndef JOUNCE_SHADERS_KERNELS_SOLVER_CONTACT_CACHE_GLSL
#define JOUNCE_SHADERS_KERNELS_SOLVER_CONTACT_CACHE_GLSL

#include "shaders/kernels/common/hashing.glsl"

#define CACHE_ARM_STEPS 511.0f

float cache_arm_scale(uint a) {
  return length(abs(body_properties[a].hull.center) + body_properties[a].hull.extent);
}

uint cache_arm_pack(vec3 arm, float scale) {
  uvec3 steps = uvec3(round((clamp(arm / scale, -1, 1) + 1) * CACHE_ARM_STEPS));
  return steps.x | steps.y << 10 | steps.z << 20;
}

vec3 cache_arm_unpack(uint packed_arm, float scale) {
  return (vec3(uvec3(packed_arm) >> uvec3(0, 10, 20) & 1023u) / CACHE_ARM_STEPS - 1) * scale;
}

uint64_t cache_key_of(uint a, uint b, uint part) {
  return cache_key(a, b >= SLOT_FIELDS ? b : tick_states[b].cache_id, part);
}

uint cache_home(uint64_t key) {
  return uint((mix_bits(mix_bits(key)) >> 32) * parameters.cache_size >> 32);
}

uint cache_next(uint at) { return at + 1 < parameters.cache_size ? at + 1 : 0; }

// Returns the index of the entry with this key, inserting it if need be. The table always has room.
uint cache_find_or_insert(uint64_t key) {
  uint at = cache_home(key);
  KEEP_LOOP for (;; at = cache_next(at)) {
    uint64_t stored_key = contact_cache[at].key;
    if (stored_key == 0) {
      stored_key = atomicCompSwap(contact_cache[at].key, 0ul, key);
      if (stored_key == 0) {
        atomicAdd(counters.cache_entries, 1);
        stored_key = key;
      }
    }
    if (stored_key == key) {
      break;
    }
  }
  return at;
}

// The cache entries of one pair, and how many points they hold.
struct CachedPair {
  uvec2 entries;
  uint count;
};

// `stamp` is the one that `a` had when the tick began.
CachedPair cache_find(uint a, uint b, uint manifolds, uint stamp) {
  CachedPair found = CachedPair(uvec2(0), 0);
  KEEP_LOOP for (uint part = 0; part < manifolds && found.count == part * MANIFOLD_POINTS; part++) {
    uint64_t key = cache_key_of(a, b, part);
    uint at = cache_home(key);
    uint64_t stored_key;
    KEEP_LOOP for (;; at = cache_next(at)) {
      stored_key = contact_cache[at].key;
      if (stored_key == 0 || stored_key == key) {
        break;
      }
    }
    found.entries = uvec2(part == 0 ? at : found.entries.x, at);
    found.count +=
        stored_key == key && contact_cache[at].stamp == stamp ? contact_cache[at].count : 0;
  }
  return found;
}

CachedPoint cached_point(CachedPair pair, uint point_index) {
  uint entry = point_index < MANIFOLD_POINTS ? pair.entries.x : pair.entries.y;
  return contact_cache[entry].points[point_index % MANIFOLD_POINTS];
}

// Makes all of a body's entries stale.
void cache_expire(uint slot) {
  tick_states[slot].cache_stamp++;
  tick_states[slot].cache_digest = 0;
}

// What a point adds to its body's digest. The slot is left out, since no result depends on it.
uint cache_digest_of(uint64_t key, uint point_index, CachedPoint point) {
  uvec3 bits = floatBitsToUint(point.impulse);
  uint64_t identity =
      uint64_t(cache_key_part(key) * MANIFOLD_POINTS + point_index) << 32 | uint(key);
  uint64_t digest = mix_bits(identity) ^ (uint64_t(bits.x) << 32 | bits.y);
  return uint(mix_bits(mix_bits(digest) ^ (uint64_t(bits.z) << 32 | point.packed_arm)));
}

#endif
