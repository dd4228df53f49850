// Restores joints.
#include <assert.h>

#include "server/replay/restore/entries.h"
#include "server/sim/joint.h"

static bool check_ends(const World *world, const uint64_t *bodies, Status *status) {
  bool moves = false;
  for (int side = 0; side < (bodies[1] != 0 ? 2 : 1); side++) {
    const char *field = side == 0 ? "body" : "other";
    if (!body_check(world, bodies[side], status)) {
      return status_fail(status, status->code, field, "%s", status->message);
    }
    const BodyRecord *record = body_record(world, bodies[side]);
    moves = moves || record->body_type == BODY_DYNAMIC;
    if (record->body_type == BODY_DYNAMIC && record->joint_count == BODY_MAX_JOINTS) {
      return status_fail(status, STATUS_INVALID, field, "it has over %d joints", BODY_MAX_JOINTS);
    }
  }
  return (moves && bodies[0] != bodies[1]) ||
         status_fail(status, STATUS_INVALID, "other", "a joint has two ends, of which one moves");
}

bool restore_joint(Restorer *restorer, const Pb(SavedJoint) * saved, Status *status) {
  Sim *sim = restorer->server->sim;
  World *world = restorer->world;
  Joint joint = {.settings = {.kind = saved->kind}};
  JointDef def = {.bodies = {saved->body, saved->other}, .tag = saved->tag};
  if (!restore_check_id(saved->id, world->joints.last_id, restorer->counters.joint, status) ||
      !status_check_range(status, "kind", saved->kind, JOINT_FIXED, JOINT_DISTANCE) ||
      !check_ends(world, def.bodies, status) ||
      !transfer_joint(&(Transfer){.status = status}, &joint, RESTORED(SavedJoint, saved), NULL)) {
    return false;
  }
  world->joints.last_id = saved->id - 1;
  if (!joint_check_room(sim, world, 1, status)) {
    return false;
  }
  // No tick recomputes `principal_frame` for an end that is fixed to the world.
  joint.ends[1].principal_frame = joint.ends[1].frame;
  def.command.settings = joint.settings;
  uint32_t joint_index = joint_register(sim, world, &def, &joint.settings);
  *checkpoint_staging_joint(sim->checkpoint_staging, joint_index) = joint;
  return true;
}
