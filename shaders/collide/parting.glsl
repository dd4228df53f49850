// The separating axis test for two boxes, one of which moves in a straight line past the other.

#define FACE_AXES 6u // b's three, then a's
#define ALL_AXES 15u

struct Parting {
  bool strikes;  // they overlap within the tick
  bool meets;    // they come within the margin
  uint axis;     // the one that best stands for their contact
  vec3 normal;   // along it, from b to a
  float time;    // the fraction of the tick at which they touch across it; 0 if they do not
  bool glancing; // they can meet only along an edge of one of them, as diagonal neighbours do
};

// An axis that parts the boxes for the whole tick wins, since a contact across it stops nothing:
// that carries a box over the seam between two others. Next comes the last axis to close, and
// among overlaps the shallowest.
Parting boxes_part(Swept a, Swept b, float margin, uint axis_count) {
  Parting best = Parting(true, true, 0, vec3(0, 1, 0), 0, false);
  float best_score = -1e30;
  float leaving = 1;
  uvec2 parted_faces = uvec2(0);
  KEEP_LOOP for (uint axis = 0; axis < axis_count; axis++) {
    vec3 of_a = column_of(a.axes, axis % 3);
    vec3 of_b = column_of(b.axes, axis < 3 ? axis : axis / 3 - 2);
    vec3 across = axis < 3 ? of_b : (axis < FACE_AXES ? of_a : cross(of_a, of_b));
    vec3 normal = v3_unit(across);
    normal *= dot(normal, a.center - b.center) < 0 ? -1 : 1;
    float width = dot(abs(normal * a.axes), a.extent) + dot(abs(normal * b.axes), b.extent);
    float gap = dot(normal, a.center - b.center) - width;
    float rate = dot(normal, a.move - b.move);
    float least = gap + min(rate, 0);
    if (dot(across, across) < 1e-4) {
      continue;
    }
    best.meets = best.meets && least < margin;
    best.strikes = best.strikes && least < 0;
    leaving = min(leaving, (margin + (rate > 0 ? -gap : gap + 2 * width)) / max(abs(rate), 1e-9));
    bool parted = least - a.swing - b.swing > -CONTACT_SLOP;
    parted_faces += parted ? uvec2(axis < 3, axis >= 3 && axis < FACE_AXES) : uvec2(0);

    // Near ties go to a face, and to b's, so that the choice does not flicker.
    float favour = CONTACT_SLOP * (axis < 3 ? 1 : (axis < FACE_AXES ? 0.9 : 0));
    bool stays_apart = least + favour > 0;
    bool closes = !stays_apart && gap + favour > 0;
    float score = stays_apart ? 1 + least + favour : (gap + favour) / (closes ? -rate : 1);
    if (score > best_score) {
      best_score = score;
      best.axis = axis;
      best.normal = normal;
      best.time = closes ? max(gap, 0) / -rate : 0;
    }
  }
  best.meets = best.meets && best.time <= leaving;
  best.glancing = max(parted_faces.x, parted_faces.y) > 1;
  return best;
}
