// The commands that add, drive and remove joints.
#include <inttypes.h>

#include "server/protocol/checks.h"
#include "server/requests/commands/commands.h"
#include "server/state/shape_values.h"

// In radians. The angle wraps at pi, which a hinge at its limit must not reach.
static const double max_hinge_angle = 3.1;
static const double max_load = 1e11;

static bool read_motor(const Pb(Motor) * motor, JointSettings *settings, Status *status) {
  settings->motor_speed = motor != NULL ? (float)motor->speed : 0;
  settings->motor_torque = motor != NULL ? (float)motor->max_torque : 0;
  return motor == NULL ||
         (status_check_range(status, "motor.speed", motor->speed, -MAX_ANGULAR_SPEED,
                             MAX_ANGULAR_SPEED) &&
          status_check_range(status, "motor.max_torque", motor->max_torque, 0, max_load));
}

static bool read_hinge(const Pb(HingeJoint) * hinge, JointCommand *command, Status *status) {
  Point axis = {0, 1, 0};
  if (!read_point(hinge->axis, "axis", -MAX_COORDINATE, MAX_COORDINATE, &axis, status) ||
      !read_motor(hinge->motor, &command->settings, status)) {
    return false;
  }
  if (point_length(axis) < 1e-9) {
    return status_fail(status, STATUS_INVALID, "axis", "it has no length");
  }
  if (hinge->has_min_angle != hinge->has_max_angle) {
    return status_fail(status, STATUS_INVALID, hinge->has_min_angle ? "max_angle" : "min_angle",
                       "a hinge has both limits or neither");
  }
  command->axis = vector_of_point(point_unit(axis));
  command->settings.low = hinge->has_min_angle ? (float)hinge->min_angle : -JOINT_UNLIMITED;
  command->settings.high = hinge->has_max_angle ? (float)hinge->max_angle : JOINT_UNLIMITED;
  return status_check_range(status, "min_angle", hinge->min_angle, -max_hinge_angle,
                            max_hinge_angle) &&
         status_check_range(status, "max_angle", hinge->max_angle, hinge->min_angle,
                            max_hinge_angle);
}

static bool read_lengths(const Pb(DistanceJoint) * distance, JointSettings *settings,
                         Status *status) {
  settings->low = distance->has_min_length ? (float)distance->min_length : -1;
  settings->high = distance->has_max_length ? (float)distance->max_length : -1;
  return status_check_range(status, "min_length", distance->min_length, 0, SHAPE_MAX_SIZE) &&
         (!distance->has_max_length ||
          status_check_range(status, "max_length", distance->max_length,
                             fmax(distance->min_length, SHAPE_MIN_SIZE), SHAPE_MAX_SIZE));
}

static bool read_kind(const Pb(AddJoint) * request, JointCommand *command, Status *status) {
  command->axis = v3(0, 0, 1);
  switch (request->kind_case) {
  case PB(ADD_JOINT__KIND_FIXED):
    command->settings.kind = JOINT_FIXED;
    return true;
  case PB(ADD_JOINT__KIND_BALL):
    command->settings.kind = JOINT_BALL;
    return true;
  case PB(ADD_JOINT__KIND_HINGE):
    command->settings.kind = JOINT_HINGE;
    return read_hinge(request->hinge, command, status) || status_nest(status, "hinge");
  case PB(ADD_JOINT__KIND_DISTANCE):
    command->settings.kind = JOINT_DISTANCE;
    return (request->other != 0 || check_present(request->other_anchor, "other_anchor", status)) &&
           (read_lengths(request->distance, &command->settings, status) ||
            status_nest(status, "distance"));
  default:
    return status_fail(status, STATUS_INVALID, "",
                       "it needs `fixed`, `ball`, `hinge` or `distance`");
  }
}

static bool read_command(const Pb(AddJoint) * request, JointCommand *command, Status *status) {
  const Pb(Vec3) * anchors[] = {request->anchor, request->other_anchor};
  for (uint32_t side = 0; side < 2; side++) {
    Point point = {0};
    if (!read_point(anchors[side], side == 0 ? "anchor" : "other_anchor", -MAX_COORDINATE,
                    MAX_COORDINATE, &point, status)) {
      return false;
    }
    command->anchors[side] = position_of_point(point);
    command->flags |= anchors[side] != NULL ? JOINT_COMMAND_HAS_ANCHOR << side : 0;
  }
  command->flags |= request->local ? JOINT_COMMAND_IS_LOCAL : 0;
  command->settings.collides = request->collide != 0;
  command->settings.break_force =
      request->break_force > 0 ? (float)request->break_force : JOINT_UNLIMITED;
  command->settings.break_torque =
      request->break_torque > 0 ? (float)request->break_torque : JOINT_UNLIMITED;
  return status_check_range(status, "break_force", request->break_force, 0, max_load) &&
         status_check_range(status, "break_torque", request->break_torque, 0, max_load) &&
         read_kind(request, command, status);
}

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
  def->tag = request->tag;
  if (!find_ends(shadow, request, ends) || !read_command(request, &def->command, status) ||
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
  return command_validated(
      joint != NULL && read_motor(request->motor, decoded, status) &&
      (joint->kind == JOINT_HINGE ||
       status_fail(status, STATUS_INVALID, "joint", "joint %u is not a hinge", joint->id)));
}

static void apply_set_motor(const CommandScope *scope, const void *message, const void *decoded,
                            CommandResults *results) {
  (void)results;
  const Pb(SetMotor) *request = message;
  const JointSettings *settings = decoded;
  joint_set_motor(scope->sim, scope->world, find_joint(scope, request->joint),
                  settings->motor_speed, settings->motor_torque);
}

const CommandType set_motor_command = {sizeof(JointSettings), validate_set_motor, apply_set_motor,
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
