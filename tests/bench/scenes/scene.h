// A benchmark scene: worlds built on a simulation of its own. docs/reference/performance.md defines
// the scenes.
#ifndef JOUNCE_TESTS_BENCH_SCENES_SCENE_H
#define JOUNCE_TESTS_BENCH_SCENES_SCENE_H

#include "common/base/array.h"
#include "server/sim/assets/shape_cooker.h"
#include "server/sim/body.h"
#include "server/sim/joint_def.h"

#define BENCH_NO_BODY UINT32_MAX
#define BENCH_HULL_POINTS 32

typedef struct BenchJoint {
  uint32_t bodies[2]; // indices in `ids`; the second is BENCH_NO_BODY for a joint to the world
  Point anchor;       // in the world, before the first tick
  // NULL for a ball joint with no limits. Otherwise its frame is turned by `rotation`.
  const JointDef *def;
  Quat rotation;
} BenchJoint;

// What is printed beside a scene's time, to show how well it was solved.
typedef enum ErrorKind {
  ERROR_NONE,
  ERROR_SAG,     // for a stack of 1 m cubes, which must also stay standing
  ERROR_STRETCH, // for bodies on joints
} ErrorKind;

// A scene as it has been built on a simulation.
typedef struct BenchSim {
  Sim *sim;
  ShapeCooker cooker;
  World *world; // the first world
  uint32_t world_count;
  double lift;     // metres from the terrain up to the ground that bodies stand on
  uint32_t margin; // metres of ground that `drive` adds on each side, for a long run
  float detail_distance;
  uint32_t count; // of bodies; each world has an equal run of them in `ids`
  uint64_t *ids;
  Controls *controls;             // for the next tick, one for each body
  Vec3 points[BENCH_HULL_POINTS]; // if there are any, each body is their convex hull
  uint32_t point_count;
  ARRAY(BenchJoint) joints;
  void *kept; // what `joints` points into, which is freed with it
} BenchSim;

typedef struct BenchScene {
  const char *name;
  uint32_t warm_up_ticks;
  // Sets the capacities that `count` bodies need.
  void (*size)(uint32_t count, SimConfig *config);
  // Makes the world and fills `ids`.
  bool (*build)(BenchSim *bench, Status *status);
  // Fills `controls`. This is the players' work, so it is not timed. NULL if nobody drives.
  void (*compute_controls)(BenchSim *bench, double seconds);
  // For a scene whose N counts worlds: how many bodies each world has, and how many of its first
  // bodies are driven.
  uint32_t bodies_per_world;
  uint32_t driven_per_world;
  ErrorKind error;
  uint32_t bodies_per_item; // for a scene whose N counts groups of bodies in one world
} BenchScene;

extern const BenchScene scene_drive, scene_hover, scene_pile, scene_heap, scene_rooms, scene_level,
    scene_chains, scene_pyramid, scene_net, scene_ragdolls, scene_hulls;

// The --terrain-mib that square ground of `side` samples needs.
uint32_t bench_terrain_mib(uint32_t side);
// Makes the world, with sleeping off, on ground that has a sample each metre.
bool bench_create_world(BenchSim *bench, uint32_t side, double (*height)(double x, double z),
                        Status *status);
double bench_flat_height(double x, double z);
double bench_rolling_height(double x, double z);

// Adds a static level with the shape of bench_rolling_height, `lift` metres above it. It has
// `cells` of 1 m a side, from x and z of `first` on.
bool bench_add_level(BenchSim *bench, uint32_t first, uint32_t cells, Status *status);

// Adds a ball joint to the first world, which must have room for it, and to `joints`.
void bench_add_joint(BenchSim *bench, BenchJoint joint);

// The side of the ground under a grid of cars, with as much of `margin` as fits in a terrain.
uint32_t bench_grid_side(uint32_t count, uint32_t margin);
// The index of a car in the middle of that grid.
uint32_t bench_middle_car(uint32_t count);

// The built-in car, except that full steer is always half a radian. bench_weave drives it.
VehicleModel bench_weaving_car(void);
void bench_weave(BenchSim *bench, double seconds);

// Fills the controls for the next tick.
void bench_compute_controls(const BenchScene *scene, BenchSim *bench);
// Applies the controls and ticks every world. With `wants_frame` the caller gets a frame to
// release.
bool bench_tick(const BenchScene *scene, BenchSim *bench, bool wants_frame, Frame **frame,
                Status *status);

// Cooks a mesh and uploads it to the device. The caller releases the collider.
Collider *bench_load_shape(BenchSim *bench, const CookDesc *desc, Status *status);

#endif
