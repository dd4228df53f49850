// Computes a scene's controls one tick ahead on a thread of its own, as a game's AI would.
#ifndef JOUNCE_TESTS_BENCH_STANDALONE_CONTROLS_THREAD_H
#define JOUNCE_TESTS_BENCH_STANDALONE_CONTROLS_THREAD_H

#include "tests/bench/scenes/scene.h"

typedef struct ControlsThread ControlsThread;

// Starts on the controls of the first world's next tick. The thread owns `bench->controls` until it
// is destroyed.
ControlsThread *controls_thread_create(const BenchScene *scene, BenchSim *bench, Status *status);
// Accepts NULL.
void controls_thread_destroy(ControlsThread *worker);

// Call it on the simulation thread, once before each tick. Waits for that tick's controls, applies
// them, and starts on those of the next tick.
void controls_thread_apply(ControlsThread *worker);

#endif
