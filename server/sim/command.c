#include "sim/command.h"

#include "sim/staging.h"

static Command *add_command(Sim *sim, World *world, uint64_t id, uint32_t kind) {
  world->version++;
  return staging_add_command(sim, world, id_index(id), kind);
}

void body_teleport(Sim *sim, World *world, uint64_t id, const Motion *motion, bool sets_orientation) {
  world_note_change(world, body_entry(world, id));
  add_command(sim, world, id, sets_orientation ? COMMAND_MOVE_AND_TURN : COMMAND_MOVE)->body =
      (Body){position_of_point(motion->position), motion->orientation, motion->velocity,
             motion->angular_velocity};
}

void body_set_velocity(Sim *sim, World *world, uint64_t id, Vec3 velocity, bool is_angular) {
  add_command(sim, world, id, is_angular ? COMMAND_ANGULAR_VELOCITY : COMMAND_VELOCITY)->body =
      (Body){.velocity = velocity, .angular_velocity = velocity};
}

void body_add_impulse(Sim *sim, World *world, uint64_t id, Force impulse, Point point) {
  Command *command = add_command(sim, world, id, COMMAND_IMPULSE);
  command->force = impulse;
  command->body.position = position_of_point(point);
}

void body_set_force(Sim *sim, World *world, uint64_t id, Force force) {
  add_command(sim, world, id, COMMAND_FORCE)->force = force;
}

void body_set_filter(Sim *sim, World *world, uint64_t id, uint32_t filter_bits) {
  world_note_change(world, body_entry(world, id));
  add_command(sim, world, id, COMMAND_FILTER)->solid.filter_bits = filter_bits;
}

void body_set_threshold(Sim *sim, World *world, uint64_t id, float threshold) {
  add_command(sim, world, id, COMMAND_THRESHOLD)->solid.threshold = threshold;
  world->has_thresholds = world->has_thresholds || threshold > 0;
}

void body_set_frozen(Sim *sim, World *world, uint64_t id, bool is_frozen) {
  add_command(sim, world, id, COMMAND_FREEZE)->solid.traits = is_frozen ? TRAIT_FROZEN : 0;
}

void body_set_tag(World *world, uint64_t id, uint64_t tag) {
  world_entry(world, id_index(id))->tag = tag;
}

void body_set_lifetime(World *world, uint64_t id, double seconds) {
  // A time given as a whole number of ticks means that number, however it was rounded.
  uint64_t ticks = (uint64_t)fmax(ceil(seconds / world->tick_seconds - 1e-6), 1);
  body_set_end(world, id, seconds > 0 ? world->tick + ticks : NEVER);
}

void body_set_end(World *world, uint64_t id, uint64_t end_tick) {
  WorldPage *page = &world->pages[id_index(id) / PAGE_SLOTS];
  world_entry(world, id_index(id))->end_tick = end_tick;
  page->first_end = end_tick < page->first_end ? end_tick : page->first_end;
  world->first_end = end_tick < world->first_end ? end_tick : world->first_end;
}

void body_retune(Sim *sim, World *world, uint64_t id, uint32_t model) {
  BodyDef def = body_def_of_model(world, model);
  Command *command = add_command(sim, world, id, COMMAND_RETUNE);
  command->tag.model = world->models[model].place;
  command->solid = body_change_kind(sim, world, id, &def);
}

void body_explode(Sim *sim, World *world, Blast explosion) {
  explosion.world = world->place;
  staging_add_blast(sim, explosion);
  world->version++;
}

void body_wake_near(Sim *sim, World *world, Point center, double radius) {
  body_explode(sim, world, (Blast){.position = position_of_point(center), .radius = (float)radius});
}
