// The commands that add, drive and remove joints.
#include <inttypes.h>

#include "server/protocol/checks.h"
#include "server/requests/commands/commands.h"
#include "server/requests/commands/joint_desc.h"

// A joint to the world gets a static target with the id 0 as its second end.
static bool find_ends(const Shadow *shadow, const Pb(AddJoint) * request, ShadowBody *ends) {
  Status *status = &shadow->call->status;
  ends[1] = (ShadowBody){.body_type = BODY_STATIC};
  if (!shadow_find_body(shadow, request->body, &ends[0])) {
    return false;
  }
  if (request->other != 0 && !shadow_find_body(shadow, request->other, &ends[1])) {
    return status_fail(status, status->code, "other", "%s", status->message);
  }
  for (int side = 0; side < 2; side++) {
    if (ends[side].body_type == BODY_DYNAMIC && ends[side].joint_count == BODY_MAX_JOINTS) {
      return status_fail(status, STATUS_FULL, side == 0 ? "body" : "other",
                         "body %" PRIu64 " has %d joints, which is the limit for one that moves",
                         ends[side].id, BODY_MAX_JOINTS);
    }
  }
  return (ends[0].id != ends[1].id ||
          status_fail(status, STATUS_INVALID, "other", "it is the same body")) &&
         (ends[0].body_type == BODY_DYNAMIC || ends[1].body_type == BODY_DYNAMIC ||
          status_fail(status, STATUS_INVALID, "body", "a joint could move neither of its ends"));
}

static void reply_joint(const CommandScope *scope, const CommandResults *results) {
  call_reply_added(scope->call, scope->world->tick, *(const uint32_t *)results->joints.data);
}

static Progress validate_add_joint(const CommandScope *scope, Shadow *shadow, const void *message,
                                   void *decoded) {
  const Pb(AddJoint) *request = message;
  Status *status = &scope->call->status;
  JointDef *def = decoded;
  ShadowBody ends[2];
  if (!find_ends(shadow, request, ends) || !joint_desc_read(request, def, status) ||
      !joint_check_room(scope->sim, scope->world, ++shadow->joints, status)) {
    return PROGRESS_FAILED;
  }
  for (int side = 0; side < 2 && ends[side].id != 0; side++) {
    def->bodies[side] = ends[side].id;
    ends[side].joint_count++;
    shadow_put_body(shadow, &ends[side]);
  }
  return PROGRESS_DONE;
}

static void apply_add_joint(const CommandScope *scope, const void *message, const void *decoded,
                            CommandResults *results) {
  (void)message;
  JointDef def = *(const JointDef *)decoded;
  for (int side = 0; side < 2; side++) {
    def.bodies[side] = command_body_id(results, def.bodies[side]);
  }
  uint32_t id = joint_add(scope->sim, scope->world, &def);
  bytes_append(&results->joints, &id, sizeof id);
}

const CommandType add_joint_command = {sizeof(JointDef), validate_add_joint, apply_add_joint,
                                       reply_joint};

static JointEntry *find_joint(const CommandScope *scope, uint32_t id) {
  return joint_by_id(scope->sim, scope->world, id, &scope->call->status);
}

static const JointEntry *find_remaining_joint(const CommandScope *scope, const Shadow *shadow,
                                              uint32_t id) {
  const JointEntry *joint = find_joint(scope, id);
  if (joint != NULL && hash_map_get(&shadow->removed_joints, id) != HASH_MAP_NONE) {
    status_fail(&scope->call->status, STATUS_NOT_FOUND, "joint", "an earlier command ends joint %u",
                id);
    return NULL;
  }
  return joint;
}

static Progress validate_set_motor(const CommandScope *scope, Shadow *shadow, const void *message,
                                   void *decoded) {
  const Pb(SetMotor) *request = message;
  Status *status = &scope->call->status;
  const JointEntry *joint = find_remaining_joint(scope, shadow, request->joint);
  return command_validated(joint != NULL &&
                           joint_desc_read_motors(request, joint, decoded, status));
}

static void apply_set_motor(const CommandScope *scope, const void *message, const void *decoded,
                            CommandResults *results) {
  (void)results;
  const Pb(SetMotor) *request = message;
  joint_set_motors(scope->sim, scope->world, find_joint(scope, request->joint), decoded);
}

const CommandType set_motor_command = {sizeof(JointMotors), validate_set_motor, apply_set_motor,
                                       NULL};

static Progress validate_remove_joint(const CommandScope *scope, Shadow *shadow,
                                      const void *message, void *decoded) {
  (void)decoded;
  const Pb(RemoveJoint) *request = message;
  const JointEntry *joint = find_remaining_joint(scope, shadow, request->joint);
  if (joint == NULL) {
    return PROGRESS_FAILED;
  }
  shadow_remove_joint(shadow, joint);
  return PROGRESS_DONE;
}

static void apply_remove_joint(const CommandScope *scope, const void *message, const void *decoded,
                               CommandResults *results) {
  (void)decoded;
  (void)results;
  const Pb(RemoveJoint) *request = message;
  joint_remove(scope->sim, scope->world, find_joint(scope, request->joint));
}

const CommandType remove_joint_command = {0, validate_remove_joint, apply_remove_joint, NULL};
