// A benchmark scene: one world, built on a simulation of its own. docs/performance.md defines them.
#ifndef JOUNCE_TESTS_BENCH_SCENE_H
#define JOUNCE_TESTS_BENCH_SCENE_H

#include "sim/body.h"
#include "sim/workshop.h"

typedef struct Stage {
  Sim *sim;
  Workshop workshop;
  World *world;
  float detail_distance;
  uint32_t count;
  uint64_t *ids;
  Controls *controls; // for the next tick, one for each body
} Stage;

typedef struct Scene {
  const char *name;
  uint32_t warm_up_ticks;
  // Sets the capacities that `count` bodies need.
  void (*size)(uint32_t count, SimConfig *config);
  // Makes the world and fills `ids`.
  bool (*build)(Stage *stage, Status *status);
  // Fills `controls`. It stands for the players, so it is not timed. NULL if nobody drives.
  void (*think)(Stage *stage, double seconds);
} Scene;

extern const Scene scene_drive, scene_hover, scene_pile, scene_heap;

// The --terrain-mib that square ground of `side` samples needs.
uint32_t stage_terrain_mib(uint32_t side);
// Makes the world, with sleeping off, on ground that has a sample each metre.
bool stage_create_world(Stage *stage, uint32_t side, double (*height)(double x, double z),
                        Status *status);
double stage_flat(double x, double z);

#endif
