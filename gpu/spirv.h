// The compiled shaders, which the build embeds (cmake/Shaders.cmake).
#ifndef JOUNCE_GPU_SPIRV_H
#define JOUNCE_GPU_SPIRV_H

#include <stddef.h>
#include <stdint.h>

#include "gpu/kernels.h"

typedef struct Spirv {
  const uint32_t *words;
  size_t size; // bytes
} Spirv;

#define KERNEL_DECLARATION(name, file) extern const Spirv spirv_##file##_comp;
EACH_KERNEL(KERNEL_DECLARATION)
extern const Spirv spirv_gather_vert, spirv_gather_frag, spirv_copy_comp;
extern const char glsl_field_sense[], glsl_field_distant[], glsl_field_solid[],
    glsl_field_solid_wheels[], glsl_field_query[];

extern const Spirv spirv_voxel_cross_comp, spirv_voxel_band_comp, spirv_voxel_shell_comp,
    spirv_voxel_sort_comp, spirv_voxel_vote_comp, spirv_voxel_weigh_comp, spirv_voxel_seed_comp,
    spirv_voxel_flood_comp, spirv_voxel_finish_comp;

extern const Spirv spirv_query_keys_comp, spirv_query_sort_comp, spirv_query_fit_comp,
    spirv_query_aim_comp, spirv_query_terrain_comp, spirv_query_exact_comp, spirv_query_shaped_comp,
    spirv_query_answer_comp, spirv_query_overlap_comp, spirv_query_confirm_comp;

#endif
