#version 460
// Solves the large joint islands for one stage of a substep; see joint/sweep.glsl. A workgroup
// handles one island.
#define RELAYED coherent
#include "shaders/store.glsl"

layout(local_size_x_id = SIZE_LARGE_RIG) in;

#include "shaders/joint/sweep.glsl"
