// For each dynamic body, a linked list of its pairs with static and kinematic boxes. A link is a
// pair's number plus 1, or 0 at the end. The order varies from run to run, and nothing depends on
// it.

// The links borrow a list that the colouring fills later.
#define NEXT_FIXED_BOX(pair) lists[list_start(LIST_PAIR_COLOURS) + (pair)]

bool pair_has_fixed_box(uint pair) {
  uint b = pairs[pair].b;
  return b < SLOT_FIELDS && slot_thawed_type(b) != BODY_DYNAMIC &&
         shape_has(body_properties[b].shape_type, TRAIT_FILLS_HULL) &&
         slot_has_flag(pairs[pair].a, TICK_IN_SOLVER);
}
