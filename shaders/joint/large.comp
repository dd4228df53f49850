#version 460
// Solves the joints of large rigs for one stage of a substep. A workgroup handles one rig.
#define RELAYED coherent
#include "shaders/store.glsl"

layout(local_size_x_id = SIZE_LARGE_RIG) in;

#include "shaders/joint/sweep.glsl"
