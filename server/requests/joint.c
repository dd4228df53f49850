// The request that reads back the state of joints.
#include <stdlib.h>

#include "server/protocol/checks.h"
#include "server/requests/handlers.h"
#include "server/sim/joint.h"

typedef struct JointReport {
  Pb(JointState) state;
  Pb(Vec3) force, torque, offset, angles;
  Pb(Quat) rotation;
} JointReport;

static void write_joint(const JointEntry *joint, JointReport *report) {
  Pb(JointState) *state = &report->state;
  *state = (Pb(JointState))PB(JOINT_STATE__INIT);
  state->has_joint = state->has_body = state->has_other = state->has_tag = true;
  state->has_angle = state->has_length = state->has_position = state->has_swing = true;
  state->joint = joint->id;
  state->body = joint->bodies[0];
  state->other = joint->bodies[1];
  state->tag = joint->tag;
  state->force = &report->force;
  state->torque = &report->torque;
  state->offset = &report->offset;
  state->angles = &report->angles;
  state->rotation = &report->rotation;
}

static void write_load(const Sim *sim, const Report *from, JointReport *report) {
  report->force =
      write_point(point_scaled(point_of_vector(from->impulse), 1 / sim->substep_seconds));
  report->torque =
      write_point(point_scaled(point_of_vector(from->normal), 1 / sim->substep_seconds));
}

static void write_position(const JointEntry *joint, const Report *from, JointReport *report) {
  Pb(JointState) *state = &report->state;
  Vec3 angles = from->impulse;
  double twist = angles.z + 2 * M_PI * from->point.cell.x;
  report->offset = write_point(point_of_vector(from->normal));
  report->angles = write_point((Point){angles.x, angles.y, twist});
  report->rotation = write_rotation(joint_rotation_of(joint->given_frame, angles));
  state->angle = angles.z;
  state->swing = hypotf(angles.x, angles.y);
  state->length = from->point.offset.x;
  state->position = joint->kind == JOINT_SLIDER ? from->normal.z : twist;
  state->position = joint_measures_length(joint->kind) ? state->length : state->position;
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
  JointReport *reports = memory_zeroed(request->n_joints, sizeof *reports);
  HashMap index_by_id = {0};
  for (const Report *from = result.reports; from < result.reports + result.report_count; from++) {
    const JointEntry *joint = joint_by_id(server->sim, world, from->other, status);
    if (hash_map_get(&index_by_id, joint->id) == HASH_MAP_NONE) {
      write_joint(joint, &reports[index_by_id.count]);
      hash_map_put(&index_by_id, joint->id, index_by_id.count);
    }
    JointReport *report = &reports[hash_map_get(&index_by_id, joint->id)];
    if (from->kind == REPORT_JOINT_LOAD) {
      write_load(server->sim, from, report);
    } else {
      write_position(joint, from, report);
    }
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
