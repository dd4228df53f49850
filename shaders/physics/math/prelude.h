// The dialect that compiles as both GLSL and C, in which every .h under shaders is written.
//
// Vector arithmetic goes through small functions: operators in GLSL, cglm in C. A parameter that a
// function changes is declared INOUT(Type), used as AT(name) and passed as REF(variable).
#ifndef JOUNCE_SHADERS_PHYSICS_MATH_PRELUDE_H
#define JOUNCE_SHADERS_PHYSICS_MATH_PRELUDE_H

#ifdef VULKAN

#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

#define SHARED
#define STRUCT(name) struct name
#define INOUT(type) inout type
#define AT(parameter) parameter
#define REF(variable) variable
#define EXACT precise
// lavapipe runs both sides of every branch and skips only the later rounds of a loop.
#define KEEP_LOOP [[dont_unroll]]
#define UNROLL [[unroll]]
#define UNUSED(one, other)
#define UNUSED_PARAMETER(name)

#define uint32_t uint
#define int32_t int
#define Vec3 vec3
#define TO_FLOAT(x) float(x)
#define TO_INT(x) int(x)
#define TO_UINT(x) uint(x)
#define TO_UINT64(x) uint64_t(x)

#define fabsf abs
#define floorf floor
#define ceilf ceil
#define roundf round
#define sqrtf sqrt
#define atan2f atan
#define min_float min
#define max_float max
#define min_int min
#define max_int max
#define min_uint min
#define mix_float mix
#define radians_of radians
#define float_of_bits uintBitsToFloat
#define bits_of_float floatBitsToUint
// Tested by its bits, since a compiler may assume that floats are never NaN.
#define is_finite(x) ((floatBitsToUint(x) & 0x7f800000u) != 0x7f800000u)

#define v3 vec3
#define v3_add(a, b) ((a) + (b))
#define v3_sub(a, b) ((a) - (b))
#define v3_mul(a, b) ((a) * (b))
#define v3_scale(a, s) ((a) * (s))
#define v3_divide(a, s) ((a) / (s))
#define v3_dot dot
#define v3_cross cross
#define v3_length length
#define v3_min min
#define v3_max max
#define v3_abs abs
#define v3_negate(a) (-(a))
#define v3_mix mix
#define v3_clamp clamp
#define v3_normalize normalize
#define v3_signs(a) (2 * step(0, a) - 1)
#define v3_differs(a, b) ((a) != (b))
#define v3_is_at_most(a, b) all(lessThanEqual(a, b))

#else

#include <cglm/struct/vec3.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define SHARED static inline
#define STRUCT(name)                                                                               \
  typedef struct name name;                                                                        \
  struct name
#define INOUT(type) type *restrict // NOLINT(bugprone-macro-parentheses): a type takes none
#define AT(parameter) (*(parameter))
#define REF(variable) (&(variable))
#define EXACT
#define KEEP_LOOP
#define UNROLL
#define UNUSED(one, other) (void)(one), (void)(other),
#define UNUSED_PARAMETER(name) (void)(name)

typedef vec3s Vec3;
#define TO_FLOAT(x) ((float)(x))
#define TO_INT(x) ((int32_t)(x))
#define TO_UINT(x) ((uint32_t)(x))
#define TO_UINT64(x) ((uint64_t)(x))

#define is_finite isfinite
#define min_float glm_min
#define max_float glm_max
#define mix_float glm_lerp
#define radians_of glm_rad

SHARED int32_t min_int(int32_t a, int32_t b) { return a < b ? a : b; }
SHARED int32_t max_int(int32_t a, int32_t b) { return a > b ? a : b; }
SHARED uint32_t min_uint(uint32_t a, uint32_t b) { return a < b ? a : b; }

SHARED float float_of_bits(uint32_t bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

SHARED uint32_t bits_of_float(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

SHARED Vec3 v3(float x, float y, float z) { return (Vec3){{x, y, z}}; }
#define v3_add glms_vec3_add
#define v3_sub glms_vec3_sub
#define v3_mul glms_vec3_mul
#define v3_scale glms_vec3_scale
#define v3_divide glms_vec3_divs
#define v3_dot glms_vec3_dot
#define v3_cross glms_vec3_cross
#define v3_length glms_vec3_norm
#define v3_min glms_vec3_minv
#define v3_max glms_vec3_maxv
#define v3_abs glms_vec3_abs
#define v3_negate glms_vec3_negate
#define v3_mix glms_vec3_lerp
#define v3_normalize glms_vec3_normalize
SHARED Vec3 v3_clamp(Vec3 a, Vec3 low, Vec3 high) { return v3_min(v3_max(a, low), high); }
// Each component is 1 or -1, and that of a zero is 1.
SHARED Vec3 v3_signs(Vec3 a) { return v3(a.x < 0 ? -1 : 1, a.y < 0 ? -1 : 1, a.z < 0 ? -1 : 1); }
SHARED bool v3_differs(Vec3 a, Vec3 b) { return a.x != b.x || a.y != b.y || a.z != b.z; }
SHARED bool v3_is_at_most(Vec3 a, Vec3 b) { return a.x <= b.x && a.y <= b.y && a.z <= b.z; }

#endif
#endif
