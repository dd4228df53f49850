// Vectors and rotations in double precision, for expected values. They share no code with the
// engine's, so that a mistake there cannot cancel out in a test.
#ifndef JOUNCE_TESTS_SUPPORT_SCENE_MATH_H
#define JOUNCE_TESTS_SUPPORT_SCENE_MATH_H

#include <math.h>

typedef struct Vec {
  double x, y, z;
} Vec;

// A unit quaternion.
typedef struct Rotation {
  double x, y, z, w;
} Rotation;

#define VEC_ZERO ((Vec){0, 0, 0})
#define VEC_X ((Vec){1, 0, 0})
#define VEC_Y ((Vec){0, 1, 0})
#define VEC_Z ((Vec){0, 0, 1})
#define ROTATION_IDENTITY ((Rotation){0, 0, 0, 1})

static inline double squared(double x) { return x * x; }
static inline double to_radians(double degrees) { return degrees * M_PI / 180; }
static inline double to_degrees(double radians) { return radians * 180 / M_PI; }

static inline Vec vec(double x, double y, double z) { return (Vec){x, y, z}; }
static inline Vec vec_add(Vec a, Vec b) { return vec(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline Vec vec_sub(Vec a, Vec b) { return vec(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline Vec vec_mul(Vec a, Vec b) { return vec(a.x * b.x, a.y * b.y, a.z * b.z); }
static inline Vec vec_scale(Vec a, double s) { return vec(a.x * s, a.y * s, a.z * s); }
static inline Vec vec_add_scaled(Vec a, Vec b, double s) { return vec_add(a, vec_scale(b, s)); }
static inline double vec_dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double vec_length(Vec a) { return sqrt(vec_dot(a, a)); }
static inline double vec_distance(Vec a, Vec b) { return vec_length(vec_sub(a, b)); }
static inline Vec vec_unit(Vec a) { return vec_scale(a, 1 / vec_length(a)); }
static inline Vec vec_abs(Vec a) { return vec(fabs(a.x), fabs(a.y), fabs(a.z)); }
static inline double vec_largest(Vec a) { return fmax(a.x, fmax(a.y, a.z)); }

static inline Vec vec_cross(Vec a, Vec b) {
  return vec(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

// The corner of a box about the origin. The bits of `corner`, from 0 to 7, choose the side along X,
// Y and Z, highest bit first.
static inline Vec box_corner_at(Vec half_size, int corner) {
  return vec_mul(half_size, vec(corner & 4 ? 1 : -1, corner & 2 ? 1 : -1, corner & 1 ? 1 : -1));
}

static inline Rotation rotation_about(Vec axis, double degrees) {
  double half = to_radians(degrees) / 2;
  Vec v = vec_scale(vec_unit(axis), sin(half));
  return (Rotation){v.x, v.y, v.z, cos(half)};
}

// The rotation that `first` and then `second` make.
static inline Rotation rotation_then(Rotation first, Rotation second) {
  Vec a = vec(second.x, second.y, second.z);
  Vec b = vec(first.x, first.y, first.z);
  Vec v = vec_add_scaled(vec_add_scaled(vec_cross(a, b), b, second.w), a, first.w);
  return (Rotation){v.x, v.y, v.z, first.w * second.w - vec_dot(a, b)};
}

static inline Vec vec_rotate(Rotation q, Vec a) {
  Vec axis = vec(q.x, q.y, q.z);
  Vec twice = vec_scale(vec_cross(axis, a), 2);
  return vec_add(vec_add_scaled(a, twice, q.w), vec_cross(axis, twice));
}

static inline Vec vec_unrotate(Rotation q, Vec a) {
  return vec_rotate((Rotation){-q.x, -q.y, -q.z, q.w}, a);
}

#endif
