#include "server/requests/support/command_target.h"

#include <inttypes.h>

#include "server/session/permissions.h"
#include "server/sim/joint.h"

static CommandTarget *find_stored(const DryRun *dry_run, uint64_t id) {
  uint32_t index =
      dry_run != NULL && id != 0 ? hash_map_get(&dry_run->target_indices, id) : HASH_MAP_NONE;
  return index != HASH_MAP_NONE ? (CommandTarget *)dry_run->targets.data + index : NULL;
}

bool command_target_find(Call *call, const World *world, uint64_t id, CommandTarget *target) {
  const CommandTarget *stored = find_stored(call->dry_run, id);
  if (stored != NULL) {
    *target = *stored;
    return !stored->is_removed || status_fail(&call->status, STATUS_NOT_FOUND, "body",
                                              "an earlier command removes body %" PRIu64, id);
  }
  if (id != 0 && id == id_index(id) && call->dry_run != NULL) {
    return status_fail(&call->status, STATUS_NOT_FOUND, "body",
                       "%" PRIu64
                       " stands for a body of this batch, whose earlier commands spawn %u",
                       id, call->dry_run->bodies.spawns);
  }
  if (id != 0 && id == id_index(id) && call->batch_results != NULL) {
    id = ((const uint64_t *)call->batch_results->bodies.data)[id - 1];
  }
  if (!permission_check_body(call, world, id)) {
    return false;
  }
  const BodyRecord *record = body_record(world, id);
  *target =
      (CommandTarget){id, record->role, record->is_kinematic, .joint_count = record->joint_count};
  return true;
}

bool command_target_find_vehicle(Call *call, const World *world, uint64_t id,
                                 CommandTarget *target) {
  return command_target_find(call, world, id, target) &&
         (target->role >= ROLE_WHEELED ||
          status_fail(&call->status, STATUS_INVALID, "body",
                      "body %" PRIu64 " is a prop, which has no controls or model", id));
}

const BodyProperties *command_target_properties(const Call *call, const World *world,
                                                const CommandTarget *target) {
  return target->properties_number > 0
             ? (const BodyProperties *)call->dry_run->body_properties.data +
                   target->properties_number - 1
             : &looks_find(&world->looks, body_record(world, target->id)->look)->properties;
}

void dry_run_store_target(Call *call, const CommandTarget *target) {
  DryRun *dry_run = call->dry_run;
  CommandTarget *stored = find_stored(dry_run, target->id);
  if (stored == NULL) {
    hash_map_put(&dry_run->target_indices, target->id, dry_run->target_indices.count);
    stored = (CommandTarget *)bytes_extend(&dry_run->targets, sizeof *stored);
  }
  *stored = *target;
}

void dry_run_remove_joint(Call *call, const World *world, const JointEntry *joint) {
  hash_map_put(&call->dry_run->removed_joints, joint->id, 0);
  call->dry_run->joints--;
  CommandTarget end = {0};
  for (int side = 0; side < 2; side++) {
    if (joint->bodies[side] != 0 && command_target_find(call, world, joint->bodies[side], &end)) {
      end.joint_count--;
      dry_run_store_target(call, &end);
    }
  }
}

// Joints that the batch itself has added to the body still count against the limit.
void dry_run_remove_body(const Sim *sim, Call *call, const World *world, CommandTarget target) {
  DryRun *dry_run = call->dry_run;
  uint32_t link = target.id != id_index(target.id) ? body_record(world, target.id)->first_joint : 0;
  for (; link != 0; link = *joint_next(sim, link)) {
    const JointEntry *joint = &sim->joints[joint_link_index(link)];
    if (hash_map_get(&dry_run->removed_joints, joint->id) == HASH_MAP_NONE) {
      dry_run_remove_joint(call, world, joint);
    }
  }
  target.is_removed = true;
  dry_run_store_target(call, &target);
  dry_run->bodies.bodies--;
}

CommandTarget dry_run_make_target(Call *call, const BodyProperties *properties) {
  Bytes *all_properties = &call->dry_run->body_properties;
  bytes_append(all_properties, properties, sizeof *properties);
  return (CommandTarget){.role = properties->role,
                         .is_kinematic = (properties->flags & BODY_FLAG_KINEMATIC) != 0,
                         .properties_number =
                             (uint32_t)(all_properties->size / sizeof *properties)};
}

void dry_run_deinit(DryRun *dry_run) {
  hash_map_free(&dry_run->terrain_tiles);
  hash_map_free(&dry_run->target_indices);
  hash_map_free(&dry_run->removed_joints);
  hash_map_free(&dry_run->removed_triggers);
  bytes_free(&dry_run->targets);
  bytes_free(&dry_run->body_properties);
}
