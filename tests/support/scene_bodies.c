#include "tests/support/scene_bodies.h"

#include <inttypes.h>

#include "tests/support/scene_assert.h"

// The most bodies that one GetStates may name.
enum { STATES_PER_REQUEST = 1024 };

static Pb(CollisionFilter) filter_of(const SceneBodyDef *def) {
  Pb(CollisionFilter) filter = PB(COLLISION_FILTER__INIT);
  filter.has_layers = def->layers.is_given;
  filter.layers = (uint32_t)def->layers.value;
  filter.has_meets = def->meets.is_given;
  filter.meets = (uint32_t)def->meets.value;
  return filter;
}

SceneBody scene_spawn_prop(SceneWorld *world, const SceneShape *shape, SceneBodyDef def) {
  Pb(CollisionFilter) filter = filter_of(&def);
  Pb(SpawnProp) request = PB(SPAWN_PROP__INIT);
  request.shape = shape->message;
  request.position = scene_write_vec(scene_absolute(world, def.position));
  request.orientation = scene_write_rotation(def.orientation);
  request.velocity = scene_write_vec(def.velocity);
  request.angular_velocity = scene_write_vec(def.angular_velocity);
  request.collision = &filter;
  request.has_on_ground = request.on_ground = def.on_ground;
  request.has_kinematic = request.kinematic = def.is_kinematic;
  request.has_static_ = request.static_ = def.is_static || (shape->is_level && !def.is_kinematic);
  request.has_scale = def.scale != 0;
  request.scale = def.scale;
  request.has_mass = def.mass != 0;
  request.mass = def.mass;
  request.has_friction = def.friction.is_given;
  request.friction = (float)def.friction.value;
  request.has_restitution = request.has_linear_damping = request.has_angular_damping = true;
  request.restitution = (float)def.restitution;
  request.linear_damping = (float)def.linear_damping;
  request.angular_damping = (float)def.angular_damping;
  request.has_rolling_resistance = def.rolling_resistance != 0;
  request.rolling_resistance = (float)def.rolling_resistance;
  request.center_of_mass = def.center_of_mass != NULL ? scene_write_vec(*def.center_of_mass) : NULL;
  request.inertia = def.inertia != NULL ? scene_write_vec(*def.inertia) : NULL;
  request.has_tag = request.has_lifetime = request.has_contact_threshold = true;
  request.tag = def.tag;
  request.lifetime = def.lifetime;
  request.contact_threshold = (float)def.contact_threshold;
  return (SceneBody){world, scene_send(world, &request.base)->spawned->body};
}

SceneBody scene_spawn_vehicle(SceneWorld *world, const char *model, SceneBodyDef def) {
  Pb(CollisionFilter) filter = filter_of(&def);
  Pb(SpawnVehicle) request = PB(SPAWN_VEHICLE__INIT);
  request.model = (char *)model;
  request.position = scene_write_vec(scene_absolute(world, def.position));
  request.orientation = scene_write_rotation(def.orientation);
  request.velocity = scene_write_vec(def.velocity);
  request.angular_velocity = scene_write_vec(def.angular_velocity);
  request.collision = &filter;
  request.on_ground = def.on_ground;
  request.tag = def.tag;
  request.lifetime = def.lifetime;
  request.contact_threshold = (float)def.contact_threshold;
  return (SceneBody){world, scene_send(world, &request.base)->spawned->body};
}

SceneBody scene_floor(SceneWorld *world, double side) {
  return scene_prop(world, scene_box(side, 1, side), vec(0, -0.5, 0), .is_static = true,
                    .friction = GIVEN(1));
}

void scene_define_vehicle(SceneWorld *world, const char *name, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *model = scene_format_list(format, arguments);
  va_end(arguments);
  scene_request(world, "define_vehicle", "name: '%s', wheeled: {%s}", name, model);
}

void scene_set_controls(SceneBody vehicle, SceneControls controls) {
  Pb(Controls) message = PB(CONTROLS__INIT);
  message.throttle = (float)controls.throttle;
  message.steer = (float)controls.steer;
  message.brake = (float)controls.brake;
  message.handbrake = (float)controls.handbrake;
  message.strafe = (float)controls.strafe;
  message.turbo = controls.turbo;
  message.jump = controls.jump;
  message.self_right = controls.self_right;
  Pb(BodyControls) entry = PB(BODY_CONTROLS__INIT);
  entry.body = vehicle.id;
  entry.controls = &message;
  Pb(BodyControls) * entries[] = {&entry};
  Pb(SetControls) request = PB(SET_CONTROLS__INIT);
  request.n_bodies = 1;
  request.bodies = entries;
  scene_send(vehicle.world, &request.base);
}

void scene_set_velocity(SceneBody body, Vec velocity, Vec angular_velocity) {
  scene_request(body.world, "set_velocity", "body: %" PRIu64 ", velocity: %s, angular_velocity: %s",
                body.id, scene_yaml_vec(velocity), scene_yaml_vec(angular_velocity));
}

void scene_remove(SceneBody body) {
  scene_request(body.world, "remove_body", "body: %" PRIu64, body.id);
}

static SceneState read_state(const SceneWorld *world, const Pb(BodyState) * message) {
  const Pb(Quat) *q = message->orientation;
  Vec velocity = scene_read_vec(message->velocity);
  return (SceneState){.position = scene_relative(world, message->position),
                      .orientation = {q->x, q->y, q->z, q->w},
                      .velocity = velocity,
                      .angular_velocity = scene_read_vec(message->angular_velocity),
                      .speed = vec_length(velocity),
                      .asleep = message->asleep,
                      .vehicle = message->vehicle,
                      .prop = message->prop};
}

SceneState *scene_states(const SceneBody *bodies, int count) {
  SceneState *states = SCENE_NEW(SceneState, count);
  for (int first = 0, end = 0; first < count; first = end) {
    const SceneWorld *world = bodies[first].world;
    uint64_t ids[STATES_PER_REQUEST];
    for (; end < count && end - first < STATES_PER_REQUEST && bodies[end].world == world; end++) {
      ids[end - first] = bodies[end].id;
    }
    Pb(GetStates) request = PB(GET_STATES__INIT);
    request.n_bodies = (size_t)(end - first);
    request.bodies = ids;
    const Pb(States) *reply = scene_send(world, &request.base)->states;
    for (int i = first; i < end; i++) {
      states[i] = read_state(world, reply->bodies[i - first]);
    }
    scene_note_read(world->name, reply->tick, count == 1 ? bodies[0].id : 0);
  }
  return states;
}

SceneState scene_state(SceneBody body) { return scene_states(&body, 1)[0]; }
