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

void save_joints(Saver *saver) {
  for (uint32_t joint_index = NO_JOINT;
       (joint_index = save_next_joint(saver, joint_index)) != NO_JOINT;) {
    const JointEntry *entry = entry_at(saver, joint_index);
    Joint joint = joint_lasting_state(*checkpoint_staging_joint(saver->staging, joint_index));
    Pb(SavedJoint) saved = PB(SAVED_JOINT__INIT);
    saved.id = entry->id;
    saved.kind = entry->kind;
    saved.tag = entry->tag;
    saved.body = entry->bodies[0];
    saved.other = entry->bodies[1];
    transfer_joint(&(Transfer){0}, &joint, &saved, NULL);
    SAVE(saver, JOINT, &saved);
  }
}
