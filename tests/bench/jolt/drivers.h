// What moves the bodies of a scene in Jolt: its own vehicle model, or rays that a car hovers on.
#ifndef JOUNCE_TESTS_BENCH_JOLT_DRIVERS_H
#define JOUNCE_TESTS_BENCH_JOLT_DRIVERS_H

#include <Jolt/Jolt.h> // ahead of the rest of Jolt

#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/Vehicle/WheeledVehicleController.h>

#include "tests/bench/jolt/pipe_format.h"

enum Layer : JPH::ObjectLayer { LAYER_GROUND, LAYER_MOVING, LAYER_COUNT };

// Gives a body its wheels. The system owns the result.
JPH::WheeledVehicleController *add_wheels(const JoltScene &scene, JPH::PhysicsSystem &system,
                                          JPH::Body &body);

// Adds one tick's forces. Threads may do it for different bodies at once.
void hover(const JoltScene &scene, const JPH::TransformedShape &ground, JPH::Body &body,
           float steer);

#endif
