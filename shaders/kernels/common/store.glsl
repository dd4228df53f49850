// The buffers of the store, as kernels see them. An array with several rows for each entry keeps a
// row's entries together, so that neighbouring invocations read neighbouring memory.
#extension GL_EXT_shader_atomic_int64 : require

#include "shaders/physics/records/buffers.h"
#include "shaders/physics/records/counters.h"
#include "shaders/physics/records/fields.h"
#include "shaders/physics/records/commands.h"
#include "shaders/physics/records/islands.h"
#include "shaders/physics/records/pairs.h"

#include "shaders/kernels/common/buffer_rows.glsl"

EACH_TICK_BUFFER(DECLARE_BUFFER, DECLARE_ALIAS)

// kernels/controllers/controller_store.glsl declares the pools of the generic kinds.
#define DECLARE_POOL(NAME, name, State)                                                            \
  const int BUFFER_##NAME##_STATES = BUFFERS_ROW_COUNT + 2 * (int(CONTROLLER_##NAME) - 1);         \
  const int BUFFER_##NAME##_CONTROLS = BUFFER_##NAME##_STATES + 1;                                 \
  POOL_BUFFERS(DECLARE_BUFFER, NAME, name, State)
EACH_OWN_KIND(DECLARE_POOL)

layout(push_constant, scalar) uniform ParameterBlock { Parameters parameters; };

#ifndef RASTER_STAGE
#include "shaders/kernels/common/loop_cap.glsl"
#endif

#define PAIR_POINT(pair, at)                                                                       \
  manifold_table[(pair) + (at) / MANIFOLD_POINTS].points[(at) % MANIFOLD_POINTS]
#define PAIR_IMPULSE(pair, at)                                                                     \
  manifold_table[(pair) + (at) / MANIFOLD_POINTS].impulses[(at) % MANIFOLD_POINTS]

// Only for a body that kernels/fields/solid_field_cull.comp has listed.
#define FIELD_CONTACTS_OF(slot) field_contact_pool[tick_states[slot].field_contacts]

bool pair_has_flag(ContactPair pair, uint flag) { return (pair.flags & flag) != 0; }

// The index of a wheeled vehicle's wheel or cached contact.
uint wheel_row_index(uint entry, uint row) { return row * parameters.wheel_stride + entry; }

// A frozen body is not dynamic.
bool slot_is_dynamic(uint slot) { return body_properties[slot].body_type == BODY_DYNAMIC; }

// The type that the body has when it is not frozen.
uint slot_thawed_type(uint slot) {
  return thawed_body_type(body_properties[slot].body_type, body_properties[slot].flags);
}

// The kind of controller that acts on the body, which is none while it is frozen.
uint slot_controller(uint slot) {
  uint controller = body_properties[slot].controller;
  return slot_is_dynamic(slot) ? controller : CONTROLLER_NONE;
}

bool slot_has_trait(uint slot, uint traits) {
  return controller_has(slot_controller(slot), traits);
}

// A vehicle's index in the table of models, and its entry in its kind's pool.
uint slot_model(uint slot) { return ref_model(body_headers[slot].controller_ref); }

uint slot_entry(uint slot) { return ref_entry(body_headers[slot].controller_ref, slot); }

bool slot_has_flag(uint slot, uint flag) { return (tick_states[slot].flags & flag) != 0; }

bool slot_is_forced(uint slot) {
  return (body_properties[slot].flags & BODY_FLAG_FORCED) != 0 && slot_is_dynamic(slot);
}

bool slot_is_locked(uint slot) {
  return (body_properties[slot].flags & BODY_FLAG_LOCKS) != 0 && slot_is_dynamic(slot);
}

// Whether the body's children or triangles have materials.
bool slot_has_materials(uint slot) {
  uint shape_type = body_properties[slot].shape_type;
  return shape_has(shape_type, TRAIT_CHILDREN) ||
         (shape_has(shape_type, TRAIT_TRIANGLES) && body_properties[slot].sdf.sides != 0);
}

// Whether the body is kinematic and has a velocity.
bool is_moving_kinematic(uint slot) {
  return body_properties[slot].body_type == BODY_KINEMATIC &&
         (bodies[slot].velocity != vec3(0) || bodies[slot].angular_velocity != vec3(0));
}

// Whether this tick finds the islands of every world, since some island may have to be refined.
bool measures_islands() { return parameters.pool_sizes[POOL_ISLAND_WORDS] > 0; }

float substep_seconds() { return parameters.tick_seconds / float(parameters.substeps); }

uint list_start(uint list) {
  return list_offset(list, parameters.slot_count, parameters.pool_sizes[POOL_MANIFOLDS]);
}

uint list_item(uint list, uint at) { return lists[list_start(list) + at]; }
