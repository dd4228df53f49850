// The separation of two rounded boxes. A box has a radius of 0, a sphere has a core of no size, and
// a capsule has a core that is a segment.

struct RoundedBox {
  mat3 axes;
  vec3 center;
  vec3 core; // half the size, less the radius
  float radius;
};

#define SEGMENT_BOX_BISECTIONS 16

vec3 rounded_box_nearest_core(RoundedBox box, vec3 point) {
  return box.center + box.axes * clamp((point - box.center) * box.axes, -box.core, box.core);
}

// The greatest separation along the 15 separating axes. It equals the distance, except past a
// corner, where it is less.
float sat_max_separation(RoundedBox a, RoundedBox b) {
  float widest = -1e30;
  KEEP_LOOP for (uint axis = 0; axis < 15; axis++) {
    vec3 of_a = column_of(a.axes, axis % 3);
    vec3 of_b = column_of(b.axes, axis < 3 ? axis : axis / 3 - 2);
    vec3 across = axis < 3 ? of_b : (axis < 6 ? of_a : cross(of_a, of_b));
    vec3 normal = v3_unit(across);
    float gap = abs(dot(normal, a.center - b.center)) - dot(abs(normal * a.axes), a.core) -
                dot(abs(normal * b.axes), b.core);
    widest = dot(across, across) < 1e-6 ? widest : max(widest, gap);
  }
  return widest;
}

// The distance from a segment along Y to a box. The distance is convex along the segment, so
// bisection finds its minimum.
float segment_box_distance(RoundedBox line, RoundedBox box) {
  vec2 ends = vec2(-1, 1) * line.core.y;
  float distance = 0;
  KEEP_LOOP for (int left = line.core.y > 0 ? SEGMENT_BOX_BISECTIONS : 1; left > 0; left--) {
    float middle = 0.5 * (ends.x + ends.y);
    vec3 point = line.center + line.axes[1] * middle;
    vec3 away = point - rounded_box_nearest_core(box, point);
    ends = dot(away, line.axes[1]) > 0 ? vec2(ends.x, middle) : vec2(middle, ends.y);
    distance = length(away);
  }
  return distance;
}

// Negative if the shapes overlap. The separation is convex in time as either shape moves in a
// straight line.
float rounded_box_separation(RoundedBox a, RoundedBox b) {
  if (a.radius + b.radius == 0) {
    return sat_max_separation(a, b);
  }
  bool is_a = a.radius > 0;
  return segment_box_distance(is_a ? a : b, is_a ? b : a) - a.radius - b.radius;
}
