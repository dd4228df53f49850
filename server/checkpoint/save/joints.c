// Saves joints.
#include <assert.h>

#include "server/checkpoint/save/entries.h"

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

// By their bits, so that the sign of a zero counts.
static bool has_bits(const void *member, const void *usual, size_t size) {
  return memcmp(member, usual, size) == 0;
}

static void save_joint(Saver *saver, uint32_t joint_index) {
  static const Joint zero;
  const JointEntry *entry = entry_at(saver, joint_index);
  Joint joint = *checkpoint_staging_joint(saver->staging, joint_index);
  Quat given_frame = entry->given_frame;
  Pb(SavedJoint) saved = PB(SAVED_JOINT__INIT);
  saved.id = entry->id;
  saved.kind = entry->kind;
  saved.tag = entry->tag;
  saved.body = entry->bodies[0];
  saved.other = entry->bodies[1];
  saved.collide = (entry->flags & JOINT_COLLIDES) != 0;
  saved.has_flags = true;
  saved.flags = entry->flags;
  saved.has_part = entry->part != 0;
  saved.part = entry->part;
  transfer_joint(&(Transfer){0}, &joint, &saved, NULL);
  transfer_joint_frame(&(Transfer){0}, &given_frame, &saved);
#define IS_SET(member) !has_bits(&joint.member, &zero.member, sizeof joint.member)
  saved.has_angle = IS_SET(angle);
  saved.has_turns = IS_SET(turns);
  saved.has_other_angle = IS_SET(other_angle);
  saved.has_phase = IS_SET(phase);
  saved.has_ratio = IS_SET(ratio);
  saved.has_paid_out = IS_SET(paid_out);
  saved.n_span = IS_SET(span) ? saved.n_span : 0;
#undef IS_SET

  JointDef preset = joint_def_of_kind(entry->kind);
  Pb(SavedJointAxis) axes[JOINT_AXES];
  Pb(SavedJointAxis) * list[JOINT_AXES];
  saved.axes = list;
  for (uint32_t i = 0; i < JOINT_AXES; i++) {
    if (!has_bits(&joint.axes[i], &preset.command.axes[i], sizeof(JointAxis))) {
      axes[i] = (Pb(SavedJointAxis))PB(SAVED_JOINT_AXIS__INIT);
      axes[i].axis = i;
      transfer_joint_axis(&(Transfer){0}, &joint.axes[i], &axes[i]);
      list[saved.n_axes++] = &axes[i];
    }
  }
  SAVE(saver, JOINT, &saved);
}

void save_joints(Saver *saver) {
  for (uint32_t joint_index = NO_JOINT;
       (joint_index = save_next_joint(saver, joint_index)) != NO_JOINT;) {
    save_joint(saver, joint_index);
  }
}
