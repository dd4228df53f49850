// Every kernel, declared once. A row X(NAME, folder_file) is KERNEL_NAME, and its source is
// shaders/kernels/folder/file.comp. cmake/Shaders.cmake compiles and embeds the code.
#ifndef JOUNCE_GPU_KERNELS_H
#define JOUNCE_GPU_KERNELS_H

#include "gpu/vulkan/spirv.h"

// The kernels of a tick, in about the order in which they run.
#define EACH_TICK_KERNEL(X)                                                                        \
  X(APPLY_COMMANDS, commands_apply_commands)                                                       \
  X(APPLY_EXPLOSIONS, commands_apply_explosions)                                                   \
  X(JOINT_COMMANDS, joints_joint_commands)                                                         \
  X(PREDICT_JOINTS, broadphase_predict_joints)                                                     \
  X(UPDATE_AABBS, broadphase_update_aabbs)                                                         \
  X(SOLID_FIELD_CULL, fields_solid_field_cull)                                                     \
  X(LINK_JOINTS, joints_link_joints)                                                               \
  X(FIND_PAIRS, broadphase_find_pairs)                                                             \
  X(FIND_PAIRS_CROWDED, broadphase_find_pairs_crowded)                                             \
  X(SLEEP_TIMERS, broadphase_sleep_timers)                                                         \
  X(ALLOCATE_TERRAIN_PAIRS, broadphase_allocate_terrain_pairs)                                     \
  X(ALLOCATE_PAIRS, broadphase_allocate_pairs)                                                     \
  X(MEASURE_ISLANDS, islands_measure_islands)                                                      \
  X(CHOOSE_ISLANDS, islands_choose_islands)                                                        \
  X(GATHER, terrain_gather)                                                                        \
  X(FIND_CHILD_PAIRS, compounds_find_child_pairs)                                                  \
  X(COLLIDE_CONVEX, narrowphase_collide_convex)                                                    \
  X(COLLIDE_SDF_EXTENDED, narrowphase_collide_sdf_extended)                                        \
  X(COLLIDE_TERRAIN_EXTENDED, terrain_collide_terrain_extended)                                    \
  X(COLLIDE_LEVEL_EXTENDED, levels_collide_level_extended)                                         \
  X(CAST_WHEELS_BODIES_EXTENDED, narrowphase_cast_wheels_bodies_extended)                          \
  X(COLLIDE_SDF, narrowphase_collide_sdf)                                                          \
  X(COLLIDE_TERRAIN, terrain_collide_terrain)                                                      \
  X(LEVEL_MIDPHASE, levels_level_midphase)                                                         \
  X(CAST_WHEELS_TERRAIN, terrain_cast_wheels_terrain)                                              \
  X(CAST_WHEELS_BODIES, narrowphase_cast_wheels_bodies)                                            \
  X(HOVER_AVOIDANCE, controllers_hover_avoidance)                                                  \
  X(COLLIDE_PRIMITIVES, narrowphase_collide_primitives)                                            \
  X(COLLIDE_CAPSULES, narrowphase_collide_capsules)                                                \
  X(COLLIDE_ROUND_LEVEL, levels_collide_round_level)                                               \
  X(COLLIDE_LEVEL, levels_collide_level)                                                           \
  X(GATHER_PARTS, terrain_gather_parts)                                                            \
  X(MERGE_MANIFOLDS, narrowphase_merge_manifolds)                                                  \
  X(MERGE_CHILD_PAIRS, compounds_merge_child_pairs)                                                \
  X(HOVER_FLOORS, controllers_hover_floors)                                                        \
  X(PREPARE_BODIES, solver_prepare_bodies)                                                         \
  X(FIELD_MANIFOLDS, fields_field_manifolds)                                                       \
  X(BOX_TERRAIN_MANIFOLDS, terrain_box_terrain_manifolds)                                          \
  X(LINK_SEAMS, narrowphase_link_seams)                                                            \
  X(WELD_SEAMS, narrowphase_weld_seams)                                                            \
  X(RESOLVE_SURFACES, narrowphase_resolve_surfaces)                                                \
  X(COLLIDE_TURNING, narrowphase_collide_turning)                                                  \
  X(PREPARE_CONTACTS, solver_prepare_contacts)                                                     \
  X(WARM_START_JOINTS, joints_warm_start_joints)                                                   \
  X(COLOUR_PAIRS, solver_colour_pairs)                                                             \
  X(SORT_BY_COLOUR, solver_sort_by_colour)                                                         \
  X(APPLY_CONTROLLERS, controllers_apply_controllers)                                              \
  X(TERRAIN_VEHICLES, controllers_terrain_vehicles)                                                \
  X(SUPPORTED_VEHICLES, controllers_supported_vehicles)                                            \
  X(INTEGRATE_VELOCITIES, solver_integrate_velocities)                                             \
  X(SOLVE_ISLANDS, islands_solve_islands)                                                          \
  X(SOLVE_JOINT_ISLANDS, joints_solve_joint_islands)                                               \
  X(SOLVE_SMALL_ISLANDS, joints_solve_small_islands)                                               \
  X(SWEEP_SKELETONS, joints_sweep_skeletons)                                                       \
  X(SWEEP_JOINTS, joints_sweep_joints)                                                             \
  X(SOLVE_CONTACTS, solver_solve_contacts)                                                         \
  X(INTEGRATE_POSITIONS, solver_integrate_positions)                                               \
  X(APPLY_ACCUMULATORS, solver_apply_accumulators)                                                 \
  X(APPLY_RESTITUTION, solver_apply_restitution)                                                   \
  X(REPORT_CONTACTS, solver_report_contacts)                                                       \
  X(CACHE_STORE, solver_cache_store)                                                               \
  X(FINALIZE_BODIES, solver_finalize_bodies)                                                       \
  X(LONE_VEHICLE_NEAR, controllers_lone_vehicle_near)                                              \
  X(LONE_VEHICLE_CLEAR, controllers_lone_vehicle_clear)                                            \
  X(LONE_HOVER_NEAR, controllers_lone_hover_near)                                                  \
  X(FIND_CROSSINGS, triggers_find_crossings)                                                       \
  X(FIND_CROSSINGS_EXTENDED, triggers_find_crossings_extended)                                     \
  X(STORE_OCCUPANCY, triggers_store_occupancy)                                                     \
  X(COUNT_WORKLOAD, readback_count_workload)                                                       \
  X(PACK_BODIES, readback_pack_bodies)                                                             \
  X(READ_BACK_BODIES, readback_read_back_bodies)                                                   \
  X(HASH_BODIES, readback_hash_bodies)                                                             \
  X(HASH_JOINTS, readback_hash_joints)                                                             \
  X(CACHE_EXPORT, solver_cache_export)                                                             \
  X(CACHE_IMPORT, solver_cache_import)

// The kernels of a tick that sample fields. They are compiled again with an operator's functions.
#define EACH_FIELD_KERNEL(X)                                                                       \
  X(SOLID_FIELD_WHEELS, fields_solid_field_wheels)                                                 \
  X(SOLID_FIELD_CONTACTS, fields_solid_field_contacts)                                             \
  X(SAMPLE_FIELDS, fields_sample_fields)                                                           \
  X(LONE_HOVER_FAR, controllers_lone_hover_far)                                                    \
  X(QUERY_FIELDS, fields_query_fields)

#define EACH_QUERY_KERNEL(X)                                                                       \
  X(BVH_KEYS, query_bvh_keys)                                                                      \
  X(BITONIC_SORT, query_bitonic_sort)                                                              \
  X(BVH_FIT, query_bvh_fit)                                                                        \
  X(DECODE_RAYS, query_decode_rays)                                                                \
  X(CAST_TERRAIN, query_cast_terrain)                                                              \
  X(CAST_PRIMITIVES, query_cast_primitives)                                                        \
  X(CAST_MESHES, query_cast_meshes)                                                                \
  X(SWEEP_BODIES, query_sweep_bodies)                                                              \
  X(SWEEP_TERRAIN, query_sweep_terrain)                                                            \
  X(WRITE_RESULTS, query_write_results)                                                            \
  X(OVERLAP, query_overlap)                                                                        \
  X(OVERLAP_EXTENDED, query_overlap_extended)                                                      \
  X(OVERLAP_MESHES, query_overlap_meshes)

#define EACH_RELOCATION_KERNEL(X)                                                                  \
  X(RELOCATE_TILES, relocate_relocate_tiles)                                                       \
  X(RELOCATE_SHAPES, relocate_relocate_shapes)

// The kernels that run over the store.
#define EACH_KERNEL(X)                                                                             \
  EACH_TICK_KERNEL(X) EACH_FIELD_KERNEL(X) EACH_QUERY_KERNEL(X) EACH_RELOCATION_KERNEL(X)

// The kernels that run over the voxelizer's buffers.
#define EACH_VOXEL_KERNEL(X)                                                                       \
  X(LINE_CROSSINGS, voxelize_line_crossings)                                                       \
  X(NARROW_BAND, voxelize_narrow_band)                                                             \
  X(SHELL_MOMENTS, voxelize_shell_moments)                                                         \
  X(SORT_CROSSINGS, voxelize_sort_crossings)                                                       \
  X(VOTE_INSIDE, voxelize_vote_inside)                                                             \
  X(VOLUME_MOMENTS, voxelize_volume_moments)                                                       \
  X(SEED_FLOOD, voxelize_seed_flood)                                                               \
  X(JUMP_FLOOD, voxelize_jump_flood)                                                               \
  X(WRITE_SDF, voxelize_write_sdf)

// For lists of the rows' numbers, and of their code.
#define KERNEL_ENUMERATOR(name, file) KERNEL_##name,
#define KERNEL_CODE(name, file) &spirv_##file##_comp,

typedef enum Kernel { EACH_KERNEL(KERNEL_ENUMERATOR) KERNEL_COUNT } Kernel;
typedef enum VoxelKernel { EACH_VOXEL_KERNEL(KERNEL_ENUMERATOR) VOXEL_KERNEL_COUNT } VoxelKernel;

#define KERNEL_DECLARATION(name, file) extern const Spirv spirv_##file##_comp;
#define KERNEL_TEXT_DECLARATION(name, file) extern const char glsl_##file[];
EACH_KERNEL(KERNEL_DECLARATION)
EACH_VOXEL_KERNEL(KERNEL_DECLARATION)
EACH_FIELD_KERNEL(KERNEL_TEXT_DECLARATION)

// The stages of the raster gatherer, and the kernel that measures bandwidth.
extern const Spirv spirv_terrain_gather_vert, spirv_terrain_gather_frag,
    spirv_common_copy_bandwidth_comp;

#endif
