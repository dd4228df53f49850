#include "api/subject.h"

#include <inttypes.h>

#include "api/permits.h"
#include "sim/joint.h"

static Subject *find_noted(const Rehearsal *rehearsal, uint64_t id) {
  uint32_t place =
      rehearsal != NULL && id != 0 ? table_get(&rehearsal->subject_places, id) : TABLE_NONE;
  return place != TABLE_NONE ? (Subject *)rehearsal->subjects.data + place : NULL;
}

bool subject_find(Call *call, const World *world, uint64_t id, Subject *subject) {
  const Subject *noted = find_noted(call->rehearsal, id);
  if (noted != NULL) {
    *subject = *noted;
    return !noted->is_gone || status_fail(&call->status, STATUS_NOT_FOUND, "body",
                                          "an earlier command removes body %" PRIu64, id);
  }
  if (id != 0 && id == id_index(id) && call->rehearsal != NULL) {
    return status_fail(&call->status, STATUS_NOT_FOUND, "body",
                       "%" PRIu64
                       " stands for a body of this batch, whose earlier commands spawn %u",
                       id, call->rehearsal->bodies.spawns);
  }
  if (id != 0 && id == id_index(id) && call->yield != NULL) {
    id = ((const uint64_t *)call->yield->bodies.data)[id - 1];
  }
  if (!permit_body(call, world, id)) {
    return false;
  }
  const Entry *entry = body_entry(world, id);
  *subject = (Subject){id, entry->role, entry->is_kinematic, .joint_count = entry->joint_count};
  return true;
}

bool subject_find_vehicle(Call *call, const World *world, uint64_t id, Subject *subject) {
  return subject_find(call, world, id, subject) &&
         (subject->role >= ROLE_WHEELED ||
          status_fail(&call->status, STATUS_INVALID, "body",
                      "body %" PRIu64 " is a prop, which has no controls or model", id));
}

const Solid *subject_solid(const Call *call, const World *world, const Subject *subject) {
  return subject->solid > 0
             ? (const Solid *)call->rehearsal->solids.data + subject->solid - 1
             : &looks_find(&world->looks, body_entry(world, subject->id)->look)->solid;
}

void subject_note(Call *call, const Subject *subject) {
  Rehearsal *rehearsal = call->rehearsal;
  Subject *noted = find_noted(rehearsal, subject->id);
  if (noted == NULL) {
    table_put(&rehearsal->subject_places, subject->id, rehearsal->subject_places.count);
    noted = (Subject *)bytes_extend(&rehearsal->subjects, sizeof *noted);
  }
  *noted = *subject;
}

void subject_remove_joint(Call *call, const World *world, const JointEntry *joint) {
  table_put(&call->rehearsal->removed_joints, joint->id, 0);
  call->rehearsal->joints--;
  Subject end = {0};
  for (int side = 0; side < 2; side++) {
    if (joint->bodies[side] != 0 && subject_find(call, world, joint->bodies[side], &end)) {
      end.joint_count--;
      subject_note(call, &end);
    }
  }
}

// Joints that the batch itself has added keep their room.
void subject_remove(const Sim *sim, Call *call, const World *world, Subject subject) {
  Rehearsal *rehearsal = call->rehearsal;
  uint32_t link =
      subject.id != id_index(subject.id) ? body_entry(world, subject.id)->first_joint : 0;
  for (; link != 0; link = *joint_next(sim, link)) {
    const JointEntry *joint = &sim->joints[joint_place(link)];
    if (table_get(&rehearsal->removed_joints, joint->id) == TABLE_NONE) {
      subject_remove_joint(call, world, joint);
    }
  }
  subject.is_gone = true;
  subject_note(call, &subject);
  rehearsal->bodies.bodies--;
}

Subject subject_of_solid(Call *call, const Solid *solid) {
  Bytes *solids = &call->rehearsal->solids;
  bytes_append(solids, solid, sizeof *solid);
  return (Subject){.role = solid->role,
                   .is_kinematic = (solid->traits & TRAIT_KINEMATIC) != 0,
                   .solid = (uint32_t)(solids->size / sizeof *solid)};
}

void rehearsal_deinit(Rehearsal *rehearsal) {
  table_free(&rehearsal->terrain_tiles);
  table_free(&rehearsal->subject_places);
  table_free(&rehearsal->removed_joints);
  table_free(&rehearsal->removed_triggers);
  bytes_free(&rehearsal->subjects);
  bytes_free(&rehearsal->solids);
}
