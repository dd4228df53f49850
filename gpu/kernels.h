// The kernels of a tick, in about the order in which they run, each with its file in shaders/.
#ifndef JOUNCE_GPU_KERNELS_H
#define JOUNCE_GPU_KERNELS_H

#define EACH_KERNEL(X)                                                                             \
  X(APPLY, logic_apply)                                                                            \
  X(BLAST, logic_blast)                                                                            \
  X(JOINT_ORDER, joint_order)                                                                      \
  X(CULL, collide_cull)                                                                            \
  X(FIELD_SOLID_CULL, field_solid_cull)                                                            \
  X(FIELD_SOLID_WHEELS, field_solid_wheels)                                                        \
  X(FIELD_SOLID, field_solid)                                                                      \
  X(JOINT_LINK, joint_link)                                                                        \
  X(SEARCH, collide_search)                                                                        \
  X(SEARCH_CROWDS, collide_search_crowds)                                                          \
  X(STIR, collide_stir)                                                                            \
  X(ALLOT, collide_allot)                                                                          \
  X(ALLOT_PAIRS, collide_allot_pairs)                                                              \
  X(GATHER, gather)                                                                                \
  X(PROBED, collide_probed)                                                                        \
  X(GROUNDED, collide_grounded)                                                                    \
  X(LEVEL_REACH, level_reach)                                                                      \
  X(WHEEL_TERRAIN, collide_wheel_terrain)                                                          \
  X(WHEEL_CASTS, collide_wheel_casts)                                                              \
  X(FIELD_SHY, field_shy)                                                                          \
  X(EXACT, collide_exact)                                                                          \
  X(LEVEL_TOUCH, level_touch)                                                                      \
  X(GATHER_PARTS, gather_parts)                                                                    \
  X(MERGE, collide_merge)                                                                          \
  X(FIELD_SENSE, field_sense)                                                                      \
  X(FIELD_FLOORS, field_floors)                                                                    \
  X(ENLIST, solve_enlist)                                                                          \
  X(FIELD_SPOTS, field_spots)                                                                      \
  X(HULLS, collide_hulls)                                                                          \
  X(LINK_SEAMS, collide_link_seams)                                                                \
  X(WELD_SEAMS, collide_weld_seams)                                                                \
  X(PREPARE, solve_prepare)                                                                        \
  X(JOINT_CARRY, joint_carry)                                                                      \
  X(COLOUR, solve_colour)                                                                          \
  X(SORT, solve_sort)                                                                              \
  X(FIELD_ENGINES, field_engines)                                                                  \
  X(DRIVE, solve_drive)                                                                            \
  X(WHEELS, solve_wheels)                                                                          \
  X(PUSH, solve_push)                                                                              \
  X(JOINT_SMALL, joint_small)                                                                      \
  X(JOINT_LARGE, joint_large)                                                                      \
  X(CONTACTS, solve_contacts)                                                                      \
  X(ADVANCE, solve_advance)                                                                        \
  X(COLLECT, solve_collect)                                                                        \
  X(BOUNCE, solve_bounce)                                                                          \
  X(REPORT_CONTACTS, logic_contacts)                                                               \
  X(CACHE_STORE, solve_cache_store)                                                                \
  X(FINISH, solve_finish)                                                                          \
  X(STEP_NEAR, step_near)                                                                          \
  X(STEP_CLEAR, step_clear)                                                                        \
  X(FIELD_DISTANT, field_distant)                                                                  \
  X(FIELD_GLIDE, field_glide)                                                                      \
  X(CROSSINGS, logic_crossings)                                                                    \
  X(OCCUPANCY, logic_occupancy)                                                                    \
  X(TALLY, tally)                                                                                  \
  X(PACK, pack)                                                                                    \
  X(INSPECT, inspect)                                                                              \
  X(FIELD_QUERY, field_query)                                                                      \
  X(HASH, hash)                                                                                    \
  X(JOINT_HASH, joint_hash)                                                                        \
  X(CACHE_EXPORT, solve_cache_export)                                                              \
  X(CACHE_IMPORT, solve_cache_import)

#define KERNEL_ENUMERATOR(name, file) KERNEL_##name,
typedef enum Kernel { EACH_KERNEL(KERNEL_ENUMERATOR) KERNEL_COUNT } Kernel;

#endif
