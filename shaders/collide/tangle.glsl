// Frees two bodies that a hard hit has driven into each other. Once a probe is past the middle of a
// wall, its nearest way out is the far side, and the pair would stay interlocked for good. So deep
// candidates take the direction in which the pair pushed in the last tick, and other candidates
// that oppose that direction are rejected.

// A candidate is left as it is if its normal is within this cosine of the last push.
#define TANGLE_COSINE 0.2f

shared bool has_opposing_normal;

vec3 remembered_push(uint a, uint b, bool wanted) {
  vec3 push = vec3(0);
  CachedPair cached =
      cache_find(a, b, wanted ? PAIR_MAX_SPOTS / MANIFOLD_SPOTS : 0, standings[a].cache_stamp);
  KEEP_LOOP for (uint i = 0; i < cached.count; i++) { push += cached_point(cached, i).impulse; }
  return v3_unit(push);
}

// Call it after the last reduction_add. A candidate that overlaps by more than `deep` may have been
// added although it is outside its probe's cone, and then has a normal of zero.
void team_untangle(uint a, uint b, float deep) {
  if (lane() == 0) {
    has_opposing_normal = false;
  }
  barrier();
  uint count = uintBitsToFloat(most_overlap) > deep ? kept_count : 0;
  vec3 last_push = remembered_push(a, b, count > 0);
  KEEP_LOOP for (uint entry = lane(); entry < count * TEAM_SIZE; entry += TEAM_SIZE) {
    if (kept[entry].separation < -deep && last_push != vec3(0) &&
        dot(kept[entry].normal, last_push) < TANGLE_COSINE) {
      has_opposing_normal = true;
    }
  }
  barrier();
  KEEP_LOOP for (uint entry = lane(); entry < count * TEAM_SIZE; entry += TEAM_SIZE) {
    vec3 normal = kept[entry].normal;
    if (normal == vec3(0) || (has_opposing_normal && dot(normal, last_push) < TANGLE_COSINE)) {
      bool is_redirected = has_opposing_normal && kept[entry].separation < -deep;
      kept[entry].normal = last_push;
      kept[entry].spread = is_redirected ? kept[entry].spread : STRUCK_OUT;
    }
  }
}
