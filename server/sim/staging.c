#include "sim/staging.h"

// One invocation walks a chain, and lavapipe would cut a long loop short.
enum { MAX_CHAIN = 1024 };

static void flush(Sim *sim) {
  GpuResult unused;
  Status kept_in_sim;
  sim_submit(sim, (GpuWork){0}, &unused, &kept_in_sim);
}

static Command *last_command_of(const Sim *sim, uint32_t slot) {
  Command *last = &sim->tables->orders->commands[sim->slot_commands[slot]];
  return sim->slot_commands[slot] < sim->staged.commands && last->slot == slot ? last : NULL;
}

// The device takes joints after all commands, so a command that must follow one waits.
Command *staging_add_command(Sim *sim, const World *world, uint32_t index, uint32_t kind) {
  uint32_t slot = world_slot(world, index);
  Command *last = last_command_of(sim, slot);
  bool moves = kind == COMMAND_MOVE || kind == COMMAND_MOVE_AND_TURN || kind == COMMAND_RETUNE;
  bool has_joint_order = sim->last_joint_orders[world->place] == sim->submission;
  if (sim->staged.commands == MAX_COMMANDS || (last != NULL && last->chained == MAX_CHAIN) ||
      (moves && has_joint_order && world_entry(world, index)->joint_count > 0)) {
    flush(sim);
    last = NULL;
  }
  uint32_t at = sim->slot_commands[slot] = sim->staged.commands++;
  if (last != NULL) {
    last->next = at;
  }
  Command *command = &sim->tables->orders->commands[at];
  *command = (Command){slot, kind, .chained = last != NULL ? last->chained + 1 : 0, world->place,
                       sim->staged.blasts};
  return command;
}

void staging_add_blast(Sim *sim, Blast blast) {
  if (sim->staged.blasts == MAX_BLASTS) {
    flush(sim);
  }
  sim->tables->orders->blasts[sim->staged.blasts++] = blast;
}

JointOrder *staging_joint_order(Sim *sim, const World *world, uint32_t place) {
  JointOrder *orders = sim->tables->orders->joints;
  uint32_t *at = &sim->joint_orders[place];
  if (*at >= sim->staged.joint_orders || orders[*at].place != place) {
    if (sim->staged.joint_orders == MAX_COMMANDS) {
      flush(sim);
    }
    *at = sim->staged.joint_orders++;
    orders[*at] = (JointOrder){.place = place};
  }
  sim->last_joint_orders[world->place] = sim->submission;
  return &orders[*at];
}
