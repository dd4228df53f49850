// Builds the SweepVolume of a body in the store: the box that it sweeps past a level in one tick.
#include "shaders/level/level.glsl"
#include "shaders/level/passage.h"

// A level's own box and motion, relative to `origin`.
Swept level_swept(uint slot, Position origin) {
  return swept_of(bodies[slot], FORM_BOX, solids[slot].hull, origin);
}

// How much nearer the body's points may come than their motion says. A hit at one end of a plank
// throws the other end forward, and once the middle is through a face, nothing brings the plank
// back.
float level_threat(uint slot, Swept own, Swept level) {
  return 0.5 * length(own.move - swept_travel(level, vec3(0))) +
         uintBitsToFloat(standings[slot].shove);
}

// The margin allows for probes following tangents instead of arcs.
float level_margin(uint slot, Swept own, Swept level) {
  return world_margin(standings[slot].world) + 0.5 * length(own.turn) * own.swing +
         level_threat(slot, own, level);
}

Passage passage_of(Level level, Figure shape, Swept level_box, float margin) {
  Swept own = shape.swept;
  vec3 move = HULL_LOOKAHEAD * (own.move - swept_travel(level_box, own.center));
  float slack = margin + own.swing + length(level_box.turn) * length(own.extent) +
                (shape.form == FORM_MESH ? shape.grid.voxel_size : 0);
  return Passage(transpose(level.axes) * own.axes, (own.center + 0.5 * move) * level.axes,
                 own.extent + 0.5 * abs(move * own.axes) + slack);
}

// A round body's sweep has its edges rounded by the body's radius. Otherwise a large sphere would
// be near all of the floor under its bounding box.
bool rounded_passage_meets_node(Passage sweep, float radius, LevelNode node) {
  vec3 beyond = abs(passage_local(sweep, 0.5 * (node.low + node.high))) -
                0.5 * (node.high - node.low) * matrix_abs(sweep.axes) - sweep.extent + radius;
  return passage_meets_node(sweep, node) && (radius == 0 || length(max(beyond, 0)) <= radius);
}
