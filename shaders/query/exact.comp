#version 460
// Reads rays, the BVH and its bodies. Shortens each ray to the first box, sphere or capsule that it
// hits. An invocation handles one ray.
#define SOUGHT HOLDS_EXACT
#include "shaders/query/bodies.glsl"
