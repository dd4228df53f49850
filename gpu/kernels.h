// The kernels of a tick, in about the order in which they run, each with its file in shaders/.
#ifndef JOUNCE_GPU_KERNELS_H
#define JOUNCE_GPU_KERNELS_H

#define EACH_KERNEL(X)                                                                             \
  X(APPLY_COMMANDS, commands_apply_commands)                                                       \
  X(APPLY_EXPLOSIONS, commands_apply_explosions)                                                   \
  X(JOINT_COMMANDS, joints_joint_commands)                                                         \
  X(UPDATE_AABBS, broadphase_update_aabbs)                                                         \
  X(SOLID_FIELD_CULL, fields_solid_field_cull)                                                     \
  X(SOLID_FIELD_WHEELS, fields_solid_field_wheels)                                                 \
  X(SOLID_FIELD_CONTACTS, fields_solid_field_contacts)                                             \
  X(LINK_JOINTS, joints_link_joints)                                                               \
  X(FIND_PAIRS, broadphase_find_pairs)                                                             \
  X(FIND_PAIRS_CROWDED, broadphase_find_pairs_crowded)                                             \
  X(SLEEP_TIMERS, broadphase_sleep_timers)                                                         \
  X(ALLOCATE_TERRAIN_PAIRS, broadphase_allocate_terrain_pairs)                                     \
  X(ALLOCATE_PAIRS, broadphase_allocate_pairs)                                                     \
  X(GATHER, terrain_gather)                                                                        \
  X(COLLIDE_SDF, narrowphase_collide_sdf)                                                          \
  X(COLLIDE_TERRAIN, terrain_collide_terrain)                                                      \
  X(LEVEL_MIDPHASE, levels_level_midphase)                                                         \
  X(CAST_WHEELS_TERRAIN, terrain_cast_wheels_terrain)                                              \
  X(CAST_WHEELS_BODIES, narrowphase_cast_wheels_bodies)                                            \
  X(HOVER_AVOIDANCE, controllers_hover_avoidance)                                                  \
  X(COLLIDE_PRIMITIVES, narrowphase_collide_primitives)                                            \
  X(COLLIDE_LEVEL, levels_collide_level)                                                           \
  X(GATHER_PARTS, terrain_gather_parts)                                                            \
  X(MERGE_MANIFOLDS, narrowphase_merge_manifolds)                                                  \
  X(SAMPLE_FIELDS, fields_sample_fields)                                                           \
  X(HOVER_FLOORS, controllers_hover_floors)                                                        \
  X(PREPARE_BODIES, solver_prepare_bodies)                                                         \
  X(FIELD_MANIFOLDS, fields_field_manifolds)                                                       \
  X(BOX_TERRAIN_MANIFOLDS, terrain_box_terrain_manifolds)                                          \
  X(LINK_SEAMS, narrowphase_link_seams)                                                            \
  X(WELD_SEAMS, narrowphase_weld_seams)                                                            \
  X(PREPARE_CONTACTS, solver_prepare_contacts)                                                     \
  X(WARM_START_JOINTS, joints_warm_start_joints)                                                   \
  X(COLOUR_PAIRS, solver_colour_pairs)                                                             \
  X(SORT_BY_COLOUR, solver_sort_by_colour)                                                         \
  X(HOVER_ENGINES, controllers_hover_engines)                                                      \
  X(TERRAIN_VEHICLES, controllers_terrain_vehicles)                                                \
  X(SUPPORTED_VEHICLES, controllers_supported_vehicles)                                            \
  X(INTEGRATE_VELOCITIES, solver_integrate_velocities)                                             \
  X(SOLVE_JOINTS_SMALL, joints_solve_joints_small)                                                 \
  X(SOLVE_JOINTS_LARGE, joints_solve_joints_large)                                                 \
  X(SOLVE_CONTACTS, solver_solve_contacts)                                                         \
  X(INTEGRATE_POSITIONS, solver_integrate_positions)                                               \
  X(APPLY_ACCUMULATORS, solver_apply_accumulators)                                                 \
  X(APPLY_RESTITUTION, solver_apply_restitution)                                                   \
  X(REPORT_CONTACTS, solver_report_contacts)                                                       \
  X(CACHE_STORE, solver_cache_store)                                                               \
  X(FINALIZE_BODIES, solver_finalize_bodies)                                                       \
  X(LONE_VEHICLE_NEAR, controllers_lone_vehicle_near)                                              \
  X(LONE_VEHICLE_CLEAR, controllers_lone_vehicle_clear)                                            \
  X(LONE_HOVER_FAR, controllers_lone_hover_far)                                                    \
  X(LONE_HOVER_NEAR, controllers_lone_hover_near)                                                  \
  X(FIND_CROSSINGS, triggers_find_crossings)                                                       \
  X(STORE_OCCUPANCY, triggers_store_occupancy)                                                     \
  X(COUNT_WORKLOAD, readback_count_workload)                                                       \
  X(PACK_BODIES, readback_pack_bodies)                                                             \
  X(READ_BACK_BODIES, readback_read_back_bodies)                                                   \
  X(QUERY_FIELDS, fields_query_fields)                                                             \
  X(HASH_BODIES, readback_hash_bodies)                                                             \
  X(HASH_JOINTS, readback_hash_joints)                                                             \
  X(CACHE_EXPORT, solver_cache_export)                                                             \
  X(CACHE_IMPORT, solver_cache_import)

#define KERNEL_ENUMERATOR(name, file) KERNEL_##name,
typedef enum Kernel { EACH_KERNEL(KERNEL_ENUMERATOR) KERNEL_COUNT } Kernel;

#endif
