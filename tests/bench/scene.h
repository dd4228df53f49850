// A benchmark scene: worlds built on a simulation of its own. docs/performance.md defines them.
#ifndef JOUNCE_TESTS_BENCH_SCENE_H
#define JOUNCE_TESTS_BENCH_SCENE_H

#include "server/sim/assets/shape_cooker.h"
#include "server/sim/body.h"

typedef struct Stage {
  Sim *sim;
  ShapeCooker workshop;
  World *world; // the first
  uint32_t world_count;
  double lift;     // of the ground that bodies stand on, over the terrain
  uint32_t margin; // metres of ground that `drive` adds on each side, for a long run
  float detail_distance;
  uint32_t count; // of bodies, which the worlds have equal runs of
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
  // If N counts worlds: the bodies of each, and how many of them, the first, are driven.
  uint32_t bodies_each;
  uint32_t driven_each;
} Scene;

extern const Scene scene_drive, scene_hover, scene_pile, scene_heap, scene_rooms, scene_level,
    scene_chains;

// The --terrain-mib that square ground of `side` samples needs.
uint32_t stage_terrain_mib(uint32_t side);
// Makes the world, with sleeping off, on ground that has a sample each metre.
bool stage_create_world(Stage *stage, uint32_t side, double (*height)(double x, double z),
                        Status *status);
double stage_flat(double x, double z);
double stage_rolling(double x, double z);

// The side of the ground under a grid of cars. It has as much of `margin` as a terrain can.
uint32_t stage_grid_side(uint32_t count, uint32_t margin);
// The number of a car in the middle of that grid.
uint32_t stage_middle_car(uint32_t count);

// The built-in car, except that full steer is always half a radian, and how it is driven.
VehicleModel stage_weaving_car(void);
void stage_weave(Stage *stage, double seconds);

// Fills the controls for the next tick.
void stage_think(const Scene *scene, Stage *stage);
// Hands them over and ticks every world. With `is_watched` the caller gets a frame to release.
bool stage_tick(const Scene *scene, Stage *stage, bool is_watched, Frame **frame, Status *status);

// Makes a shape and puts it on the device. The caller releases it.
Collider *stage_load_shape(Stage *stage, const CookDesc *recipe, Status *status);

#endif
