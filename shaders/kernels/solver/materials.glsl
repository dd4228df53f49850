// How the materials of two bodies combine.

// `b` may stand for the terrain or the fields, which have no restitution of their own.
float combined_restitution(uint a, uint b) {
  return max(body_properties[a].restitution, body_properties[b < SLOT_FIELDS ? b : a].restitution);
}

float combined_rolling_resistance(uint a, uint b) {
  return max(body_properties[a].rolling_resistance,
             body_properties[b < SLOT_FIELDS ? b : a].rolling_resistance);
}
