// Removes ghost collisions at the seams between a compound's flush children.
//
// The narrow phase sees each child alone. So a body that has sunk a little into a floor of
// children, or is about to land on it, meets the side of the next child, which a neighbour hides.
// Such a point is measured again against the surface that the two have in common. The whole child
// is behind that plane, so nothing can pass through.

// A contact whose normal is within this cosine of the surface's needs no mending.
#define SEAM_SAME_COSINE 0.999999f

float height_above(PlacedShape child, vec3 point, vec3 normal) {
  return dot(normal, point - placed_core_support(child, normal)) - child.geometry.radius;
}

// A contact's plane may touch the child only along an edge, well away from the contact's point.
// This moves the point in that plane until it is on the child.
vec3 point_on_child(PlacedShape child, vec3 point, vec3 outwards) {
  DistanceSample reading = placed_distance(child, point);
  vec3 across = v3_reject(reading.normal, outwards);
  return point - across * max(reading.distance, 0) / max(dot(across, across), 1e-4);
}

// Whether another child goes on from `point`, in the surface that has this normal, to the side that
// `outwards` leans to.
bool surface_goes_on(PlacedShape compound, uint child, vec3 point, vec3 normal, vec3 outwards) {
  vec3 beyond = point + v3_unit(v3_reject(outwards, normal)) * 2 * SEAM_GAP - normal * SEAM_STEP;
  ChildWalk walk =
      placed_walk_begin(compound, placed_segment(beyond, vec3(0), 0), vec3(0), SEAM_GAP);
  bool goes_on = false;
  KEEP_LOOP while (!goes_on && child_walk_next(compound.geometry, walk)) {
    PlacedShape neighbour = placed_child(compound, walk.child);
    goes_on = walk.child != child && placed_distance(neighbour, beyond).distance < SEAM_GAP &&
              abs(height_above(neighbour, point, normal)) < SEAM_STEP;
  }
  return goes_on;
}

// The normal of the surface that the child and a neighbour have in common at `point`, or else
// `outwards`, which is the contact's normal out of the child. That surface is looked for at
// `start`, where the other body's point is now, and then over the way out.
vec3 flush_normal(ShapeInstance seamed, uint child, vec3 point, vec3 outwards, vec3 start) {
  PlacedShape compound = placed_of(seamed);
  PlacedShape own = placed_child(compound, child);
  point = point_on_child(own, point, outwards);
  KEEP_LOOP for (uint tries = placed_is_compound(compound) ? 2 : 0; tries > 0; tries--) {
    vec3 at = tries == 2 ? start : point + outwards * SEAM_DEPTH;
    DistanceSample reading = shape_distance(seamed, at);
    vec3 normal = reading.normal;
    float lean = dot(normal, outwards);
    if (lean > -SEAM_LEAN && lean < SEAM_SAME_COSINE &&
        abs(height_above(own, at, normal) - reading.distance) < SEAM_STEP &&
        surface_goes_on(compound, child, point - normal * height_above(own, point, normal), normal,
                        outwards)) {
      return normal;
    }
  }
  return outwards;
}

// Mends a point of a pair of children, for the seams of either body.
ContactCandidate weld_child_point(ContactCandidate contact, uint child_pair, ShapeInstance a,
                                  ShapeInstance b, vec3 travel) {
  float closing = -dot(contact.normal, travel);
  float time = clamp(contact.separation / max(closing, 1e-9), 0, 1);
  // Each body's own point, in its pose at the start of the tick.
  vec3 on_a = contact.point;
  vec3 on_b = on_a + travel * time - contact.normal * (contact.separation - closing * time);
  KEEP_LOOP for (uint side = 0; side < 2 && contact.valid; side++) {
    ShapeInstance seamed = side == 0 ? a : b;
    uint child = pairs[child_pair].parts >> 16 * side & 0xffffu;
    vec3 outwards = side == 0 ? -contact.normal : contact.normal;
    vec3 normal =
        flush_normal(seamed, child, side == 0 ? on_a : on_b, outwards, side == 0 ? on_b : on_a);
    if (normal != outwards) {
      uint other_child = pairs[child_pair].parts >> 16 * (1 - side) & 0xffffu;
      float radius = child_instance(side == 0 ? b : a, other_child).radius;
      PlacedShape own = placed_child(placed_of(seamed), child);
      vec3 other = (side == 0 ? on_b : on_a) + (outwards - normal) * radius;
      contact.separation = height_above(own, other, normal);
      contact.point = side == 0 ? other - travel * time -
                                      normal * (contact.separation + dot(normal, -travel) * time)
                                : other;
      contact.normal = side == 0 ? -normal : normal;
      break;
    }
  }
  return contact;
}
