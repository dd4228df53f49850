// The host's list of the joints of a tick; see physics/records/joints.h.

uint listed_joint(uint at) { return joint_words[at] & (1u << JOINT_COLOUR_SHIFT) - 1; }

uint listed_colour(uint at) { return joint_words[at] >> JOINT_COLOUR_SHIFT & JOINT_COLOURS - 1; }

uint listed_softness(uint at) { return joint_words[at] >> JOINT_SOFTNESS_SHIFT; }

// Whether one end of a joint connects a joint island. A frozen body does, as it may thaw.
bool can_move(uint slot) {
  return slot != JOINT_TO_WORLD && slot_thawed_type(slot) == BODY_DYNAMIC;
}
