#version 460
// Reads bodies and terrain. Initializes each slot's BodyTickState, including whether the body may
// touch the terrain, writes its swept AABB and inserts that in the hash grid. An invocation handles
// one slot.
#include "shaders/page.glsl"

#include "shaders/collide/footing.glsl"
#include "shaders/collide/grid.glsl"
#include "shaders/collide/swept.glsl"
#include "shaders/collide/terrain_footing.h"
#include "shaders/list.glsl"
#include "shaders/losses.glsl"

void insert_swept_aabb(uint slot, Page page, Body body) {
  Swept swept = swept_reach(slot, body, body.position);
  swept.extent.x += steering_overhang(slot);
  vec3 span = swept_span(swept) + swept.swing + 0.5 * world_margin(page.world);
  vec3 center = body.position.offset + swept.center;
  ivec3 whole = ivec_of(body.position.cell) * BOUND_STEPS_PER_METRE;
  ivec3 low = whole + ivec3(floor((center + min(swept.move, 0) - span) * BOUND_STEPS_PER_METRE));
  ivec3 high = whole + ivec3(ceil((center + max(swept.move, 0) + span) * BOUND_STEPS_PER_METRE));
  uint rank = page_index(page) | (solids[slot].role == ROLE_STATIC ? 0 : RANK_DYNAMIC) |
              (solids[slot].form == FORM_MESH ? RANK_MESH : 0);
  Bound aabb = Bound(Int3(low.x, low.y, low.z), Int3(high.x, high.y, high.z), 0,
                      solids[slot].filter_bits, rank, uint[](0, 0, 0));

  if (!filter_is_solitary(aabb.filter_bits)) {
    int grid = level_of(high - low);
    uint64_t key = cell_key(page.world, grid, low >> grid);
    uint cell_index = cell_claim(key);
    uint chain = atomicAdd(cells[cell_index].count, 1) / CHAIN_LENGTH;
    if (chain > 0) {
      cell_index = cell_claim(chain_key(key, chain));
    }
    aabb.next = atomicExchange(cells[cell_index].head, slot + 1);
    // A plain load first spares most bodies an atomic on a word that all bodies share.
    for (int axis = 0; axis < 3; axis++) {
      if (counters.level_sizes[grid][axis] < high[axis] - low[axis]) {
        atomicMax(counters.level_sizes[grid][axis], high[axis] - low[axis]);
        atomicOr(counters.levels, 1u << grid);
      }
    }
  }
  bounds[slot] = aabb;
}

bool is_near_ground(uint slot, uint world, Body body) {
  body.angular_velocity =
      visible_spin(solids[slot].form, body.angular_velocity, quat_axes(body.orientation).y);
  Hull hull = hull_sweep(solids[slot].hull, body, worlds[world].gravity, parameters.tick_seconds);
  return hull_nears_ground(hull, ground_around(worlds[world].terrain, body.position));
}

void main() {
  Page page = pages[page_number()];
  uint slot = page_slot(page);
  if (tags[slot].generation == 0) {
    standings[slot].flags = 0;
    return;
  }
  Body body = bodies[slot];
  if (!body_is_finite(body)) {
    standings[slot].index = page_index(page);
    standings[slot].flags = IS_NOT_FINITE;
    return;
  }
  if (worlds[page.world].trigger_groups > 0) {
    extras[slot].start = body.position;
    extras[slot].start_orientation = body.orientation;
  }
  insert_swept_aabb(slot, page, body);
  bool is_near = solids[slot].role != ROLE_STATIC && is_near_ground(slot, page.world, body);
  if (solids[slot].role == ROLE_WHEELED &&
      terrain_may_be_rough(ground_around(worlds[page.world].terrain, body.position),
                           tags[slot].model, body, parameters.tick_seconds)) {
    footings_clear(slot);
    list_append(LIST_ROUGH, slot);
  }
  uint flags = IS_LIVE | (is_near ? IS_NEAR_GROUND : 0) | (is_forced(slot) ? IS_JOINED : 0);
  standings[slot].flags = flags;
  standings[slot].world = page.world;
  standings[slot].index = page_index(page);
  standings[slot].name = page_index(page) | (tags[slot].generation + solids[slot].teleports)
                                                << ID_INDEX_BITS;
  standings[slot].island = slot;
  standings[slot].company = standings[slot].shove = standings[slot].first_joint = 0;
}
