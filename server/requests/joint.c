// Requests about joints.
#include <inttypes.h>
#include <stdlib.h>

#include "server/protocol/checks.h"
#include "server/requests/handlers.h"
#include "server/requests/support/command_target.h"
#include "server/sim/joint.h"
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
static bool find_ends(Call *call, const World *world, CommandTarget *ends) {
  const Pb(AddJoint) *request = call->request->add_joint;
  Status *status = &call->status;
  ends[1] = (CommandTarget){.role = ROLE_STATIC};
  if (!command_target_find(call, world, request->body, &ends[0])) {
    return false;
  }
  if (request->other != 0 && !command_target_find(call, world, request->other, &ends[1])) {
    return status_fail(status, status->code, "other", "%s", status->message);
  }
  for (int side = 0; side < 2; side++) {
    if (ends[side].role != ROLE_STATIC && ends[side].joint_count == BODY_MAX_JOINTS) {
      return status_fail(status, STATUS_FULL, side == 0 ? "body" : "other",
                         "body %" PRIu64 " has %d joints, which is the limit for one that moves",
                         ends[side].id, BODY_MAX_JOINTS);
    }
  }
  return (ends[0].id != ends[1].id ||
          status_fail(status, STATUS_INVALID, "other", "it is the same body")) &&
         (ends[0].role != ROLE_STATIC || ends[1].role != ROLE_STATIC ||
          status_fail(status, STATUS_INVALID, "body", "a joint could move neither of its ends"));
}

Progress handle_add_joint(ServerState *server, Call *call) {
  const Pb(AddJoint) *request = call->request->add_joint;
  Status *status = &call->status;
  World *world = world_by_id(server->sim, request->world, status);
  CommandTarget ends[2];
  JointDef def = {.tag = request->tag};
  if (world == NULL || !find_ends(call, world, ends) ||
      !read_command(request, &def.command, status) ||
      !joint_check_room(server->sim, world, call->dry_run != NULL ? ++call->dry_run->joints : 1,
                        status)) {
    return PROGRESS_FAILED;
  }
  for (int side = 0; side < 2 && ends[side].id != 0; side++) {
    def.bodies[side] = ends[side].id;
    if (call->dry_run != NULL) {
      ends[side].joint_count++;
      dry_run_store_target(call, &ends[side]);
    }
  }
  if (call->dry_run != NULL) {
    return PROGRESS_DONE;
  }
  uint32_t id = joint_add(server->sim, world, &def);
  if (call->batch_results != NULL) {
    bytes_append(&call->batch_results->joints, &id, sizeof id);
  }
  return reply_added(call, world, id);
}

static JointEntry *find_joint(ServerState *server, Call *call, const World *world, uint32_t id) {
  JointEntry *joint = world != NULL ? joint_by_id(server->sim, world, id, &call->status) : NULL;
  if (joint != NULL && call->dry_run != NULL &&
      hash_map_get(&call->dry_run->removed_joints, id) != HASH_MAP_NONE) {
    status_fail(&call->status, STATUS_NOT_FOUND, "joint", "an earlier command ends joint %u", id);
    return NULL;
  }
  return joint;
}

Progress handle_set_motor(ServerState *server, Call *call) {
  const Pb(SetMotor) *request = call->request->set_motor;
  World *world = world_by_id(server->sim, request->world, &call->status);
  const JointEntry *joint = find_joint(server, call, world, request->joint);
  JointSettings settings;
  if (joint == NULL || !read_motor(request->motor, &settings, &call->status) ||
      (joint->kind != JOINT_HINGE && !status_fail(&call->status, STATUS_INVALID, "joint",
                                                  "joint %u is not a hinge", joint->id))) {
    return PROGRESS_FAILED;
  }
  if (call->dry_run == NULL) {
    joint_set_motor(server->sim, world, joint, settings.motor_speed, settings.motor_torque);
  }
  return call_reply_done(call);
}

Progress handle_remove_joint(ServerState *server, Call *call) {
  const Pb(RemoveJoint) *request = call->request->remove_joint;
  World *world = world_by_id(server->sim, request->world, &call->status);
  JointEntry *joint = find_joint(server, call, world, request->joint);
  if (joint == NULL) {
    return PROGRESS_FAILED;
  }
  if (call->dry_run == NULL) {
    joint_remove(server->sim, world, joint);
  } else {
    dry_run_remove_joint(call, world, joint);
  }
  return call_reply_done(call);
}

typedef struct JointReport {
  Pb(JointState) state;
  Pb(Vec3) force, torque;
} JointReport;

static void write_joint(const Sim *sim, const JointEntry *joint, const Report *device_report,
                        JointReport *report) {
  *report = (JointReport){
      PB(JOINT_STATE__INIT),
      write_point(point_scaled(point_of_vector(device_report->impulse), 1 / sim->substep_seconds)),
      write_point(point_scaled(point_of_vector(device_report->normal), 1 / sim->substep_seconds))};
  Pb(JointState) *state = &report->state;
  state->has_joint = state->has_body = state->has_other = state->has_tag = true;
  state->has_angle = state->has_length = true;
  state->joint = joint->id;
  state->body = joint->bodies[0];
  state->other = joint->bodies[1];
  state->tag = joint->tag;
  state->force = &report->force;
  state->torque = &report->torque;
  state->angle = device_report->point.offset.x;
  state->length = device_report->point.offset.y;
}

static bool check_joints(const Sim *sim, const World *world, const Pb(GetJoints) * request,
                         Status *status) {
  for (size_t i = 0; i < request->n_joints; i++) {
    if (i == SIM_MAX_JOINT_READS) {
      return status_fail(status, STATUS_TOO_LARGE, "joints",
                         "%zu are over the limit of %d a request", request->n_joints,
                         SIM_MAX_JOINT_READS);
    }
    if (joint_by_id(sim, world, request->joints[i], status) == NULL) {
      status->field[0] = '\0';
      return status_nest(status, "joints[%zu]", i);
    }
  }
  return true;
}

Progress handle_get_joints(ServerState *server, Call *call) {
  const Pb(GetJoints) *request = call->request->get_joints;
  Status *status = &call->status;
  const World *world = world_by_id(server->sim, request->world, status);
  GpuResult result;
  if (world == NULL || !check_joints(server->sim, world, request, status) ||
      !joint_read(server->sim, world, request->joints, (uint32_t)request->n_joints, &result,
                  status)) {
    return PROGRESS_FAILED;
  }
  JointReport *reports = memory_zeroed(result.report_count, sizeof *reports);
  HashMap index_by_id = {0};
  for (uint32_t i = 0; i < result.report_count; i++) {
    uint32_t id = result.reports[i].other;
    write_joint(server->sim, joint_by_id(server->sim, world, id, status), &result.reports[i],
                &reports[i]);
    hash_map_put(&index_by_id, id, i);
  }
  Pb(JointState) * list[SIM_MAX_JOINT_READS];
  Pb(JointStates) states = PB(JOINT_STATES__INIT);
  states.has_tick = true;
  states.tick = world->tick;
  states.joints = list;
  for (; states.n_joints < request->n_joints; states.n_joints++) {
    list[states.n_joints] =
        &reports[hash_map_get(&index_by_id, request->joints[states.n_joints])].state;
  }
  SERVER_MESSAGE(message, JOINTS, joints, &states);
  call_reply(call, &message);
  hash_map_free(&index_by_id);
  free(reports);
  return PROGRESS_DONE;
}
