// Any request of the schema, for what the fixture has no call for. Positions in these requests and
// their replies are absolute: see scene_absolute and scene_relative.
#ifndef JOUNCE_TESTS_SUPPORT_SCENE_REQUESTS_H
#define JOUNCE_TESTS_SUPPORT_SCENE_REQUESTS_H

#include "tests/support/scene_math.h"
#include "tests/support/scene_server.h"

typedef struct SceneWorld {
  uint32_t id;
  const char *name;
  Vec origin; // the fixture's other calls take and give positions relative to it
} SceneWorld;

// Sends the content of a request, such as a Pb(Cast), and returns the reply. Fills in the content's
// `world`, unless `world` is NULL. A refusal fails the test.
const Pb(ServerMessage) * scene_send(const SceneWorld *world, ProtobufCMessage *content);
// As scene_send, but the reply may be an error.
const Pb(ServerMessage) * scene_try_send(const SceneWorld *world, ProtobufCMessage *content);

// As scene_send, with the content as the inside of a YAML flow mapping, as in a world file:
//
//   scene_request(world, "explode", "position: %s, radius: 12", scene_yaml_at(world, point));
const Pb(ServerMessage) *
    scene_request(const SceneWorld *world, const char *kind, const char *format, ...)
        __attribute__((format(printf, 3, 4)));
// The same for a request that must be refused. Returns the error.
const Pb(Error) * scene_refusal(const SceneWorld *world, const char *kind, const char *format, ...)
                      __attribute__((format(printf, 3, 4)));

// Wraps the content in a Request.
Pb(Request) scene_wrap(const SceneWorld *world, ProtobufCMessage *content);
// Returns `reply`, or fails the test if it is an error.
const Pb(ServerMessage) * scene_accepted(const Pb(ServerMessage) * reply);

const Pb(ServerStatus) * scene_server_status(void);

static inline Vec scene_absolute(const SceneWorld *world, Vec point) {
  return vec_add(world->origin, point);
}

// An absent vector is zero.
static inline Vec scene_read_vec(const Pb(Vec3) * v) {
  return v != NULL ? vec(v->x, v->y, v->z) : VEC_ZERO;
}

static inline Vec scene_relative(const SceneWorld *world, const Pb(Vec3) * point) {
  return vec_sub(scene_read_vec(point), world->origin);
}

Pb(Vec3) * scene_write_vec(Vec v);
// All zeros gives NULL, which is the schema's default.
Pb(Quat) * scene_write_rotation(Rotation q);

// As YAML, with every digit. scene_yaml_at makes a point absolute first.
const char *scene_yaml_vec(Vec v);
const char *scene_yaml_at(const SceneWorld *world, Vec point);
const char *scene_yaml_rotation(Rotation q);

#endif
