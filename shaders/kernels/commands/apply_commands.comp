#version 460
// Reads commands. Writes the slots that they name. An invocation applies the chain of one slot, and
// the explosions that come before its last command.
#include "shaders/kernels/common/store.glsl"

#include "shaders/physics/records/constants.h"
#include "shaders/physics/math/position.h"

#include "shaders/kernels/commands/explosion.glsl"
#include "shaders/kernels/controllers/controller_store.glsl"
#include "shaders/kernels/solver/contact_cache.glsl"

layout(local_size_x = PAGE_SLOTS) in;

// Drops the body's cached contacts, and resets its wheels from `first_wheel` on.
void clear_contact_state(uint slot, uint first_wheel) {
  cache_expire(slot);
  if (controller_has(body_properties[slot].controller, CONTROLLER_HAS_WHEELS)) {
    uint entry = slot_entry(slot);
    wheeled_states[entry].contact_count = 0;
    KEEP_LOOP for (uint i = first_wheel; i < MAX_WHEELS; i++) {
      wheels[wheel_row_index(entry, i)] = Wheel(0, 0, 0, 0, 0);
    }
  }
}

void reset_body_state(uint slot, bool is_spawn) {
  controller_restart(controlled_body(slot, body_properties[slot].controller), is_spawn);
  wheel_loads[slot] = WheelLoad(vec3(0), vec3(0));
  tick_states[slot].flags = 0;
  body_loads[slot] = BodyLoad(0, 0, 0, 0);
  clear_contact_state(slot, 0);
}

void teleport(uint slot, BodyState body, bool sets_orientation) {
  if (!sets_orientation) {
    body.orientation = bodies[slot].orientation;
  }
  body.position = body_origin(body, -body_properties[slot].origin);
  bodies[slot] = body;
  body_properties[slot].teleports++;
}

void add_impulse(uint slot, Force impulse, Position point) {
  BodyState body = bodies[slot];
  vec3 arm = position_difference(point, body.position);
  if ((impulse.flags & FORCE_IS_LOCAL) != 0) {
    impulse.linear = quat_rotate(body.orientation, impulse.linear);
    impulse.angular = quat_rotate(body.orientation, impulse.angular);
    arm = quat_rotate(body.orientation, impulse.point + body_properties[slot].origin);
  }
  arm = (impulse.flags & FORCE_HAS_POINT) != 0 ? arm : vec3(0);
  body_apply_impulse(slot, impulse.linear, impulse.angular + cross(arm, impulse.linear));
}

void set_body_flag(uint slot, uint flag, bool is_set) {
  body_properties[slot].flags = body_properties[slot].flags & ~flag | (is_set ? flag : 0);
}

// The model's origin stays where it is, though the centre of mass may not.
void retune(uint slot, uint controller_ref, BodyProperties properties) {
  BodyProperties old = body_properties[slot];
  BodyState body = bodies[slot];
  vec3 shift = quat_rotate(body.orientation, old.origin - properties.origin);
  bodies[slot].position = position_move(body.position, shift);
  bodies[slot].velocity = limit_velocity(body.velocity + cross(body.angular_velocity, shift));
  properties.body_type = old.body_type;
  properties.filter_bits = old.filter_bits;
  properties.teleports = old.teleports;
  properties.flags = old.flags;
  properties.contact_threshold = old.contact_threshold;
  body_properties[slot] = properties;
  body_headers[slot].controller_ref = controller_ref;
  clear_contact_state(slot, models[ref_model(controller_ref)].wheel_count);
}

#define COMMAND command_queue.commands[at]

void apply_command(uint at) {
  uint slot = COMMAND.slot;
  uint kind = COMMAND.kind;
  if (kind == COMMAND_REPLACE) {
    body_headers[slot] = COMMAND.header;
    bodies[slot] = COMMAND.body;
    body_properties[slot] = COMMAND.properties;
    tick_states[slot].world = COMMAND.world;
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
    set_body_flag(slot, BODY_FLAG_FORCED,
                  COMMAND.force.linear != vec3(0) || COMMAND.force.angular != vec3(0));
  } else if (kind == COMMAND_FILTER) {
    body_properties[slot].filter_bits = COMMAND.properties.filter_bits;
  } else if (kind == COMMAND_THRESHOLD) {
    body_properties[slot].contact_threshold = COMMAND.properties.contact_threshold;
  } else if (kind == COMMAND_FREEZE) {
    bool freezes = (COMMAND.properties.flags & BODY_FLAG_FROZEN) != 0;
    body_properties[slot].body_type = freezes ? BODY_STATIC : slot_thawed_type(slot);
    set_body_flag(slot, BODY_FLAG_FROZEN, freezes);
    if (freezes) {
      cache_expire(slot);
    }
  } else if (kind == COMMAND_LOCK) {
    body_properties[slot].flags =
        body_properties[slot].flags & ~BODY_FLAG_LOCKS | COMMAND.properties.flags;
  } else {
    retune(slot, COMMAND.header.controller_ref, COMMAND.properties);
  }
  if (kind <= COMMAND_MOVE_AND_TURN) {
    reset_body_state(slot, kind == COMMAND_REPLACE);
  }
  if ((body_properties[slot].flags & BODY_FLAG_FROZEN) != 0) {
    bodies[slot].velocity = bodies[slot].angular_velocity = vec3(0);
  }
  bodies[slot].velocity *= free_axes(body_properties[slot].flags, BODY_LINEAR_LOCKS_SHIFT);
  bodies[slot].angular_velocity *= free_axes(body_properties[slot].flags, BODY_ANGULAR_LOCKS_SHIFT);
  body_wake(slot);
}

void main() {
  uint at = gl_GlobalInvocationID.x;
  uint applied = 0;
  KEEP_LOOP for (bool more = at < parameters.count && COMMAND.chain_position == 0; more;
                 more = at != 0) {
    explosions_apply(COMMAND.slot, applied, COMMAND.explosions_before);
    tick_states[COMMAND.slot].explosions_applied = applied = COMMAND.explosions_before;
    apply_command(at);
    at = COMMAND.next;
  }
}
