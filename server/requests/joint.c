// The request that reads back the state of joints.
#include <stdlib.h>

#include "server/protocol/checks.h"
#include "server/requests/handlers.h"
#include "server/sim/joint.h"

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
