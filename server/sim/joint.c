#include "server/sim/joint.h"

#include "server/sim/staging.h"

bool joint_check_room(const Sim *sim, const World *world, int64_t count, Status *status) {
  int64_t total = world->joints.indices.count + count;
  if (world->quota.joints > 0 && total > world->quota.joints) {
    return status_fail(status, STATUS_FULL, "", "world \"%s\" has a quota of %u joints",
                       world->name, world->quota.joints);
  }
  return (total <= WORLD_MAX_JOINTS && count <= index_allocator_available(&sim->joint_indices) &&
          world->joints.last_id < INT32_MAX) ||
         status_fail(status, STATUS_FULL, "",
                     "the limit is %d joints in a world and %u in all (--max-joints)",
                     WORLD_MAX_JOINTS, sim->joint_indices.size);
}

// A joint to the world has no second body, and so is in no list for it.
static bool is_in_list(const JointEntry *joint, uint32_t list) {
  return list == JOINT_WORLD_LIST || joint->bodies[list] != 0;
}

static uint32_t *list_head(World *world, const JointEntry *joint, uint32_t list) {
  if (list == JOINT_WORLD_LIST) {
    return &world->joints.first;
  }
  return &world_body_record(world, id_index(joint->bodies[list]))->first_joint;
}

static void set_previous(Sim *sim, uint32_t link, uint32_t previous) {
  if (link != 0) {
    sim->joints[joint_link_index(link)].previous[(link - 1) % JOINT_LISTS] = previous;
  }
}

static void count_joint(World *world, const JointEntry *joint, int sign) {
  for (uint32_t side = 0; side < 2 && joint->bodies[side] != 0; side++) {
    world_body_record(world, id_index(joint->bodies[side]))->joint_count += (uint32_t)sign;
  }
  world->joints.version++;
}

uint32_t joint_register(Sim *sim, World *world, const JointDef *def, JointSettings *settings) {
  uint32_t index = index_allocator_take(&sim->joint_indices);
  JointEntry *joint = &sim->joints[index];
  *settings = def->command.settings;
  settings->rows = joint_rows_of(settings, def->command.axes);
  *joint = (JointEntry){.id = ++world->joints.last_id,
                        .kind = settings->kind,
                        .bodies = {def->bodies[0], def->bodies[1]},
                        .tag = def->tag,
                        .flags = settings->flags,
                        .rows = settings->rows,
                        .given_frame = def->given_frame,
                        .part = def->part};
  for (uint32_t list = 0; list < JOINT_LISTS; list++) {
    if (is_in_list(joint, list)) {
      uint32_t *head = list_head(world, joint, list);
      joint->next[list] = *head;
      *head = index * JOINT_LISTS + list + 1;
      set_previous(sim, joint->next[list], *head);
    }
  }
  hash_map_put(&world->joints.indices, joint->id, index);
  count_joint(world, joint, 1);

  settings->id = joint->id;
  for (uint32_t side = 0; side < 2; side++) {
    settings->slots[side] =
        def->bodies[side] != 0 ? world_slot(world, id_index(def->bodies[side])) : JOINT_TO_WORLD;
  }
  return index;
}

uint32_t joint_add(Sim *sim, World *world, const JointDef *def) {
  JointCommand command = def->command;
  command.joint_index = joint_register(sim, world, def, &command.settings);
  command.flags |= JOINT_COMMAND_CREATES;
  *staging_joint_command(sim, world, command.joint_index) = command;
  return command.settings.id;
}

JointEntry *joint_by_id(const Sim *sim, const World *world, uint32_t id, Status *status) {
  uint32_t index = id != 0 ? hash_map_get(&world->joints.indices, id) : HASH_MAP_NONE;
  if (index == HASH_MAP_NONE) {
    status_fail(status, STATUS_NOT_FOUND, "joint", "world \"%s\" has no joint %u%s", world->name,
                id, id > 0 && id <= world->joints.last_id ? " any more" : "");
    return NULL;
  }
  return &sim->joints[index];
}

void joint_set_motors(Sim *sim, World *world, JointEntry *joint, const JointMotors *motors) {
  uint32_t rows = joint_rows_with_motors(joint->rows, joint->flags, motors);
  // The joint islands depend on these three.
  if (rows_are_angular(rows) != rows_are_angular(joint->rows) ||
      joint_is_swept(joint->flags, rows) != joint_is_swept(joint->flags, joint->rows) ||
      joint_rows_are_simple(rows) != joint_rows_are_simple(joint->rows)) {
    world->joints.version++;
  }
  JointCommand *command = staging_joint_command(sim, world, (uint32_t)(joint - sim->joints));
  command->flags |= motors->set << JOINT_COMMAND_MOTORS_SHIFT;
  command->settings.rows = joint->rows = rows;
  for (uint32_t left = motors->set; left != 0; left &= left - 1) {
    const JointAxis *from = &motors->axes[__builtin_ctz(left)];
    JointAxis *to = &command->axes[__builtin_ctz(left)];
    to->motor_speed = from->motor_speed;
    to->motor_effort = from->motor_effort;
    to->servo_target = from->servo_target;
  }
}

void joint_remove(Sim *sim, World *world, JointEntry *joint) {
  for (uint32_t list = 0; list < JOINT_LISTS; list++) {
    if (is_in_list(joint, list)) {
      uint32_t *head = list_head(world, joint, list);
      *(joint->previous[list] != 0 ? joint_next(sim, joint->previous[list]) : head) =
          joint->next[list];
      set_previous(sim, joint->next[list], joint->previous[list]);
    }
  }
  hash_map_remove(&world->joints.indices, joint->id);
  count_joint(world, joint, -1);
  index_allocator_release(&sim->joint_indices, (uint32_t)(joint - sim->joints));
}

void joint_clear_list(Sim *sim, World *world, const uint32_t *first) {
  while (*first != 0) {
    joint_remove(sim, world, &sim->joints[joint_link_index(*first)]);
  }
}

bool joint_read(Sim *sim, const World *world, const uint32_t *ids, uint32_t count,
                GpuResult *result, Status *status) {
  // All the reads must go in one submission.
  if (sim->staged.joint_commands + count > MAX_COMMANDS &&
      !sim_submit(sim, (GpuWork){0}, result, status)) {
    return false;
  }
  for (uint32_t i = 0; i < count; i++) {
    staging_joint_command(sim, world, hash_map_get(&world->joints.indices, ids[i]))->flags |=
        JOINT_COMMAND_READS;
  }
  return sim_submit(sim, (GpuWork){0}, result, status);
}
