#version 460
// cast_terrain.glsl, for a swept shape.
#define SWEEPS
#include "shaders/kernels/query/cast_terrain.glsl"
