// The compiled shaders, which the build embeds (cmake/Shaders.cmake).
#ifndef JOUNCE_GPU_VULKAN_SPIRV_H
#define JOUNCE_GPU_VULKAN_SPIRV_H

#include <stddef.h>
#include <stdint.h>

#include "gpu/kernels.h"

typedef struct Spirv {
  const uint32_t *words;
  size_t size; // bytes
} Spirv;

#define KERNEL_DECLARATION(name, file) extern const Spirv spirv_##file##_comp;
EACH_KERNEL(KERNEL_DECLARATION)
extern const Spirv spirv_terrain_gather_vert, spirv_terrain_gather_frag,
    spirv_common_copy_bandwidth_comp;
extern const char glsl_fields_sample_fields[], glsl_controllers_lone_hover_far[],
    glsl_fields_solid_field_contacts[], glsl_fields_solid_field_wheels[],
    glsl_fields_query_fields[];

extern const Spirv spirv_voxelize_line_crossings_comp, spirv_voxelize_narrow_band_comp,
    spirv_voxelize_shell_moments_comp, spirv_voxelize_sort_crossings_comp,
    spirv_voxelize_vote_inside_comp, spirv_voxelize_volume_moments_comp,
    spirv_voxelize_seed_flood_comp, spirv_voxelize_jump_flood_comp, spirv_voxelize_write_sdf_comp;

extern const Spirv spirv_query_bvh_keys_comp, spirv_query_bitonic_sort_comp,
    spirv_query_bvh_fit_comp, spirv_query_decode_rays_comp, spirv_query_cast_terrain_comp,
    spirv_query_cast_primitives_comp, spirv_query_cast_meshes_comp, spirv_query_write_results_comp,
    spirv_query_overlap_comp, spirv_query_overlap_meshes_comp;

#endif
