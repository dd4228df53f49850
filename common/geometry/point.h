// A position or vector in double precision, and its conversion to the device's types.
//
// Host code uses cglm for single-precision math, directly or through the v3_ names of
// shaders/physics/math/prelude.h. Two kinds of operation are written by hand:
// - Those on doubles, here, since cglm has only floats.
// - Those on a Quat, in shaders/physics/math/rotation.h. The kernels compile the same text, so the
// host rounds in their order, and a Quat lies in device records without the 16-byte alignment that
// cglm's SSE paths need.
#ifndef JOUNCE_COMMON_GEOMETRY_POINT_H
#define JOUNCE_COMMON_GEOMETRY_POINT_H

#include "shaders/physics/records/layout.h"

// Metres from the origin on each axis. Snapshots could carry twice as much.
#define MAX_COORDINATE 1e6

typedef struct Point {
  double x;
  double y;
  double z;
} Point;

// NaN gives `low`.
static inline double clamp_double(double value, double low, double high) {
  return fmin(fmax(value, low), high);
}

static inline Position position_of_point(Point point) {
  Point whole = {round(point.x), round(point.y), round(point.z)};
  return (Position){.cell = {(int32_t)whole.x, (int32_t)whole.y, (int32_t)whole.z},
                    .offset = v3((float)(point.x - whole.x), (float)(point.y - whole.y),
                                 (float)(point.z - whole.z))};
}

static inline Point point_of_position(Position position) {
  return (Point){position.cell.x + (double)position.offset.x,
                 position.cell.y + (double)position.offset.y,
                 position.cell.z + (double)position.offset.z};
}

static inline Point point_of_vector(Vec3 vector) { return (Point){vector.x, vector.y, vector.z}; }

static inline Vec3 vector_of_point(Point point) {
  return v3((float)point.x, (float)point.y, (float)point.z);
}

static inline Point point_scaled(Point a, double scale) {
  return (Point){a.x * scale, a.y * scale, a.z * scale};
}

static inline Point point_add_scaled(Point a, Point b, double scale) {
  return (Point){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

static inline Point point_sub(Point a, Point b) { return point_add_scaled(a, b, -1); }

static inline Point point_min(Point a, Point b) {
  return (Point){fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z)};
}

static inline Point point_max(Point a, Point b) {
  return (Point){fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z)};
}

static inline double point_dot(Point a, Point b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static inline Point point_cross(Point a, Point b) {
  return (Point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double point_length(Point a) { return sqrt(point_dot(a, a)); }

// Zero stays zero.
static inline Point point_unit(Point a) {
  return point_scaled(a, 1 / fmax(point_length(a), 1e-100));
}

// The part of `a` at right angles to the unit vector `normal`.
static inline Point point_project_on_plane(Point a, Point normal) {
  return point_add_scaled(a, normal, -point_dot(a, normal));
}

static inline Point point_rotate(Quat q, Point a) {
  Point axis = point_of_vector(q.v);
  Point twice = point_scaled(point_cross(axis, a), 2);
  return point_add_scaled(point_add_scaled(a, twice, q.w), point_cross(axis, twice), 1);
}

#endif
