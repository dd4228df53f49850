#include "tests/support/scene_requests.h"

#include <string.h>

#include "tests/support/scene_assert.h"
#include "tests/support/scene_memory.h"

static const ProtobufCMessageDescriptor *const request_type = &jounce__v1__request__descriptor;

Pb(Request) scene_wrap(const SceneWorld *world, ProtobufCMessage *content) {
  const ProtobufCFieldDescriptor *world_field =
      protobuf_c_message_descriptor_get_field_by_name(content->descriptor, "world");
  if (world != NULL) {
    ASSERT(world_field != NULL);
    *(uint32_t *)schema_member(content, world_field->offset) = world->id;
    if (world_field->quantifier_offset != 0) {
      *(protobuf_c_boolean *)schema_member(content, world_field->quantifier_offset) = true;
    }
  }
  Pb(Request) request = PB(REQUEST__INIT);
  for (unsigned i = 0; i < request_type->n_fields; i++) {
    const ProtobufCFieldDescriptor *field = &request_type->fields[i];
    if (field->descriptor == content->descriptor) {
      request.kind_case = (Pb(Request__KindCase))field->id;
      *(ProtobufCMessage **)schema_member(&request.base, field->offset) = content;
    }
  }
  ASSERT(request.kind_case != PB(REQUEST__KIND__NOT_SET));
  return request;
}

const Pb(ServerMessage) * scene_accepted(const Pb(ServerMessage) * reply) {
  if (reply->kind_case == PB(SERVER_MESSAGE__KIND_ERROR)) {
    scene_fail(SCENE_ASSERTION("a request"), "was refused: %s", reply->error->message);
  }
  return reply;
}

const Pb(ServerMessage) * scene_try_send(const SceneWorld *world, ProtobufCMessage *content) {
  Pb(Request) request = scene_wrap(world, content);
  return scene_server_serve(&request, 1)[0];
}

const Pb(ServerMessage) * scene_send(const SceneWorld *world, ProtobufCMessage *content) {
  return scene_accepted(scene_try_send(world, content));
}

static ProtobufCMessage *parse_content(const char *kind, const char *yaml) {
  const ProtobufCFieldDescriptor *field =
      protobuf_c_message_descriptor_get_field_by_name(request_type, kind);
  ASSERT(field != NULL);
  return scene_server_parse(field->descriptor, yaml);
}

const Pb(ServerMessage) *
    scene_request(const SceneWorld *world, const char *kind, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *yaml = scene_format_list(format, arguments);
  va_end(arguments);
  return scene_send(world, parse_content(kind, yaml));
}

const Pb(Error) *
    scene_refusal(const SceneWorld *world, const char *kind, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *yaml = scene_format_list(format, arguments);
  va_end(arguments);
  const Pb(ServerMessage) *reply = scene_try_send(world, parse_content(kind, yaml));
  if (reply->kind_case != PB(SERVER_MESSAGE__KIND_ERROR)) {
    scene_fail(SCENE_ASSERTION(kind), "was not refused: %s", yaml);
  }
  return reply->error;
}

const Pb(ServerStatus) * scene_server_status(void) {
  Pb(GetStatus) request = PB(GET_STATUS__INIT);
  return scene_send(NULL, &request.base)->status;
}

Pb(Vec3) * scene_write_vec(Vec v) {
  Pb(Vec3) *message = SCENE_NEW(Pb(Vec3), 1);
  jounce__v1__vec3__init(message);
  message->x = v.x;
  message->y = v.y;
  message->z = v.z;
  return message;
}

Pb(Quat) * scene_write_rotation(Rotation q) {
  if (q.x == 0 && q.y == 0 && q.z == 0 && q.w == 0) {
    return NULL;
  }
  Pb(Quat) *message = SCENE_NEW(Pb(Quat), 1);
  jounce__v1__quat__init(message);
  message->x = q.x;
  message->y = q.y;
  message->z = q.z;
  message->w = q.w;
  return message;
}

const char *scene_yaml_vec(Vec v) { return scene_format("[%.17g, %.17g, %.17g]", v.x, v.y, v.z); }

const char *scene_yaml_at(const SceneWorld *world, Vec point) {
  return scene_yaml_vec(scene_absolute(world, point));
}

const char *scene_yaml_rotation(Rotation q) {
  return scene_format("[%.17g, %.17g, %.17g, %.17g]", q.x, q.y, q.z, q.w);
}
