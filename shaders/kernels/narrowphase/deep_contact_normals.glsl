// Frees two bodies that a hard hit has driven into each other. Once a probe is past the middle of a
// wall, its nearest way out is the far side, and the pair would stay interlocked for good. So deep
// candidates take the direction in which the pair pushed in the last tick, and other candidates
// that oppose that direction are rejected.

// A candidate is left as it is if its normal is within this cosine of the last push.
#define DEEP_CONTACT_COSINE 0.2f

shared bool has_opposing_normal;

vec3 cached_push_direction(uint a, uint b, bool wanted) {
  vec3 push = vec3(0);
  CachedPair cached =
      cache_find(a, b, wanted ? PAIR_MAX_POINTS / MANIFOLD_POINTS : 0, tick_states[a].cache_stamp);
  KEEP_LOOP for (uint i = 0; i < cached.count; i++) { push += cached_point(cached, i).impulse; }
  return v3_unit(push);
}

// Call it after the last reduction_add. A candidate that overlaps by more than `deep` may have been
// added although it is outside its probe's cone, and then has a normal of zero.
void manifold_fix_deep_normals(uint a, uint b, float deep) {
  if (lane() == 0) {
    has_opposing_normal = false;
  }
  barrier();
  uint count = uintBitsToFloat(max_overlap_bits) > deep ? reduction_entry_count : 0;
  vec3 last_push = cached_push_direction(a, b, count > 0);
  KEEP_LOOP for (uint entry = lane(); entry < count * ITEM_GROUP; entry += ITEM_GROUP) {
    if (reduction_entries[entry].separation < -deep && last_push != vec3(0) &&
        dot(reduction_entries[entry].normal, last_push) < DEEP_CONTACT_COSINE) {
      has_opposing_normal = true;
    }
  }
  barrier();
  KEEP_LOOP for (uint entry = lane(); entry < count * ITEM_GROUP; entry += ITEM_GROUP) {
    vec3 normal = reduction_entries[entry].normal;
    if (normal == vec3(0) ||
        (has_opposing_normal && dot(normal, last_push) < DEEP_CONTACT_COSINE)) {
      bool is_redirected = has_opposing_normal && reduction_entries[entry].separation < -deep;
      reduction_entries[entry].normal = last_push;
      reduction_entries[entry].spread =
          is_redirected ? reduction_entries[entry].spread : SPREAD_REJECTED;
    }
  }
}
