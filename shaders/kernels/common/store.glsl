// The buffers of the store, as kernels see them. An array with several rows for each slot keeps a
// row's slots together, so that neighbouring invocations read neighbouring memory.
#extension GL_EXT_shader_atomic_int64 : require

#include "shaders/physics/records/buffers.h"
#include "shaders/physics/records/counters.h"
#include "shaders/physics/records/fields.h"
#include "shaders/physics/records/commands.h"
#include "shaders/physics/records/pairs.h"

#include "shaders/kernels/common/buffer_rows.glsl"

EACH_TICK_BUFFER(DECLARE_BUFFER, DECLARE_ALIAS)

layout(push_constant, scalar) uniform ParameterBlock { Parameters parameters; };

#ifndef RASTER_STAGE
#include "shaders/kernels/common/loop_cap.glsl"
#endif

#define PAIR_POINT(pair, at)                                                                       \
  manifold_table[(pair) + (at) / MANIFOLD_POINTS].points[(at) % MANIFOLD_POINTS]
#define PAIR_IMPULSE(pair, at)                                                                     \
  manifold_table[(pair) + (at) / MANIFOLD_POINTS].impulses[(at) % MANIFOLD_POINTS]

bool pair_has_flag(ContactPair pair, uint flag) { return (pair.flags & flag) != 0; }

uint slot_row_index(uint slot, uint row) { return row * parameters.slot_count + slot; }

bool slot_has_flag(uint slot, uint flag) { return (tick_states[slot].flags & flag) != 0; }

bool slot_is_forced(uint slot) {
  return (body_properties[slot].flags & BODY_FLAG_FORCED) != 0 &&
         body_properties[slot].role != ROLE_STATIC;
}

// Whether the body is kinematic and has a velocity.
bool is_moving_kinematic(uint slot) {
  return (body_properties[slot].flags & BODY_FLAG_KINEMATIC) != 0 &&
         (bodies[slot].velocity != vec3(0) || bodies[slot].angular_velocity != vec3(0));
}

float substep_seconds() { return parameters.tick_seconds / float(parameters.substeps); }

uint list_start(uint list) {
  return list_offset(list, parameters.slot_count, parameters.pool_sizes[POOL_MANIFOLDS]);
}

uint list_item(uint list, uint at) { return lists[list_start(list) + at]; }
