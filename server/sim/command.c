#include "server/sim/command.h"

#include "server/sim/staging.h"

static Command *add_command(Sim *sim, World *world, uint64_t id, uint32_t kind) {
  world->version++;
  return staging_add_command(sim, world, id_index(id), kind);
}

void body_teleport(Sim *sim, World *world, uint64_t id, const Motion *motion,
                   bool sets_orientation) {
  world_note_change(world, body_record(world, id));
  add_command(sim, world, id, sets_orientation ? COMMAND_MOVE_AND_TURN : COMMAND_MOVE)->body =
      (BodyState){position_of_point(motion->position), motion->orientation, motion->velocity,
                  motion->angular_velocity};
}

void body_set_velocity(Sim *sim, World *world, uint64_t id, Vec3 velocity, bool is_angular) {
  add_command(sim, world, id, is_angular ? COMMAND_ANGULAR_VELOCITY : COMMAND_VELOCITY)->body =
      (BodyState){.velocity = velocity, .angular_velocity = velocity};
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
  world_note_change(world, body_record(world, id));
  add_command(sim, world, id, COMMAND_FILTER)->properties.filter_bits = filter_bits;
}

void body_set_threshold(Sim *sim, World *world, uint64_t id, float threshold) {
  add_command(sim, world, id, COMMAND_THRESHOLD)->properties.contact_threshold = threshold;
  world->has_thresholds = world->has_thresholds || threshold > 0;
}

void body_set_frozen(Sim *sim, World *world, uint64_t id, bool is_frozen) {
  add_command(sim, world, id, COMMAND_FREEZE)->properties.flags = is_frozen ? BODY_FLAG_FROZEN : 0;
}

void body_set_locks(Sim *sim, World *world, uint64_t id, uint32_t locks) {
  add_command(sim, world, id, COMMAND_LOCK)->properties.flags = locks;
}

void body_set_tag(World *world, uint64_t id, uint64_t tag) {
  world_body_record(world, id_index(id))->tag = tag;
}

void body_retune(Sim *sim, World *world, uint64_t id, uint32_t model) {
  BodyDef def = body_def_of_model(world, model);
  Command *command = add_command(sim, world, id, COMMAND_RETUNE);
  command->header.controller_ref = body_controller_ref(sim, world, id_index(id), model);
  command->properties = body_change_def(sim, world, id, &def);
}

void body_explode(Sim *sim, World *world, Explosion explosion) {
  explosion.world = world->index;
  staging_add_explosion(sim, explosion);
  world->version++;
}

void body_wake_near(Sim *sim, World *world, Point center, double radius) {
  body_explode(sim, world,
               (Explosion){.position = position_of_point(center), .radius = (float)radius});
}
