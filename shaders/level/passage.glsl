// The room that a body sweeps past a level in one tick, as kernels find it.
#include "shaders/level/level.glsl"
#include "shaders/level/passage.h"

// A level's own motion, as a body whose centre of mass is at `origin` sees it.
Swept level_swept(uint slot, Position origin) {
  return swept_of(bodies[slot], FORM_BOX, solids[slot].hull, origin);
}

// How much nearer than their motion says the body's points may come. A hit at one end of a plank
// throws the other end forward, and once the middle is through a face, nothing brings it back.
float level_threat(uint slot, Swept own, Swept level) {
  return 0.5 * length(own.move - swept_travel(level, vec3(0))) +
         uintBitsToFloat(standings[slot].shove);
}

// Probes follow tangents, which miss their arcs.
float level_margin(uint slot, Swept own, Swept level) {
  return world_margin(standings[slot].world) + 0.5 * length(own.turn) * own.swing +
         level_threat(slot, own, level);
}

Passage passage_of(Level level, Figure figure, Swept moving, float margin) {
  Swept own = figure.swept;
  vec3 move = HULL_LOOKAHEAD * (own.move - swept_travel(moving, own.center));
  float slack = margin + own.swing + length(moving.turn) * length(own.extent) +
                (figure.form == FORM_MESH ? figure.grid.voxel_size : 0);
  return Passage(transpose(level.axes) * own.axes, (own.center + 0.5 * move) * level.axes,
                 own.extent + 0.5 * abs(move * own.axes) + slack);
}

// A round body's passage has its edges rounded by the body's radius. Without that a large ball
// would come near all of a floor that its box stands on.
bool rounded_passage_meets_node(Passage passage, float radius, LevelNode node) {
  vec3 beyond = abs(passage_local(passage, 0.5 * (node.low + node.high))) -
                0.5 * (node.high - node.low) * matrix_abs(passage.axes) - passage.extent + radius;
  return passage_meets_node(passage, node) && (radius == 0 || length(max(beyond, 0)) <= radius);
}
