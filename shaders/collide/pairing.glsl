// Which narrow phase kernel handles two shape types, and how many manifolds their pair needs.

bool forms_are_exact(uint one, uint other) {
  uint low = min(one, other);
  uint high = max(one, other);
  return high <= FORM_SPHERE || (low == FORM_SPHERE && high == FORM_CAPSULE);
}

uint manifolds_between(uint one, uint other) { return max(one, other) >= FORM_MESH ? 2 : 1; }

#define TERRAIN_MANIFOLDS 2u

bool may_touch_fields(uint slot) {
  return slot_is(slot, IS_TOUCHING_FIELDS) || solids[slot].role == ROLE_HOVER;
}
