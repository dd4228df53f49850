#version 460
// Reads pairs of a body and a level. Casts each wheel or hover engine at the level and keeps the
// highest wheel contact. Lists the pairs in which the body itself may touch a triangle, unless
// collide_round_level.comp takes them. An invocation handles one cast, and a pair's last invocation
// also tests the body. In a later stage a workgroup handles one part of a cast that visited too
// many nodes.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/narrowphase/narrow_phase.glsl"
#include "shaders/kernels/common/list.glsl"

#include "shaders/kernels/common/shape_distance.glsl"
#include "shaders/kernels/common/job_parts.glsl"
#include "shaders/kernels/levels/level_wheel_cast.glsl"
#include "shaders/kernels/levels/sweep_volume.glsl"

layout(local_size_x = LIST_GROUP) in;

// A body that is near more nodes than this is left to collide_level.glsl, which can split its
// traversal.
#define MIDPHASE_MAX_VISITS 256u
// A run has so few nodes that no cast gives up within it.
#define RAY_RUN_NODES 256u

// A part's `range` is its first node, and each of its invocations takes a run of the nodes from
// there. lavapipe's largest level has 135 parts.
void split_ray(uint pair, uint number, Level level) {
  uint count = (level.node_count - 1) / (LIST_GROUP * RAY_RUN_NODES) + 1;
  uint first = pool_allocate(POOL_PARTS, count);
  KEEP_LOOP for (uint i = 0; first != POOL_NO_ROOM && i < count; i++) {
    part_write(first + i, JobPart(PART_OF_WHEEL_CAST, pair, number, i, count,
                                  ivec4(i * LIST_GROUP * RAY_RUN_NODES, 0, 0, 0)));
  }
}

void main() {
  bool is_whole = parameters.first == NARROW_WHOLE_PAIRS;
  JobPart part = JobPart(PART_OF_HULL, 0, 0, 0, 0, ivec4(0));
  if (!is_whole && group_part() < part_count()) {
    part = part_read(group_part());
  }
  uint part_items = part.kind == PART_OF_WHEEL_CAST ? gl_NumWorkGroups.x * LIST_GROUP : 0;
  FOR_GRID_STRIDE(at, is_whole ? counters.lists[LIST_LEVELS].count * MAX_WHEELS : part_items) {
    uint pair = is_whole ? list_item(LIST_LEVELS, at / MAX_WHEELS) : part.subject;
    uint slot = pairs[pair].a;
    uint other = pairs[pair].b;
    uint number = is_whole ? at % MAX_WHEELS : part.job;
    Level level = level_around(other, bodies[slot].position);
    if (!is_whole) {
      level.first_node = min(part.range.x + at % LIST_GROUP * RAY_RUN_NODES, level.node_count);
      level.node_count = min(level.node_count - level.first_node, RAY_RUN_NODES);
    }
    level_walk_gave_up = false;
    if (number < wheel_contact_count(slot, other)) {
      cast_ray(slot, other, level, number);
    }
    if (level_walk_gave_up) {
      split_ray(pair, number, level);
    }
    if (is_whole && number == MAX_WHEELS - 1 &&
        !shape_has(body_properties[slot].shape_type, TRAIT_CHILDREN) &&
        !is_round_level_pair(pair) &&
        may_touch_level(shape_instance_of(slot, bodies[slot].position), slot, other,
                        MIDPHASE_MAX_VISITS)) {
      list_append(LIST_LEVELS_NEAR, pair);
    }
  }
}
