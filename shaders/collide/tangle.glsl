// Frees two bodies that a hard hit has driven into each other. Once a probe is past the middle of a
// wall, its nearest way out is the far side, and the pair would hold itself there for good. So the
// deep findings then push the way that the pair pushed in the last tick, and none pushes against
// it.

// Cosine of the angle from that way within which a finding is left as it is.
#define TANGLE_COSINE 0.2f

shared bool is_tangled;

vec3 remembered_push(uint a, uint b, bool wanted) {
  vec3 push = vec3(0);
  CachedPair cached =
      cache_find(a, b, wanted ? PAIR_MAX_SPOTS / MANIFOLD_SPOTS : 0, standings[a].cache_stamp);
  KEEP_LOOP for (uint i = 0; i < cached.count; i++) { push += cached_point(cached, i).impulse; }
  return v3_unit(push);
}

// Comes after all offers. `deep` is the overlap past which a finding may have been offered although
// its cone forbids it; such a one has a normal of zero.
void team_untangle(uint a, uint b, float deep) {
  if (lane() == 0) {
    is_tangled = false;
  }
  barrier();
  uint count = uintBitsToFloat(most_overlap) > deep ? kept_count : 0;
  vec3 way = remembered_push(a, b, count > 0);
  KEEP_LOOP for (uint entry = lane(); entry < count * TEAM_SIZE; entry += TEAM_SIZE) {
    if (kept[entry].separation < -deep && way != vec3(0) &&
        dot(kept[entry].normal, way) < TANGLE_COSINE) {
      is_tangled = true;
    }
  }
  barrier();
  KEEP_LOOP for (uint entry = lane(); entry < count * TEAM_SIZE; entry += TEAM_SIZE) {
    vec3 normal = kept[entry].normal;
    if (normal == vec3(0) || (is_tangled && dot(normal, way) < TANGLE_COSINE)) {
      bool turned = is_tangled && kept[entry].separation < -deep;
      kept[entry].normal = way;
      kept[entry].spread = turned ? kept[entry].spread : STRUCK_OUT;
    }
  }
}
