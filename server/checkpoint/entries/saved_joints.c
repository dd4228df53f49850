// Saves and restores joints.
#include <assert.h>

#include "server/checkpoint/entries/saved.h"

static_assert(JOINT_FIXED == PB(SAVED_JOINT__KIND__FIXED) &&
                  JOINT_BALL == PB(SAVED_JOINT__KIND__BALL) &&
                  JOINT_HINGE == PB(SAVED_JOINT__KIND__HINGE) &&
                  JOINT_DISTANCE == PB(SAVED_JOINT__KIND__DISTANCE),
              "these are stored as they are");

static const NumberField joint_numbers[] = {
    VECTOR_FIELD(SavedJoint, anchor, Joint, ends[0].anchor, -SAVED_MAX_METRES, SAVED_MAX_METRES),
    ROTATION_FIELD(SavedJoint, frame, Joint, ends[0].frame),
    VECTOR_FIELD(SavedJoint, other_anchor, Joint, ends[1].anchor, -SAVED_MAX_METRES,
                 SAVED_MAX_METRES),
    ROTATION_FIELD(SavedJoint, other_frame, Joint, ends[1].frame),
    POSITION_FIELDS(SavedJoint, Joint, world_anchor, SAVED_MAX_METRES),
    NUMBER_FIELD(SavedJoint, low, Joint, settings.low, -JOINT_UNLIMITED, JOINT_UNLIMITED),
    NUMBER_FIELD(SavedJoint, high, Joint, settings.high, -JOINT_UNLIMITED, JOINT_UNLIMITED),
    NUMBER_FIELD(SavedJoint, motor_speed, Joint, settings.motor_speed, -MAX_ANGULAR_SPEED,
                 MAX_ANGULAR_SPEED),
    NUMBER_FIELD(SavedJoint, motor_torque, Joint, settings.motor_torque, 0, 1e12f),
    NUMBER_FIELD(SavedJoint, break_force, Joint, settings.break_force, 0, JOINT_UNLIMITED),
    NUMBER_FIELD(SavedJoint, break_torque, Joint, settings.break_torque, 0, JOINT_UNLIMITED),
    {0}};

static const JointEntry *entry_at(const Saver *saver, uint32_t joint_index) {
  return (const JointEntry *)saver->capture->joints.data + joint_index;
}

// The world's list has the newest first.
uint32_t save_next_joint(const Saver *saver, uint32_t joint_index) {
  uint32_t link = 0;
  if (joint_index != NO_JOINT) {
    link = entry_at(saver, joint_index)->previous[JOINT_WORLD_LIST];
  } else {
    for (uint32_t next = saver->world->joints.first; next != 0;) {
      link = next;
      next = entry_at(saver, joint_link_index(link))->next[JOINT_WORLD_LIST];
    }
  }
  return link != 0 ? joint_link_index(link) : NO_JOINT;
}

void save_joints(Saver *saver) {
  for (uint32_t joint_index = NO_JOINT;
       (joint_index = save_next_joint(saver, joint_index)) != NO_JOINT;) {
    const JointEntry *entry = entry_at(saver, joint_index);
    Joint joint = *checkpoint_staging_joint(saver->staging, joint_index);
    Pb(SavedJoint) saved = PB(SAVED_JOINT__INIT);
    saved.id = entry->id;
    saved.kind = entry->kind;
    saved.tag = entry->tag;
    saved.body = entry->bodies[0];
    saved.other = entry->bodies[1];
    saved.collide = joint.settings.collides != 0;
    // The solver reads `principal_frame`, which may differ from `frame` in the sign of a zero.
    if (saved.other == 0) {
      joint.ends[1].frame = joint.ends[1].principal_frame;
    }
    numbers_save(joint_numbers, &joint, &saved.base);
    SAVE(saver, JOINT, &saved);
  }
}

static bool check_ends(const World *world, const uint64_t *bodies, Status *status) {
  bool moves = false;
  for (int side = 0; side < (bodies[1] != 0 ? 2 : 1); side++) {
    const char *field = side == 0 ? "body" : "other";
    if (!body_check(world, bodies[side], status)) {
      return status_fail(status, status->code, field, "%s", status->message);
    }
    const BodyRecord *record = body_record(world, bodies[side]);
    moves = moves || record->role != ROLE_STATIC;
    if (record->role != ROLE_STATIC && record->joint_count == BODY_MAX_JOINTS) {
      return status_fail(status, STATUS_INVALID, field, "it has over %d joints", BODY_MAX_JOINTS);
    }
  }
  return (moves && bodies[0] != bodies[1]) ||
         status_fail(status, STATUS_INVALID, "other", "a joint has two ends, of which one moves");
}

bool restore_joint(Restorer *restorer, const Pb(SavedJoint) * saved, Status *status) {
  Sim *sim = restorer->server->sim;
  World *world = restorer->world;
  Joint joint = {.settings = {.kind = saved->kind, .collides = saved->collide != 0}};
  JointDef def = {.bodies = {saved->body, saved->other}, .tag = saved->tag};
  if (!restore_check_id(saved->id, world->joints.last_id, restorer->counters.joint, status) ||
      !status_check_range(status, "kind", saved->kind, JOINT_FIXED, JOINT_DISTANCE) ||
      !check_ends(world, def.bodies, status) ||
      !numbers_restore(joint_numbers, &saved->base, &joint, status)) {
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
