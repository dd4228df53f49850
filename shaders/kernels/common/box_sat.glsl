// The swept separating axis test (SAT) for two boxes, one of which moves in a straight line past
// the other.

#define FACE_AXES 6u // b's three, then a's
#define ALL_AXES 15u

struct SatResult {
  bool overlaps;      // the boxes overlap within the tick
  bool within_margin; // the boxes come within the margin
  uint axis;          // the axis that best represents their contact
  vec3 normal;        // along that axis, from b to a
  float time;         // time of impact on that axis, as a fraction of the tick; 0 if none
  bool edge_only;     // they can touch only along an edge, as diagonal neighbours do
};

// An axis that separates the boxes for the whole tick wins, since a contact along that axis stops
// nothing. This lets a box slide over the seam between two others. The next choice is the last axis
// to close, and among overlapping axes the shallowest.
SatResult box_sat(SweptBox a, SweptBox b, float margin, uint axis_count) {
  SatResult best = SatResult(true, true, 0, vec3(0, 1, 0), 0, false);
  float best_score = -1e30;
  float exit_time = 1;
  uvec2 separating_faces = uvec2(0);
  KEEP_LOOP for (uint axis = 0; axis < axis_count; axis++) {
    vec3 of_a = column_of(a.axes, axis % 3);
    vec3 of_b = column_of(b.axes, axis < 3 ? axis : axis / 3 - 2);
    vec3 across = axis < 3 ? of_b : (axis < FACE_AXES ? of_a : cross(of_a, of_b));
    vec3 normal = v3_unit(across);
    normal *= dot(normal, a.center - b.center) < 0 ? -1 : 1;
    float width = dot(abs(normal * a.axes), a.extent) + dot(abs(normal * b.axes), b.extent);
    float gap = dot(normal, a.center - b.center) - width;
    float rate = dot(normal, a.translation - b.translation);
    float least = gap + min(rate, 0);
    if (dot(across, across) < 1e-4) {
      continue;
    }
    best.within_margin = best.within_margin && least < margin;
    best.overlaps = best.overlaps && least < 0;
    exit_time =
        min(exit_time, (margin + (rate > 0 ? -gap : gap + 2 * width)) / max(abs(rate), 1e-9));
    bool is_separated = least - a.angular_reach - b.angular_reach > -CONTACT_SLOP;
    separating_faces += is_separated ? uvec2(axis < 3, axis >= 3 && axis < FACE_AXES) : uvec2(0);

    // Near ties go to a face axis, and to b's before a's, so that the choice does not flicker.
    float bias = CONTACT_SLOP * (axis < 3 ? 1 : (axis < FACE_AXES ? 0.9 : 0));
    bool stays_apart = least + bias > 0;
    bool closes = !stays_apart && gap + bias > 0;
    float score = stays_apart ? 1 + least + bias : (gap + bias) / (closes ? -rate : 1);
    if (score > best_score) {
      best_score = score;
      best.axis = axis;
      best.normal = normal;
      best.time = closes ? max(gap, 0) / -rate : 0;
    }
  }
  best.within_margin = best.within_margin && best.time <= exit_time;
  best.edge_only = max(separating_faces.x, separating_faces.y) > 1;
  return best;
}
