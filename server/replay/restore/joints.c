// Restores joints.
#include <assert.h>

#include "server/replay/restore/entries.h"
#include "server/sim/ragdoll.h"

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

// A file with no `flags` has the limits and the motor of one axis.
static bool read_single_axis(const Pb(SavedJoint) * saved, JointDef *def, Status *status) {
  uint32_t main_axis = joint_main_axis(saved->kind);
  def->command.settings.flags |= saved->collide ? JOINT_COLLIDES : 0;
  Pb(SavedJointAxis) axis = PB(SAVED_JOINT_AXIS__INIT);
  axis.low = saved->low;
  axis.high = saved->high;
  axis.motor_speed = saved->motor_speed;
  axis.motor_effort = saved->motor_torque;
  axis.servo_target = JOINT_UNLIMITED;
  return main_axis == JOINT_AXES ||
         transfer_joint_axis(&(Transfer){.status = status}, &def->command.axes[main_axis], &axis);
}

static bool read_axes(const Pb(SavedJoint) * saved, JointDef *def, Status *status) {
  def->command.settings.flags = saved->flags;
  for (size_t i = 0; i < saved->n_axes; i++) {
    Pb(SavedJointAxis) *axis = saved->axes[i];
    if (!status_check_range(status, "axis", axis->axis, 0, JOINT_AXES - 1) ||
        !transfer_joint_axis(&(Transfer){.status = status}, &def->command.axes[axis->axis], axis)) {
      return status_nest(status, "axes[%zu]", i);
    }
  }
  return status_check_range(status, "flags", saved->flags, 0, JOINT_ALL_FLAGS);
}

static bool read_def(const World *world, const Pb(SavedJoint) * saved, JointDef *def,
                     Status *status) {
  if (!status_check_range(status, "kind", saved->kind, JOINT_FIXED, JOINT_PULLEY) ||
      !status_check_range(status, "part", saved->part, 0, RAGDOLL_MAX_PARTS - 1)) {
    return false;
  }
  *def = joint_def_of_kind(saved->kind);
  def->bodies[0] = saved->body;
  def->bodies[1] = saved->other;
  def->tag = saved->tag;
  def->part = saved->part;
  return check_ends(world, def->bodies, status) &&
         (saved->has_flags ? read_axes : read_single_axis)(saved, def, status) &&
         transfer_joint_frame(&(Transfer){.status = status}, &def->given_frame,
                              RESTORED(SavedJoint, saved));
}

bool restore_joint(Restorer *restorer, const Pb(SavedJoint) * saved, Status *status) {
  Sim *sim = restorer->server->sim;
  World *world = restorer->world;
  JointDef def;
  if (!restore_check_id(saved->id, world->joints.last_id, restorer->counters.joint, status) ||
      !read_def(world, saved, &def, status)) {
    return false;
  }
  Joint joint = {.settings = def.command.settings};
  memcpy(joint.axes, def.command.axes, sizeof joint.axes);
  if (!transfer_joint(&(Transfer){.status = status}, &joint, RESTORED(SavedJoint, saved), NULL)) {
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
