#include "api/subject.h"

#include <inttypes.h>

#include "api/permits.h"
#include "sim/joint.h"

static Subject *find_stored(const Rehearsal *dry_run, uint64_t id) {
  uint32_t index =
      dry_run != NULL && id != 0 ? table_get(&dry_run->subject_places, id) : TABLE_NONE;
  return index != TABLE_NONE ? (Subject *)dry_run->subjects.data + index : NULL;
}

bool subject_find(Call *call, const World *world, uint64_t id, Subject *target) {
  const Subject *stored = find_stored(call->rehearsal, id);
  if (stored != NULL) {
    *target = *stored;
    return !stored->is_gone || status_fail(&call->status, STATUS_NOT_FOUND, "body",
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
  const Entry *record = body_entry(world, id);
  *target = (Subject){id, record->role, record->is_kinematic, .joint_count = record->joint_count};
  return true;
}

bool subject_find_vehicle(Call *call, const World *world, uint64_t id, Subject *target) {
  return subject_find(call, world, id, target) &&
         (target->role >= ROLE_WHEELED ||
          status_fail(&call->status, STATUS_INVALID, "body",
                      "body %" PRIu64 " is a prop, which has no controls or model", id));
}

const Solid *subject_solid(const Call *call, const World *world, const Subject *target) {
  return target->solid > 0
             ? (const Solid *)call->rehearsal->solids.data + target->solid - 1
             : &looks_find(&world->looks, body_entry(world, target->id)->look)->solid;
}

void subject_note(Call *call, const Subject *target) {
  Rehearsal *dry_run = call->rehearsal;
  Subject *stored = find_stored(dry_run, target->id);
  if (stored == NULL) {
    table_put(&dry_run->subject_places, target->id, dry_run->subject_places.count);
    stored = (Subject *)bytes_extend(&dry_run->subjects, sizeof *stored);
  }
  *stored = *target;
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

// Joints that the batch itself has added to the body still count against the limit.
void subject_remove(const Sim *sim, Call *call, const World *world, Subject target) {
  Rehearsal *dry_run = call->rehearsal;
  uint32_t link =
      target.id != id_index(target.id) ? body_entry(world, target.id)->first_joint : 0;
  for (; link != 0; link = *joint_next(sim, link)) {
    const JointEntry *joint = &sim->joints[joint_place(link)];
    if (table_get(&dry_run->removed_joints, joint->id) == TABLE_NONE) {
      subject_remove_joint(call, world, joint);
    }
  }
  target.is_gone = true;
  subject_note(call, &target);
  dry_run->bodies.bodies--;
}

Subject subject_of_solid(Call *call, const Solid *properties) {
  Bytes *all_properties = &call->rehearsal->solids;
  bytes_append(all_properties, properties, sizeof *properties);
  return (Subject){.role = properties->role,
                   .is_kinematic = (properties->traits & TRAIT_KINEMATIC) != 0,
                   .solid = (uint32_t)(all_properties->size / sizeof *properties)};
}

void rehearsal_deinit(Rehearsal *dry_run) {
  table_free(&dry_run->terrain_tiles);
  table_free(&dry_run->subject_places);
  table_free(&dry_run->removed_joints);
  table_free(&dry_run->removed_triggers);
  bytes_free(&dry_run->subjects);
  bytes_free(&dry_run->solids);
}
