#version 460
// Reads the awake bodies, pairs and joint islands. Sums what each island demands at its root, and
// allocates the direct solver's room for each joint island. `first` and `count` are the stepped
// pages. An invocation handles any number of each of the three.
#include "shaders/kernels/common/store.glsl"

#include "shaders/physics/records/constants.h"
#include "shaders/kernels/broadphase/islands.glsl"
#include "shaders/kernels/common/list.glsl"

#include "shaders/kernels/common/pools.glsl"

#include "shaders/kernels/broadphase/fast_turning.glsl"
#include "shaders/kernels/islands/demand.glsl"
#include "shaders/kernels/joints/joint_list.glsl"

layout(local_size_x = LIST_GROUP) in;

// Returns false once the island is too large to be refined. That spares a great heap most of its
// atomics, which would all be on one record.
bool add_work(uint root, uint work) {
  return island_demands[root].work <= ISLAND_WORK_BUDGET &&
         atomicAdd(island_demands[root].work, work) <= ISLAND_WORK_BUDGET;
}

// A plain load first spares most bodies of a large island their atomics.
void measure_height(uint slot, uint root) {
  Position position = bodies[slot].position;
  float height = -dot(v3_unit(worlds[tick_states[slot].world].gravity),
                      vec3(position.cell.x, position.cell.y, position.cell.z) + position.offset);
  uvec2 known = uvec2(island_demands[root].top, island_demands[root].bottom);
  if (ordered_bits(height) > known.x) {
    atomicMax(island_demands[root].top, ordered_bits(height));
  }
  if (ordered_bits(-height) > known.y) {
    atomicMax(island_demands[root].bottom, ordered_bits(-height));
  }
}

void measure_body(uint slot) {
  if (!slot_has_flag(slot, TICK_LIVE) || slot_has_flag(slot, TICK_ASLEEP) ||
      !slot_is_dynamic(slot)) {
    return;
  }
  uint root = island_root(slot);
  bool has_needs = body_needs_measuring(slot);
  if (has_needs && slot_has_flag(slot, TICK_PAIRED) && body_may_need_clamping(slot) &&
      (island_demands[root].flags & DEMAND_IS_LOADED) == 0) {
    atomicOr(island_demands[root].flags, DEMAND_IS_LOADED);
  }
  measure_height(slot, root);
  if (!add_work(root, 1)) {
    return;
  }
  atomicAdd(island_demands[root].bodies, 1);
  float mass = body_properties[slot].mass;
  if (body_properties[slot].controller == CONTROLLER_NONE) {
    atomicAdd(island_demands[root].mass, uint64_t(min(mass, 1e9) * DEMAND_MASS_STEPS));
    atomicMax(island_demands[root].greatest_mass, floatBitsToUint(mass));
  }
  if (has_needs) {
    // choose_islands.comp cuts a load down to what the island can weigh.
    float load = body_is_new_and_thin(slot) ? MAX_BODY_LOAD : body_load(slot).x;
    atomicMax(island_demands[root].load, floatBitsToUint(load));
    if (body_is_capsule(slot)) {
      atomicOr(island_demands[root].flags, DEMAND_HAS_CAPSULE);
    }
    atomicMax(island_demands[root].inverse_thickness,
              floatBitsToUint(body_inverse_thickness(slot)));
    atomicMax(island_demands[root].inverse_mass, floatBitsToUint(1 / mass));
    atomicMax(island_demands[root].microsteps, floatBitsToUint(microsteps_for_joints(slot)));
  }
}

// A bound on how fast the surfaces of two bodies move past each other.
float relative_speed(uint a, uint b) {
  float spin = 0;
  KEEP_LOOP for (uvec3 left = uvec3(a, b, 2); left.z > 0; left = uvec3(left.yx, left.z - 1)) {
    spin += length(bodies[left.x].angular_velocity) * (length(body_properties[left.x].hull.extent) -
                                                       sqrt(3.0) * body_properties[left.x].radius);
  }
  return distance(bodies[a].velocity, bodies[b].velocity) + spin;
}

bool may_bounce(uint slot) {
  return max(body_properties[slot].restitution, body_properties[slot].part_restitution) > 0;
}

bool rams(uint heavy, uint light) {
  return slot_has_flag(light, TICK_PRECISE_JOINT) && slot_is_dynamic(heavy) &&
         body_properties[heavy].mass > RAMMING_MASS_RATIO * body_properties[light].mass;
}

// A load is known only after it has acted, which is too late for an impact. So this looks ahead.
void measure_pair(uint pair_index) {
  uint a = pairs[pair_index].a;
  uint b = pairs[pair_index].b < SLOT_FIELDS ? pairs[pair_index].b : a;
  bool is_bouncy = may_bounce(a) || may_bounce(b);
  bool is_fast = a != b && relative_speed(a, b) >= RESTITUTION_SPEED;
  bool is_rammed = is_fast && (rams(a, b) || rams(b, a));
  bool turns = pairs[pair_index].b != SLOT_FIELDS && is_turning_pair(a, b);
  bool is_batted = turns && is_bouncy;
  // In a whole substep the contact would move a rod far off its hinge, which would then pull it
  // through the other body.
  bool is_swung =
      turns && (slot_has_flag(a, TICK_PRECISE_JOINT) || slot_has_flag(b, TICK_PRECISE_JOINT));
  if (is_rammed || is_swung || is_batted || (is_bouncy && is_fast)) {
    request_islands();
  }
  if (!measures_islands()) {
    return;
  }
  uint root = island_root(a);
  if (!add_work(root, 1)) {
    return;
  }
  atomicAdd(island_demands[root].pairs, 1);
  if (is_bouncy) {
    atomicOr(island_demands[root].flags, DEMAND_IS_BOUNCY | (is_fast ? DEMAND_HAS_IMPACT : 0));
  }
  if (is_batted) {
    atomicOr(island_demands[root].flags, DEMAND_HAS_BAT);
  }
  if (is_rammed || is_swung) {
    atomicMax(island_demands[root].microsteps, floatBitsToUint(RAMMED_MICROSTEPS));
  }
}

void measure_joint_island(uint index) {
  JointIsland island = joint_islands[index];
  uint first_joint = listed_joint(island.first);
  uvec2 slots = uvec2(joints[first_joint].settings.slots[0], joints[first_joint].settings.slots[1]);
  uint root = island_root(can_move(slots.x) ? slots.x : slots.y);
  if (island.schedule != JOINT_NO_SCHEDULE) {
    joints[first_joint].first_block = pool_allocate(POOL_JOINT_BLOCKS, 2 * island.count);
    joints[first_joint].first_entry =
        pool_allocate(POOL_FACTOR_ENTRIES, schedule_words[island.schedule + 1]);
  }
  if (island.microsteps > 1 && !slot_has_flag(root, TICK_ASLEEP)) {
    request_islands();
  }
  if (measures_islands() && add_work(root, island.work)) {
    atomicMax(island_demands[root].microsteps, floatBitsToUint(float(island.microsteps)));
    joints[first_joint].next_island =
        atomicExchange(island_demands[root].first_joint_island, index + 1);
  }
}

void main() {
  if (broad_phase_has_overflowed()) {
    return;
  }
  FOR_GRID_STRIDE(at, measures_islands() ? parameters.count * PAGE_SLOTS : 0) {
    measure_body(pages[parameters.first + at / PAGE_SLOTS].first_slot + at % PAGE_SLOTS);
  }
  FOR_LISTED(at, LIST_PAIRS) { measure_pair(list_item(LIST_PAIRS, at)); }
  FOR_GRID_STRIDE(at, parameters.joint_islands) { measure_joint_island(at); }
}
