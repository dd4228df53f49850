// The pair of a body and a level that a kernel is working on, and the tests of one probe or ridge.
// It needs listed_leaves.glsl and probe.glsl.

// m. However thin a body is, it comes back from this far through the face that supported it.
#define PRESSED_MIN_DEPTH 0.02f

Level level;
SweptBox level_box;
ShapeInstance shape;
float margin;
LevelNode all_leaves;

// The kernel defines these two, which take contacts in world axes.
void add_contact(ContactCandidate contact);
void add_ridge_contact(ContactCandidate contact);

// Sets the globals above, but for `all_leaves`.
SweepVolume begin_level_pair(uint pair) {
  uint slot = pairs[pair].a;
  Position origin = bodies[slot].position;
  level = level_around(pairs[pair].b, origin);
  level_box = level_swept(pairs[pair].b, origin);
  shape = pair_instance(pair, 0);
  margin = level_margin(slot, shape.swept, level_box);
  return sweep_volume_of(level, shape, level_box, margin);
}

// How far a load may have pressed a centre through a face, if it is `depth` inside its body.
float pressed_reach(float depth) {
  return depth > 0 ? max(depth - CONTACT_SLOP, PRESSED_MIN_DEPTH) : 0;
}

#include "shaders/kernels/levels/face_search.glsl"
#include "shaders/kernels/levels/ridge_probes.glsl"
