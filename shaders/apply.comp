#version 460
// Reads commands. Writes the slots that they name. An invocation applies one command; the host
// sends at most one for each slot.
#include "shaders/store.glsl"

#include "shaders/position.h"

layout(local_size_x = PAGE_SLOTS) in;

void main() {
  if (gl_GlobalInvocationID.x >= parameters.count) {
    return;
  }
  Command command = commands[gl_GlobalInvocationID.x];
  if (command.kind != COMMAND_REPLACE) {
    command.tag = tags[command.slot];
    command.solid = solids[command.slot];
    command.solid.teleports++;
    if (command.kind == COMMAND_MOVE) {
      command.body.orientation = bodies[command.slot].orientation;
    }
    command.body.position = body_origin(command.body, -command.solid.origin);
  }
  float turbo_used = command.kind != COMMAND_REPLACE ? vehicles[command.slot].turbo_used : 0;
  tags[command.slot] = command.tag;
  bodies[command.slot] = command.body;
  vehicles[command.slot] = Vehicle(vec3(0), vec3(0), 0, turbo_used, 0, 0, 0, 0, 0);
  senses[command.slot].hover = Hover(vec3(0), DETAIL_UNSET, 0);
  solids[command.slot] = command.solid;
  standings[command.slot].rest = Rest(vec3(0), Quat(vec3(0), 0), 0, 0, 0);
  standings[command.slot].memory_count = 0;
  standings[command.slot].flags = 0;
  KEEP_LOOP for (uint i = 0; i < MAX_WHEELS; i++) {
    wheels[row_of(command.slot, i)] = Wheel(0, 0, 0, 0, 0);
  }
}
