#version 460
// Reads rays, the BVH and its bodies. Shortens each ray to the first body that the swept shape
// hits. For rays and spheres, it does so for cylinders, convex hulls and compounds. An invocation
// handles one ray.
#define SWEEPS
#define WANTED_SHAPES                                                                              \
  (query.is_sweep != 0 ? HOLDS_PRIMITIVES | HOLDS_MESHES | HOLDS_EXTENDED : HOLDS_EXTENDED)
#include "shaders/kernels/query/cast_bodies.glsl"
