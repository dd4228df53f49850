#version 460
// Reads bodies and terrain. Initializes each slot's BodyTickState, including whether the body may
// touch the terrain, writes its swept AABB and inserts that in the hash grid. An invocation handles
// one slot.
#include "shaders/kernels/common/page.glsl"

#include "shaders/kernels/common/wheel_contact_store.glsl"
#include "shaders/kernels/broadphase/hash_grid.glsl"
#include "shaders/kernels/common/swept_box.glsl"
#include "shaders/physics/terrain/terrain_wheel_cast.h"
#include "shaders/kernels/common/list.glsl"
#include "shaders/kernels/common/lost_bodies.glsl"
#include "shaders/kernels/broadphase/fast_turning.glsl"

void insert_swept_aabb(uint slot, Page page, BodyState body, float joint_reach) {
  SweptBox swept = swept_box_for_broad_phase(slot, body, body.position);
  swept.angular_reach = max(swept.angular_reach, joint_reach);
  swept.extent.x += steering_overhang(slot);
  vec3 span = min(swept_aabb_extent(swept) + swept.angular_reach,
                  hull_sphere_radius(slot, swept) + joint_reach) +
              0.5 * world_margin(page.world);
  vec3 center = body.position.offset + swept.center;
  ivec3 whole = ivec_of(body.position.cell) * AABB_STEPS_PER_METRE;
  ivec3 low =
      whole + ivec3(floor((center + min(swept.translation, 0) - span) * AABB_STEPS_PER_METRE));
  ivec3 high =
      whole + ivec3(ceil((center + max(swept.translation, 0) + span) * AABB_STEPS_PER_METRE));
  uint rank = page_index(page) | (!slot_is_dynamic(slot) ? 0 : RANK_DYNAMIC) |
              (shape_has(body_properties[slot].shape_type, TRAIT_PARTICLES) ? RANK_MESH : 0);
  SweptAabb aabb = SweptAabb(Int3(low.x, low.y, low.z), Int3(high.x, high.y, high.z), 0,
                             body_properties[slot].filter_bits, rank, swept.angular_reach, 0, 0);

  if (!filter_rejects_all(aabb.filter_bits)) {
    int grid = grid_for_size(high - low);
    uint64_t key = cell_key(page.world, grid, low >> grid);
    uint cell_index = cell_insert(key);
    uint chain = atomicAdd(cells[cell_index].count, 1) / CHAIN_LENGTH;
    if (chain > 0) {
      cell_index = cell_insert(chain_key(key, chain));
    }
    aabb.next = atomicExchange(cells[cell_index].head, slot + 1);
    // A plain load first spares most bodies an atomic on a word that all bodies share.
    for (int axis = 0; axis < 3; axis++) {
      if (counters.grid_level_sizes[grid][axis] < high[axis] - low[axis]) {
        atomicMax(counters.grid_level_sizes[grid][axis], high[axis] - low[axis]);
        atomicOr(counters.grid_levels, 1u << grid);
      }
    }
  }
  swept_aabbs[slot] = aabb;
}

// A body that turns fast may reach anywhere within `arc_reach` of its hull.
bool is_near_ground(uint slot, uint world, BodyState body, float arc_reach) {
  body.angular_velocity = surface_spin(body_properties[slot].shape_type, body_properties[slot].hull,
                                       body.angular_velocity, quat_axes(body.orientation).y);
  SweptHull hull =
      hull_sweep(body_properties[slot].hull, body, worlds[world].gravity, parameters.tick_seconds);
  hull.margin = max(hull.margin, arc_reach);
  return hull_is_near_ground(hull, ground_around(worlds[world].terrain, body.position));
}

void main() {
  Page page = pages[page_number()];
  uint slot = page_slot(page);
  if (body_headers[slot].generation == 0) {
    tick_states[slot].flags = 0;
    return;
  }
  if (measures_islands()) {
    island_demands[slot] = IslandDemand(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0ul, 0, 0, 0, 0);
  }
  BodyState body = bodies[slot];
  if (!body_is_finite(body)) {
    tick_states[slot].index = page_index(page);
    tick_states[slot].flags = TICK_NOT_FINITE;
    tick_states[slot].island = slot;
    return;
  }
  if (worlds[page.world].trigger_groups > 0) {
    extras[slot].start = body.position;
    extras[slot].start_orientation = body.orientation;
  }
  float joint_reach =
      parameters.pool_sizes[POOL_TURNING] > 0 ? uintBitsToFloat(body_loads[slot].motor_reach) : 0;
  vec3 spin = quat_rotate(quat_inverse(body.orientation), body.angular_velocity);
  bool is_turning = joint_reach > 0 || turns_fast(slot, spin * parameters.tick_seconds);
  float arc_reach = is_turning ? max(joint_reach, box_radius(body_properties[slot].hull)) : 0;
  if (is_turning) {
    body_motors[slot] = 0;
    body_loads[slot].motor_reach = 0;
  }
  insert_swept_aabb(slot, page, body, joint_reach);
  bool is_near = slot_is_dynamic(slot) && is_near_ground(slot, page.world, body, arc_reach);
  if (slot_has_trait(slot, CONTROLLER_HAS_WHEELS) &&
      terrain_may_be_rough(ground_around(worlds[page.world].terrain, body.position),
                           slot_model(slot), body, parameters.tick_seconds)) {
    wheel_contacts_clear(slot);
    list_append(LIST_ROUGH, slot);
  }
  uint flags = TICK_LIVE | (is_near ? TICK_NEAR_GROUND : 0) |
               (slot_is_forced(slot) || slot_is_locked(slot) ? TICK_IN_SOLVER : 0) |
               (is_turning ? TICK_TURNS_FAST : 0);
  tick_states[slot].flags = flags;
  tick_states[slot].world = page.world;
  tick_states[slot].index = page_index(page);
  tick_states[slot].cache_id =
      page_index(page) | (body_headers[slot].generation + body_properties[slot].teleports)
                             << ID_INDEX_BITS;
  tick_states[slot].island = slot;
  tick_states[slot].neighbour_hash = tick_states[slot].push_distance =
      tick_states[slot].first_joint = 0;
}
