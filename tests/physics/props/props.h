// What several files of this suite share.
#ifndef JOUNCE_TESTS_PHYSICS_PROPS_PROPS_H
#define JOUNCE_TESTS_PHYSICS_PROPS_PROPS_H

#include "tests/support/scene.h"

typedef enum CubeKind { CUBE_EXACT, CUBE_VOXELIZED, CUBE_KINDS } CubeKind;

static inline const SceneShape *unit_cube(int kind) {
  return kind == CUBE_EXACT ? scene_cube(1) : scene_voxelized_box(1, 1, 1, 64);
}

// About the centre of mass, in world axes, for each kilogram.
static inline Vec angular_momentum(const SceneShape *shape, SceneState state) {
  Vec spin = vec_unrotate(state.orientation, state.angular_velocity);
  Vec local = vec(vec_dot(shape->inertia[0], spin), vec_dot(shape->inertia[1], spin),
                  vec_dot(shape->inertia[2], spin));
  return vec_rotate(state.orientation, vec_scale(local, 1 / shape->volume));
}

// In joules for each kilogram.
static inline double kinetic_energy(const SceneShape *shape, SceneState state) {
  return (squared(state.speed) + vec_dot(angular_momentum(shape, state), state.angular_velocity)) /
         2;
}

// A stored velocity is the mean over the last substep. This gives a falling body the velocity that
// it has at its stored position.
static inline SceneState state_in_flight(SceneState state, double gravity) {
  state.velocity.y -= gravity * TICK / 4 / 2;
  state.speed = vec_length(state.velocity);
  return state;
}

// The height that a body in free flight will rise to.
static inline double apex_height(SceneState state) {
  return state.position.y + squared(state_in_flight(state, GRAVITY).velocity.y) / (2 * GRAVITY);
}

#endif
