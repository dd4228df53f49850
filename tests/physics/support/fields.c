#include "tests/physics/support/fields.h"

uint32_t add_field(SceneWorld *world, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *yaml = scene_format_list(format, arguments);
  va_end(arguments);
  return scene_request(world, "add_field", "field: {%s}", yaml)->field_added->field;
}

uint32_t add_field_at(SceneWorld *world, Vec position, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *yaml = scene_format_list(format, arguments);
  va_end(arguments);
  return add_field(world, "position: %s, %s", scene_yaml_at(world, position), yaml);
}

void remove_field(SceneWorld *world, uint32_t field) {
  scene_request(world, "remove_field", "field: %u", field);
}

const SampledField *sample_fields(const SceneWorld *world, const Vec *points, int count) {
  enum { MOST_POINTS_A_REQUEST = 16384 };
  Vec *absolute = SCENE_NEW(Vec, count);
  for (int i = 0; i < count; i++) {
    absolute[i] = scene_absolute(world, points[i]);
  }
  SampledField *samples = SCENE_NEW(SampledField, count);
  for (int first = 0; first < count; first += MOST_POINTS_A_REQUEST) {
    size_t taken = (size_t)fmin(count - first, MOST_POINTS_A_REQUEST);
    Pb(QueryFields) request = PB(QUERY_FIELDS__INIT);
    request.has_points = true;
    request.points = (ProtobufCBinaryData){taken * sizeof(Vec), (uint8_t *)&absolute[first]};
    ProtobufCBinaryData rows = scene_send(world, &request.base)->field_samples->samples;
    ASSERT(rows.len == taken * sizeof *samples);
    memcpy(&samples[first], rows.data, rows.len);
  }
  return samples;
}

Polyline polyline_allocate(int count) { return (Polyline){count, SCENE_NEW(Vec, count)}; }

Polyline polyline_of(const Vec *points, int count) {
  Polyline line = polyline_allocate(count);
  memcpy(line.points, points, (size_t)count * sizeof *points);
  return line;
}

const char *polyline_yaml(const SceneWorld *world, Polyline line) {
  enum { MOST_BYTES_A_POINT = 96 };
  char *text = SCENE_NEW(char, line.count *MOST_BYTES_A_POINT + 1);
  char *end = text;
  for (int i = 0; i < line.count; i++) {
    end += snprintf(end, MOST_BYTES_A_POINT, "%s,", scene_yaml_at(world, line.points[i]));
  }
  return scene_format("[%s]", text);
}

Polyline fork_branch(double side) {
  const Vec points[] = {{0, 0, 0},          {0, 0, 50},          {0, 0, 100},
                        {side * 6, 0, 150}, {side * 22, 0, 200}, {side * 45, 0, 250},
                        {side * 70, 0, 300}};
  return polyline_of(points, LENGTH(points));
}

// The tangent at `point` of the circle, or the line, through three points.
static Vec circle_tangent(Vec before, Vec point, Vec after) {
  Vec back = vec_sub(before, point);
  Vec ahead = vec_sub(after, point);
  Vec normal = vec_cross(back, ahead);
  if (vec_length(normal) < 1e-9) {
    return vec_unit(ahead);
  }
  Vec to_center = vec_add_scaled(vec_scale(vec_cross(ahead, normal), vec_dot(back, back)),
                                 vec_cross(normal, back), vec_dot(ahead, ahead));
  Vec tangent = vec_unit(vec_cross(normal, to_center));
  return vec_scale(tangent,
                   copysign(1, vec_dot(tangent, vec_sub(vec_unit(ahead), vec_unit(back)))));
}

// At the end of an open spline, the neighbour's tangent is mirrored about the chord.
static Vec spline_tangent(Polyline line, bool is_closed, int index) {
  const Vec *points = line.points;
  int count = line.count;
  int inner = is_closed ? index : (int)clamped(index, 1, count - 2);
  Vec tangent = circle_tangent(points[(inner + count - 1) % count], points[inner],
                               points[(inner + 1) % count]);
  if (inner == index) {
    return tangent;
  }
  Vec chord = vec_unit(vec_sub(points[index], points[inner]));
  return vec_sub(vec_scale(chord, 2 * vec_dot(chord, tangent)), tangent);
}

// The handle with which a Bezier curve follows a circle's arc.
static Vec bezier_handle(Vec tangent, Vec chord) {
  double half_angle = acos(fmin(vec_dot(tangent, vec_unit(chord)), 1)) / 2;
  return vec_scale(tangent, vec_length(chord) / 3 / squared(cos(half_angle)));
}

Polyline spline_through(Polyline line, bool is_closed, int steps) {
  int spans = is_closed ? line.count : line.count - 1;
  Polyline dense = polyline_allocate(spans * steps + 1);
  for (int span = 0; span < spans; span++) {
    int next = (span + 1) % line.count;
    Vec start = line.points[span];
    Vec end = line.points[next];
    Vec chord = vec_sub(end, start);
    Vec second = vec_add(start, bezier_handle(spline_tangent(line, is_closed, span), chord));
    Vec third = vec_sub(end, bezier_handle(spline_tangent(line, is_closed, next), chord));
    for (int step = 0; step <= steps; step++) {
      double t = (double)step / steps;
      double s = 1 - t;
      Vec sum = vec_add_scaled(vec_scale(start, s * s * s), second, 3 * t * s * s);
      dense.points[span * steps + step] =
          vec_add_scaled(vec_add_scaled(sum, third, 3 * t * t * s), end, t * t * t);
    }
  }
  return dense;
}

Vec polyline_nearest(Polyline line, Vec point, Vec *tangent) {
  double least = INFINITY;
  Vec nearest = VEC_ZERO;
  Vec nearest_span = VEC_ZERO;
  for (int i = 0; i + 1 < line.count; i++) {
    Vec span = vec_sub(line.points[i + 1], line.points[i]);
    Vec offset = vec_sub(point, line.points[i]);
    double along = clamped(vec_dot(offset, span) / vec_dot(span, span), 0, 1);
    Vec away = vec_add_scaled(offset, span, -along);
    if (vec_dot(away, away) < least) {
      least = vec_dot(away, away);
      nearest = vec_sub(point, away);
      nearest_span = span;
    }
  }
  if (tangent != NULL) {
    *tangent = vec_unit(nearest_span);
  }
  return nearest;
}
