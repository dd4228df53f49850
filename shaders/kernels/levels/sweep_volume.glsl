// Builds the SweepVolume of a body in the store: the box that it sweeps past a level in one tick.
#include "shaders/kernels/levels/level.glsl"
#include "shaders/physics/levels/sweep_volume.h"

// A level's own box and motion, relative to `origin`.
SweptBox level_swept(uint slot, Position origin) {
  return swept_box_of(bodies[slot], SHAPE_BOX, body_properties[slot].hull, origin);
}

// How much nearer the body's points may come than their motion says. A hit at one end of a plank
// throws the other end forward, and once the middle is through a face, nothing brings the plank
// back.
float level_depth_bias(uint slot, SweptBox own, SweptBox level) {
  return 0.5 * length(own.translation - swept_travel(level, vec3(0))) +
         uintBitsToFloat(tick_states[slot].push_distance);
}

// The margin allows for probes following tangents instead of arcs.
float level_margin(uint slot, SweptBox own, SweptBox level) {
  return world_margin(tick_states[slot].world) + 0.5 * length(own.rotation) * own.angular_reach +
         level_depth_bias(slot, own, level);
}

SweepVolume sweep_volume_of(Level level, ShapeInstance shape, SweptBox level_box, float margin) {
  SweptBox own = shape.swept;
  vec3 move = HULL_LOOKAHEAD * (own.translation - swept_travel(level_box, own.center));
  float slack = margin + own.angular_reach + length(level_box.rotation) * length(own.extent) +
                voxel_size_of(shape);
  return SweepVolume(transpose(level.axes) * own.axes, (own.center + 0.5 * move) * level.axes,
                     own.extent + 0.5 * abs(move * own.axes) + slack);
}

// Whether a pair of LIST_LEVELS goes to collide_round_level.comp first.
bool is_round_level_pair(uint pair) {
  return shape_has(body_properties[pairs[pair].a].shape_type, TRAIT_ROUND) &&
         (pairs[pair].flags & PAIR_IS_EXTENDED) == 0;
}

// Whether a shape of the body in `slot` may touch a triangle of the level in `other`. A traversal
// that visits over `max_visits` nodes says that it may.
bool may_touch_level(ShapeInstance shape, uint slot, uint other, uint max_visits) {
  Level level = level_around(other, bodies[slot].position);
  SweptBox level_box = level_swept(other, bodies[slot].position);
  SweepVolume sweep =
      sweep_volume_of(level, shape, level_box, level_margin(slot, shape.swept, level_box));
  bool found = false;
  KEEP_LOOP for (uint at = 0, visits = 0; at < level.node_count && !found; visits++) {
    LevelNode node = level_node(level, at);
    bool overlaps = sweep_overlaps_node(sweep, node);
    at = overlaps ? at + 1 : node.skip;
    found = visits == max_visits;
    KEEP_LOOP for (uint i = 0; overlaps && i < (node.content & NODE_COUNT_MASK); i++) {
      found = found || sweep_overlaps_triangle(
                           sweep, level_triangle(level, (node.content >> NODE_FIRST_SHIFT) + i));
    }
  }
  return found;
}

// A round body's sweep has its edges rounded by the body's radius. Otherwise a large sphere would
// be near all of the floor under its bounding box.
bool rounded_sweep_overlaps_node(SweepVolume sweep, float radius, LevelNode node) {
  vec3 beyond = abs(sweep_local(sweep, 0.5 * (node.low + node.high))) -
                0.5 * (node.high - node.low) * matrix_abs(sweep.axes) - sweep.extent + radius;
  return sweep_overlaps_node(sweep, node) && (radius == 0 || length(max(beyond, 0)) <= radius);
}
