// Spawning, driving and reading bodies. Positions are relative to the world's origin.
#ifndef JOUNCE_TESTS_SUPPORT_SCENE_BODIES_H
#define JOUNCE_TESTS_SUPPORT_SCENE_BODIES_H

#include "tests/support/scene_shapes.h"
#include "tests/support/scene_worlds.h"

// The built-in car, as docs/build-a-game/vehicles.md gives it.
#define CAR_MASS 1200.0
#define CAR_STIFFNESS 36000.0
#define CAR_TRAVEL 0.3
#define CAR_WHEEL_RADIUS 0.35
#define CAR_HALF_SIZE ((Vec){0.9, 0.5, 2})
#define CAR_CENTER_OF_MASS ((Vec){0, -0.35, 0})
// The height of its origin with the wheels just touching, and then at rest.
#define CAR_HANGING_HEIGHT (0.25 + CAR_TRAVEL + CAR_WHEEL_RADIUS)
#define CAR_SAG (CAR_MASS * GRAVITY / (4 * CAR_STIFFNESS))
#define CAR_RIDE_HEIGHT (CAR_HANGING_HEIGHT - CAR_SAG)

typedef struct SceneBody {
  SceneWorld *world;
  uint64_t id;
} SceneBody;

// A number whose default is not zero, and for which zero is a value: `.friction = GIVEN(0)`.
typedef struct SceneOptional {
  bool is_given;
  double value;
} SceneOptional;

#define GIVEN(number) ((SceneOptional){true, number})

// The members of SpawnProp and SpawnVehicle. Zero is the schema's default.
typedef struct SceneBodyDef {
  Vec position;
  Rotation orientation;
  Vec velocity;
  Vec angular_velocity;
  bool on_ground;
  SceneOptional layers;
  SceneOptional meets;
  uint64_t tag;
  double lifetime;
  double contact_threshold;

  // The rest are for props alone. A level is static unless it is kinematic.
  bool is_static;
  bool is_kinematic;
  double scale;
  double mass;
  SceneOptional friction;
  double restitution;
  double linear_damping;
  double angular_damping;
  double rolling_resistance;
  const Vec *center_of_mass;
  const Vec *inertia;
} SceneBodyDef;

// Members for bodies that meet ordinary bodies and not each other, so that cases can share a place.
#define APART .layers = GIVEN(2), .meets = GIVEN(1)

// Each takes a position, and then any other members of SceneBodyDef.
#define scene_prop(world, shape, ...)                                                              \
  scene_spawn_prop(world, shape, (SceneBodyDef){.position = __VA_ARGS__})
#define scene_vehicle(world, model, ...)                                                           \
  scene_spawn_vehicle(world, model, (SceneBodyDef){.position = __VA_ARGS__})
#define scene_car(world, ...) scene_vehicle(world, "car", __VA_ARGS__)

SceneBody scene_spawn_prop(SceneWorld *world, const SceneShape *shape, SceneBodyDef def);
SceneBody scene_spawn_vehicle(SceneWorld *world, const char *model, SceneBodyDef def);

// A static box with friction 1, `side` metres square about the origin, with its top at height 0.
SceneBody scene_floor(SceneWorld *world, double side);

// Defines a WheeledModel from YAML, such as "drag: 0, hull: {friction: 0}".
void scene_define_vehicle(SceneWorld *world, const char *name, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

typedef struct SceneControls {
  double throttle;
  double steer;
  double brake;
  double handbrake;
  double strafe;
  bool turbo;
  bool jump;
  bool self_right;
} SceneControls;

// Takes members of SceneControls, and replaces all the controls.
#define scene_control(body, ...) scene_set_controls(body, (SceneControls){__VA_ARGS__})
void scene_set_controls(SceneBody vehicle, SceneControls controls);

void scene_set_velocity(SceneBody body, Vec velocity, Vec angular_velocity);
void scene_remove(SceneBody body);

typedef struct SceneState {
  Vec position;
  Rotation orientation;
  Vec velocity;
  Vec angular_velocity;
  double speed;
  bool asleep;
  const Pb(VehicleState) * vehicle; // NULL for a prop
  const Pb(PropState) * prop;       // NULL for a vehicle
} SceneState;

SceneState scene_state(SceneBody body);
// Neighbours in `bodies` that are of one world are read together, which is far faster.
SceneState *scene_states(const SceneBody *bodies, int count);

// The height of the body's own Y axis: 1 when it is upright, and -1 when it is upside down.
static inline double scene_uprightness(SceneState state) {
  return vec_rotate(state.orientation, VEC_Y).y;
}

// Where a point that is given in the body's own frame is.
static inline Vec scene_point_of(SceneState state, Vec local) {
  return vec_add(state.position, vec_rotate(state.orientation, local));
}

// The inverse of scene_point_of.
static inline Vec scene_point_in(SceneState state, Vec point) {
  return vec_unrotate(state.orientation, vec_sub(point, state.position));
}

#endif
