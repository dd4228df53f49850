// A hard hit may turn a slender body about its few contact points, until its middle is through a
// thin wall. So a middle whose path runs into the other shape gets a point of its own, on the
// largest ball that fits around it. That ball touches nothing unless the body has sunk in.

// The pair has `count` points with one normal. The guard is added, or replaces a point that is not
// touching. Returns the new count. `travel` is a's, relative to b.
uint guard_convex_center(uint pair, uint count, ShapeInstance a, ShapeInstance b, vec3 travel) {
  ManifoldPoint first = PAIR_POINT(pair, 0);
  vec3 middle = instance_interior(a);
  float height = first.clearance + dot(first.normal, middle - first.anchor_a);
  float closing = -dot(first.normal, travel);
  if (count == 0 || a.radius > 0 || closing <= max(height, CONTACT_SLOP)) {
    return count;
  }
  float depth = -shape_distance(a, middle).distance;
  float lowest = 1e30;
  float highest = -1e30;
  uint number = count;
  KEEP_LOOP for (uint i = 0; i < count; i++) {
    float clearance = PAIR_POINT(pair, i).clearance;
    number = count == MANIFOLD_POINTS && clearance > highest ? i : number;
    lowest = min(lowest, clearance);
    highest = max(highest, clearance);
  }
  bool has_room = count < MANIFOLD_POINTS || highest > lowest + CONTACT_SLOP;
  if (!has_room || shape_distance(b, middle + travel * height / closing).distance >= depth) {
    return count;
  }
  pair_set_point(pair, number, middle, first.normal, max(height - depth, lowest) + CONTACT_SLOP);
  return max(count, number + 1);
}
