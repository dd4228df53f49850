// Vector helpers, quaternions and frames of axes.
#ifndef JOUNCE_SHADERS_PHYSICS_MATH_ROTATION_H
#define JOUNCE_SHADERS_PHYSICS_MATH_ROTATION_H

#include "shaders/physics/math/prelude.h"

STRUCT(Quat) {
  Vec3 v;
  float w;
};

// The columns of a 3x3 matrix; for a rotation, the turned axes.
STRUCT(Axes) {
  Vec3 x;
  Vec3 y;
  Vec3 z;
};

SHARED float clamp_float(float x, float low, float high) {
  return min_float(max_float(x, low), high);
}

SHARED int32_t clamp_int(int32_t x, int32_t low, int32_t high) {
  return min_int(max_int(x, low), high);
}

SHARED float finite_inverse(float x) { return 1.0f / (fabsf(x) < 1e-20f ? 1e-20f : x); }

SHARED Vec3 v3_all(float s) { return v3(s, s, s); }

SHARED Vec3 v3_add_scaled(Vec3 a, Vec3 b, float s) { return v3_add(a, v3_scale(b, s)); }

SHARED float v3_max_component(Vec3 a) { return max_float(a.x, max_float(a.y, a.z)); }

SHARED float v3_min_component(Vec3 a) { return min_float(a.x, min_float(a.y, a.z)); }

// The zero vector stays zero.
SHARED Vec3 v3_unit(Vec3 a) { return v3_scale(a, 1.0f / max_float(v3_length(a), 1e-18f)); }

SHARED Vec3 v3_clamp_length(Vec3 a, float max_length) {
  float size = v3_length(a);
  return v3_scale(a, size > max_length ? max_length / size : 1.0f);
}

// The part of `a` at right angles to the unit vector `normal`.
SHARED Vec3 v3_reject(Vec3 a, Vec3 normal) { return v3_add_scaled(a, normal, -v3_dot(a, normal)); }

SHARED float segment_distance(Vec3 start, Vec3 end, Vec3 point) {
  Vec3 span = v3_sub(end, start);
  float along = v3_dot(v3_sub(point, start), span) / max_float(v3_dot(span, span), 1e-12f);
  return v3_length(v3_sub(point, v3_add_scaled(start, span, clamp_float(along, 0.0f, 1.0f))));
}

SHARED Quat quat_of(Vec3 v, float w) {
  Quat q = {v, w};
  return q;
}

SHARED Quat quat_inverse(Quat q) { return quat_of(v3_scale(q.v, -1.0f), q.w); }

SHARED Quat quat_multiply(Quat a, Quat b) {
  Vec3 v = v3_add_scaled(v3_add_scaled(v3_cross(a.v, b.v), b.v, a.w), a.v, b.w);
  return quat_of(v, a.w * b.w - v3_dot(a.v, b.v));
}

SHARED Quat quat_unit(Quat q) {
  float scale = 1.0f / sqrtf(v3_dot(q.v, q.v) + q.w * q.w);
  return quat_of(v3_scale(q.v, scale), q.w * scale);
}

SHARED Vec3 quat_rotate(Quat q, Vec3 a) {
  Vec3 twice = v3_scale(v3_cross(q.v, a), 2.0f);
  return v3_add(v3_add_scaled(a, twice, q.w), v3_cross(q.v, twice));
}

// tan(angle / 2) / angle, from the angle's square. This series stands in for sine and cosine, which
// Vulkan promises to 11 bits only.
SHARED float half_tangent_ratio(float square) {
  return 0.5f + square * (1.0f / 24.0f + square / 240.0f);
}

// Turns `q` by a rotation vector in world axes.
SHARED Quat quat_turn(Quat q, Vec3 turn) {
  float scale = half_tangent_ratio(v3_dot(turn, turn));
  return quat_unit(quat_multiply(quat_of(v3_scale(turn, scale), 1.0f), q));
}

SHARED Axes quat_axes(Quat q) {
  Vec3 twice = v3_scale(q.v, 2.0f);
  Vec3 square = v3_mul(q.v, twice);
  Vec3 spin = v3_scale(twice, q.w);
  float xy = q.v.x * twice.y;
  float xz = q.v.x * twice.z;
  float yz = q.v.y * twice.z;
  Axes axes = {v3(1.0f - square.y - square.z, xy + spin.z, xz - spin.y),
               v3(xy - spin.z, 1.0f - square.x - square.z, yz + spin.x),
               v3(xz + spin.y, yz - spin.x, 1.0f - square.x - square.y)};
  return axes;
}

SHARED Vec3 axes_to_world(Axes axes, Vec3 a) {
  return v3_add_scaled(v3_add_scaled(v3_scale(axes.x, a.x), axes.y, a.y), axes.z, a.z);
}

SHARED Vec3 axes_to_local(Axes axes, Vec3 a) {
  return v3(v3_dot(axes.x, a), v3_dot(axes.y, a), v3_dot(axes.z, a));
}

// `inner` is given in `outer`.
SHARED Axes axes_compose(Axes outer, Axes inner) {
  Axes axes = {axes_to_world(outer, inner.x), axes_to_world(outer, inner.y),
               axes_to_world(outer, inner.z)};
  return axes;
}

// Multiplies `a` by the tensor that is `diagonal` in the frame of `axes`.
SHARED Vec3 axes_apply(Axes axes, Vec3 diagonal, Vec3 a) {
  return axes_to_world(axes, v3_mul(diagonal, axes_to_local(axes, a)));
}

#endif
