#include "tests/support/scene_joints.h"

#include <inttypes.h>

#include "tests/support/scene_assert.h"

SceneJoint scene_joint(SceneBody body, SceneBody other, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *yaml = scene_format_list(format, arguments);
  va_end(arguments);
  const Pb(ServerMessage) *reply =
      scene_request(body.world, "add_joint", "body: %" PRIu64 ", other: %" PRIu64 ", %s", body.id,
                    other.id, yaml);
  return (SceneJoint){body.world, reply->added->id};
}

const Pb(JointState) * scene_joint_state(SceneJoint joint) {
  Pb(GetJoints) request = PB(GET_JOINTS__INIT);
  request.n_joints = 1;
  request.joints = &joint.id;
  const Pb(JointStates) *reply = scene_send(joint.world, &request.base)->joints;
  scene_note_read(joint.world->name, reply->tick, reply->joints[0]->body);
  return reply->joints[0];
}
