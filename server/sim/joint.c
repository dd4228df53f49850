#include "sim/joint.h"

#include "sim/staging.h"

bool joint_check_room(const Sim *sim, const World *world, int64_t count, Status *status) {
  int64_t total = world->joints.places.count + count;
  if (world->quota.joints > 0 && total > world->quota.joints) {
    return status_fail(status, STATUS_FULL, "", "world \"%s\" has a quota of %u joints",
                       world->name, world->quota.joints);
  }
  return (total <= WORLD_MAX_JOINTS && count <= places_left(&sim->joint_places) &&
          world->joints.last_id < INT32_MAX) ||
         status_fail(status, STATUS_FULL, "",
                     "the limit is %d joints in a world and %u in all (--max-joints)",
                     WORLD_MAX_JOINTS, sim->joint_places.size);
}

// A joint to the world has no second body, and so is in no list for it.
static bool is_in_list(const JointEntry *joint, uint32_t list) {
  return list == JOINT_WORLD_LIST || joint->bodies[list] != 0;
}

static uint32_t *list_head(World *world, const JointEntry *joint, uint32_t list) {
  if (list == JOINT_WORLD_LIST) {
    return &world->joints.first;
  }
  return &world_entry(world, id_index(joint->bodies[list]))->first_joint;
}

static void set_previous(Sim *sim, uint32_t link, uint32_t previous) {
  if (link != 0) {
    sim->joints[joint_place(link)].previous[(link - 1) % JOINT_LISTS] = previous;
  }
}

static void count_joint(World *world, const JointEntry *joint, int sign) {
  for (uint32_t side = 0; side < 2 && joint->bodies[side] != 0; side++) {
    world_entry(world, id_index(joint->bodies[side]))->joint_count += (uint32_t)sign;
  }
  world->joints.version++;
}

uint32_t joint_enter(Sim *sim, World *world, const JointDef *def, JointSettings *settings) {
  uint32_t index = places_take(&sim->joint_places);
  JointEntry *joint = &sim->joints[index];
  *joint = (JointEntry){++world->joints.last_id,
                        def->order.settings.kind,
                        {def->bodies[0], def->bodies[1]},
                        .tag = def->tag};
  for (uint32_t list = 0; list < JOINT_LISTS; list++) {
    if (is_in_list(joint, list)) {
      uint32_t *head = list_head(world, joint, list);
      joint->next[list] = *head;
      *head = index * JOINT_LISTS + list + 1;
      set_previous(sim, joint->next[list], *head);
    }
  }
  table_put(&world->joints.places, joint->id, index);
  count_joint(world, joint, 1);

  *settings = def->order.settings;
  settings->id = joint->id;
  for (uint32_t side = 0; side < 2; side++) {
    settings->slots[side] =
        def->bodies[side] != 0 ? world_slot(world, id_index(def->bodies[side])) : JOINT_TO_WORLD;
  }
  return index;
}

uint32_t joint_add(Sim *sim, World *world, const JointDef *def) {
  JointOrder command = def->order;
  command.place = joint_enter(sim, world, def, &command.settings);
  command.flags |= ORDER_CREATES;
  *staging_joint_order(sim, world, command.place) = command;
  return command.settings.id;
}

JointEntry *joint_by_id(const Sim *sim, const World *world, uint32_t id, Status *status) {
  uint32_t index = id != 0 ? table_get(&world->joints.places, id) : TABLE_NONE;
  if (index == TABLE_NONE) {
    status_fail(status, STATUS_NOT_FOUND, "joint", "world \"%s\" has no joint %u%s", world->name,
                id, id > 0 && id <= world->joints.last_id ? " any more" : "");
    return NULL;
  }
  return &sim->joints[index];
}

void joint_set_motor(Sim *sim, World *world, const JointEntry *joint, float speed, float torque) {
  JointOrder *command = staging_joint_order(sim, world, (uint32_t)(joint - sim->joints));
  command->flags |= ORDER_SETS_MOTOR;
  command->settings.motor_speed = speed;
  command->settings.motor_torque = torque;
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
  table_remove(&world->joints.places, joint->id);
  count_joint(world, joint, -1);
  places_give(&sim->joint_places, (uint32_t)(joint - sim->joints));
}

void joint_clear_list(Sim *sim, World *world, const uint32_t *first) {
  while (*first != 0) {
    joint_remove(sim, world, &sim->joints[joint_place(*first)]);
  }
}

bool joint_read(Sim *sim, const World *world, const uint32_t *ids, uint32_t count,
                GpuResult *result, Status *status) {
  // All the reads must go in one submission.
  if (sim->staged.joint_orders + count > MAX_COMMANDS &&
      !sim_submit(sim, (GpuWork){0}, result, status)) {
    return false;
  }
  for (uint32_t i = 0; i < count; i++) {
    staging_joint_order(sim, world, table_get(&world->joints.places, ids[i]))->flags |= ORDER_READS;
  }
  return sim_submit(sim, (GpuWork){0}, result, status);
}
