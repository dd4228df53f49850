// Every type of command.
#ifndef JOUNCE_SERVER_REQUESTS_COMMANDS_COMMANDS_H
#define JOUNCE_SERVER_REQUESTS_COMMANDS_COMMANDS_H

#include "server/requests/commands/command_type.h"

// Limits for one request, chosen so that it takes at most a few milliseconds.
#define MAX_SPAWN_ROWS 2048
#define MAX_CONTROL_ROWS 16384

// body.c
extern const CommandType remove_body_command, teleport_command, set_velocity_command,
    add_impulse_command, set_force_command, explode_command, configure_body_command, retune_command;

// spawn.c
extern const CommandType spawn_prop_command, spawn_vehicle_command, spawn_many_command;

// controls.c
extern const CommandType set_controls_command, set_many_controls_command;

// joint.c
extern const CommandType add_joint_command, set_motor_command, remove_joint_command;

// ragdoll.c
extern const CommandType spawn_ragdoll_command, drive_ragdoll_command;

// trigger.c
extern const CommandType add_trigger_command, remove_trigger_command;

// field.c
extern const CommandType move_field_command;

// terrain_edit.c
extern const CommandType edit_terrain_command;

// player.c
extern const CommandType set_owner_command, configure_player_command, hide_bodies_command;

#endif
