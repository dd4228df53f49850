// Which narrow phase kernel handles two shape types, and how many manifolds their pair needs.

bool shapes_are_analytic(uint one, uint other) {
  uint low = min(one, other);
  uint high = max(one, other);
  return high <= SHAPE_SPHERE || (low == SHAPE_SPHERE && high == SHAPE_CAPSULE);
}

uint shapes_manifold_count(uint one, uint other) { return max(one, other) >= SHAPE_MESH ? 2 : 1; }

#define TERRAIN_MANIFOLDS 2u

bool may_touch_fields(uint slot) {
  return slot_has_flag(slot, TICK_TOUCHING_FIELDS) || body_properties[slot].role == ROLE_HOVER;
}
