#version 460
// Reads a run of the joint list in which no two joints share a dynamic body: the simple joints that
// are islands by themselves, or one colour of the wide islands. Sweeps each once, and writes
// impulses and velocities. An invocation handles one joint.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/joints/joint.glsl"

#include "shaders/kernels/joints/sweep.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_GRID_STRIDE(at, parameters.count) {
    bool is_done = parameters.sweep >= HUGE_JOINT_SWEEPS &&
                   listed_softness(parameters.first + at) == JOINT_IN_HUGE_ISLAND;
    uint joint_index = listed_joint(parameters.first + at);
    JointSettings settings = JOINT.settings;
    if (is_done || JOINT.activity != JOINT_IS_ACTIVE) {
      continue;
    }
    // The constant lets the compiler make a short copy of the sweep for the commonest joint.
    if (settings.rows == ROWS_OF_FREE_BALL) {
      settings.rows = ROWS_OF_FREE_BALL;
      sweep_joint(parameters.first + at, settings);
    } else {
      sweep_joint(parameters.first + at, settings);
    }
  }
}
