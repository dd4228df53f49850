#version 460
// Reads commands. Writes the slots that they name. An invocation applies the chain of one slot, and
// the explosions that come before its last command.
#include "shaders/store.glsl"

#include "shaders/constants.h"
#include "shaders/position.h"

#include "shaders/logic/blast.glsl"
#include "shaders/solve/contact_cache.glsl"

layout(local_size_x = PAGE_SLOTS) in;

// Drops the body's cached contacts, and resets its wheels from `first_wheel` on.
void clear_contact_state(uint slot, uint first_wheel) {
  vehicles[slot].contact_count = 0;
  cache_expire(slot);
  KEEP_LOOP for (uint i = first_wheel; i < MAX_WHEELS; i++) {
    wheels[row_of(slot, i)] = Wheel(0, 0, 0, 0, 0);
  }
}

void reset_body_state(uint slot, float turbo_used) {
  vehicles[slot] = Vehicle(vec3(0), vec3(0), 0, turbo_used, 0, 0, 0, 0, 0, vec3(0));
  senses[slot].hover = Hover(vec3(0), DETAIL_UNSET, 0);
  standings[slot].flags = 0;
  clear_contact_state(slot, 0);
}

void teleport(uint slot, Body body, bool sets_orientation) {
  if (!sets_orientation) {
    body.orientation = bodies[slot].orientation;
  }
  body.position = body_origin(body, -solids[slot].origin);
  bodies[slot] = body;
  solids[slot].teleports++;
}

void add_impulse(uint slot, Force impulse, Position point) {
  Body body = bodies[slot];
  vec3 arm = position_difference(point, body.position);
  if ((impulse.flags & FORCE_IS_LOCAL) != 0) {
    impulse.linear = quat_rotate(body.orientation, impulse.linear);
    impulse.angular = quat_rotate(body.orientation, impulse.angular);
    arm = quat_rotate(body.orientation, impulse.point + solids[slot].origin);
  }
  arm = (impulse.flags & FORCE_HAS_POINT) != 0 ? arm : vec3(0);
  strike(slot, impulse.linear, impulse.angular + cross(arm, impulse.linear));
}

void set_body_flag(uint slot, uint flag, bool is_set) {
  solids[slot].traits = solids[slot].traits & ~flag | (is_set ? flag : 0);
}

// The model's origin stays where it is, though the centre of mass may not.
void retune(uint slot, uint model, Solid properties) {
  Solid old = solids[slot];
  Body body = bodies[slot];
  vec3 shift = quat_rotate(body.orientation, old.origin - properties.origin);
  bodies[slot].position = position_move(body.position, shift);
  bodies[slot].velocity = limit_velocity(body.velocity + cross(body.angular_velocity, shift));
  properties.role = old.role;
  properties.filter_bits = old.filter_bits;
  properties.teleports = old.teleports;
  properties.traits = old.traits;
  properties.threshold = old.threshold;
  solids[slot] = properties;
  tags[slot].model = model;
  clear_contact_state(slot, models[model].wheel_count);
}

#define COMMAND orders.commands[at]

void apply_command(uint at) {
  uint slot = COMMAND.slot;
  uint kind = COMMAND.kind;
  if (kind == COMMAND_REPLACE) {
    tags[slot] = COMMAND.tag;
    bodies[slot] = COMMAND.body;
    solids[slot] = COMMAND.solid;
    standings[slot].world = COMMAND.world;
    extras[slot].unlisted_triggers = 0;
    UNROLL for (uint i = 0; i < WORLD_MAX_TRIGGERS / 32; i++) { extras[slot].inside[i] = 0; }
  } else if (kind <= COMMAND_MOVE_AND_TURN) {
    teleport(slot, COMMAND.body, kind == COMMAND_MOVE_AND_TURN);
  } else if (kind == COMMAND_VELOCITY) {
    bodies[slot].velocity = COMMAND.body.velocity;
  } else if (kind == COMMAND_ANGULAR_VELOCITY) {
    bodies[slot].angular_velocity = COMMAND.body.angular_velocity;
  } else if (kind == COMMAND_IMPULSE) {
    add_impulse(slot, COMMAND.force, COMMAND.body.position);
  } else if (kind == COMMAND_FORCE) {
    extras[slot].force = COMMAND.force;
    set_body_flag(slot, TRAIT_FORCED,
              COMMAND.force.linear != vec3(0) || COMMAND.force.angular != vec3(0));
  } else if (kind == COMMAND_FILTER) {
    solids[slot].filter_bits = COMMAND.solid.filter_bits;
  } else if (kind == COMMAND_THRESHOLD) {
    solids[slot].threshold = COMMAND.solid.threshold;
  } else if (kind == COMMAND_FREEZE) {
    bool freezes = (COMMAND.solid.traits & TRAIT_FROZEN) != 0;
    set_body_flag(slot, TRAIT_FROZEN, freezes);
    if (freezes) {
      cache_expire(slot);
    }
    solids[slot].role = freezes ? ROLE_STATIC : solids[slot].own_role;
  } else {
    retune(slot, COMMAND.tag.model, COMMAND.solid);
  }
  if (kind <= COMMAND_MOVE_AND_TURN) {
    reset_body_state(slot, kind == COMMAND_REPLACE ? 0 : vehicles[slot].turbo_used);
  }
  if ((solids[slot].traits & TRAIT_FROZEN) != 0) {
    bodies[slot].velocity = bodies[slot].angular_velocity = vec3(0);
  }
  wake(slot);
}

void main() {
  uint at = gl_GlobalInvocationID.x;
  uint applied = 0;
  KEEP_LOOP for (bool more = at < parameters.count && COMMAND.chained == 0; more; more = at != 0) {
    feel_blasts(COMMAND.slot, applied, COMMAND.blasts_before);
    standings[COMMAND.slot].blasts_felt = applied = COMMAND.blasts_before;
    apply_command(at);
    at = COMMAND.next;
  }
}
