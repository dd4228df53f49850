// The joints of a scene in Jolt.
#ifndef JOUNCE_TESTS_BENCH_JOLT_JOINTS_H
#define JOUNCE_TESTS_BENCH_JOLT_JOINTS_H

#include <Jolt/Jolt.h> // ahead of the rest of Jolt

#include <Jolt/Physics/PhysicsSystem.h>

#include <vector>

#include "tests/bench/jolt/pipe_format.h"

// Adds the joints, and stops the two bodies of each from colliding. The system owns the joints.
void add_joints(const std::vector<JoltJoint> &joints, JPH::PhysicsSystem &system,
                const std::vector<JPH::Body *> &bodies);

#endif
