// A rotation as GLSL's own matrix, for shared code whose kernels work with those.
#ifndef JOUNCE_SHADERS_PHYSICS_MATH_MATRIX_H
#define JOUNCE_SHADERS_PHYSICS_MATH_MATRIX_H

#include "shaders/physics/math/rotation.h"

#ifdef VULKAN

#define Matrix mat3
#define matrix_to_world(matrix, a) ((matrix) * (a))
#define matrix_to_local(matrix, a) ((a) * (matrix))
#define matrix_up(matrix) (matrix)[1]
#define matrix_abs(matrix) mat3(abs((matrix)[0]), abs((matrix)[1]), abs((matrix)[2]))

mat3 matrix_of(Quat q) {
  Axes axes = quat_axes(q);
  return mat3(axes.x, axes.y, axes.z);
}

#else

typedef Axes Matrix;
#define matrix_to_world axes_to_world
#define matrix_to_local axes_to_local
#define matrix_up(matrix) (matrix).y
#define matrix_of quat_axes

SHARED Matrix matrix_abs(Matrix matrix) {
  return (Matrix){v3_abs(matrix.x), v3_abs(matrix.y), v3_abs(matrix.z)};
}

#endif

#endif
