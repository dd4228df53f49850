// The structs that jounce-bench and jounce-peer-jolt exchange, in C and C++. jounce-peer-jolt reads
// a JoltScene, its heights by row, its JoltBody records and its JoltJoint records from standard
// input. It writes the JoltBody records as they are after the last timed tick, and a JoltResult. So
// a scene is defined once, and both engines start from the same poses.
#ifndef JOUNCE_TESTS_BENCH_JOLT_PIPE_FORMAT_H
#define JOUNCE_TESTS_BENCH_JOLT_PIPE_FORMAT_H

#include <stdint.h>

#define JOLT_WHEELS 4
#define JOLT_TIMED_TICKS 120
#define JOLT_NO_BODY 0xffffffffU

enum { JOLT_PROPS, JOLT_CARS, JOLT_HOVER_CARS, JOLT_RAGDOLLS };
enum { JOLT_POINT_JOINT, JOLT_CONE_JOINT, JOLT_HINGE_JOINT };

// Points are in a body's axes, from its centre of mass.
typedef struct JoltWheel {
  float hub[3]; // at full compression; or a hover car's engine
  float headroom;
  float radius;
  float travel;
  float stiffness;
  float damping;
  float steer_angle;
} JoltWheel;

typedef struct JoltScene {
  uint32_t kind;
  uint32_t count;
  uint32_t joint_count;
  uint32_t contacts_per_body; // the room that Jolt is given
  uint32_t side;              // of the heights, which are a metre apart
  float lift;                 // if positive, the ground is a mesh this far above the heights
  uint32_t warm_up_ticks;
  float mass;
  float friction;
  float radius;         // if positive, the bodies are spheres
  uint32_t point_count; // if positive, the bodies are the convex hull of these
  float points[32][3];
  float hull_center[3];
  float hull_half[3];
  JoltWheel wheels[JOLT_WHEELS];
  float ride_height;
  float thrust;
  float drag;
  float turn_rate;
} JoltScene;

typedef struct JoltBody {
  float center[3];
  float orientation[4];
  uint32_t is_static;
  // With JOLT_RAGDOLLS each body is a capsule of its own, along Y.
  float mass;
  float radius;
  float half_height;
} JoltBody;

// Its two bodies do not collide with each other.
typedef struct JoltJoint {
  uint32_t bodies[2]; // the second is JOLT_NO_BODY for a joint to the world
  float anchor[3];    // in the world, as are the next two
  float axis[3];
  float normal[3];
  uint32_t kind;
  float swing;
  float twist[2]; // or a hinge's limits
  float friction;
} JoltJoint;

typedef struct JoltResult {
  char name[64];
  uint32_t threads;
  uint32_t touching;
  uint32_t below_ground;
  uint32_t lost;
  uint32_t overflowed_ticks;
  float mean_speed;
  double tick_ms[JOLT_TIMED_TICKS];
} JoltResult;

#endif
