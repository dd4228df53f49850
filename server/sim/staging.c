#include "server/sim/staging.h"

// One invocation walks the chain of a slot's commands, and lavapipe would cut a longer loop short.
enum { MAX_CHAIN = 1024 };

void staging_flush(Sim *sim) {
  GpuResult unused;
  Status kept_in_sim;
  sim_submit(sim, (GpuWork){0}, &unused, &kept_in_sim);
}

static Command *last_command_of(const Sim *sim, uint32_t slot) {
  Command *last = &sim->tables->command_queue->commands[sim->slot_commands[slot]];
  return sim->slot_commands[slot] < sim->staged.commands && last->slot == slot ? last : NULL;
}

// The device runs joint commands after all body commands. So a body command that must follow a
// joint command first submits what is staged.
Command *staging_add_command(Sim *sim, const World *world, uint32_t index, uint32_t kind) {
  uint32_t slot = world_slot(world, index);
  Command *last = last_command_of(sim, slot);
  bool moves = kind == COMMAND_MOVE || kind == COMMAND_MOVE_AND_TURN || kind == COMMAND_RETUNE;
  bool has_joint_command = sim->last_joint_submissions[world->index] == sim->submission;
  if (sim->staged.commands == MAX_COMMANDS || (last != NULL && last->chain_position == MAX_CHAIN) ||
      (moves && has_joint_command && world_body_record(world, index)->joint_count > 0)) {
    staging_flush(sim);
    last = NULL;
  }
  uint32_t position = sim->slot_commands[slot] = sim->staged.commands++;
  if (last != NULL) {
    last->next = position;
  }
  Command *command = &sim->tables->command_queue->commands[position];
  *command = (Command){slot, kind, .chain_position = last != NULL ? last->chain_position + 1 : 0,
                       world->index, sim->staged.explosions};
  return command;
}

void staging_add_explosion(Sim *sim, Explosion explosion) {
  if (sim->staged.explosions == MAX_EXPLOSIONS) {
    staging_flush(sim);
  }
  sim->tables->command_queue->explosions[sim->staged.explosions++] = explosion;
}

JointCommand *staging_joint_command(Sim *sim, const World *world, uint32_t joint_index) {
  JointCommand *commands = sim->tables->command_queue->joints;
  uint32_t *position = &sim->joint_commands[joint_index];
  if (*position >= sim->staged.joint_commands || commands[*position].joint_index != joint_index) {
    if (sim->staged.joint_commands == MAX_COMMANDS) {
      staging_flush(sim);
    }
    *position = sim->staged.joint_commands++;
    commands[*position] = (JointCommand){.joint_index = joint_index};
  }
  sim->last_joint_submissions[world->index] = sim->submission;
  return &commands[*position];
}
