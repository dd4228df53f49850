#include "server/dispatch/routes.h"

#include "server/requests/batch.h"
#include <assert.h>

static Progress run_handler(ServerState *server, Call *call) {
  return request_route(call->request)->handler(server, call);
}

static Progress handle_batch(ServerState *server, Call *call) {
  return batch_serve(server, call, run_handler);
}

static const Route routes[] = {
    [PB(REQUEST__KIND_HELLO)] = {handle_hello, ACCESS_SPECTATOR, LOG_MODE_OUTCOME},
    [PB(REQUEST__KIND_SET_CONTROLS)] = {handle_set_controls, ACCESS_PLAYER, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_GET_STATUS)] = {handle_get_status, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_CREATE_WORLD)] = {handle_create_world, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_FIND_WORLD)] = {handle_find_world, ACCESS_SPECTATOR, LOG_MODE_NONE},
    [PB(REQUEST__KIND_LIST_WORLDS)] = {handle_list_worlds, ACCESS_SPECTATOR, LOG_MODE_NONE},
    [PB(REQUEST__KIND_DESTROY_WORLD)] = {handle_destroy_world, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_SET_PAUSED)] = {handle_set_paused, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_STEP)] = {handle_step, ACCESS_LOGIC, LOG_MODE_OUTCOME},
    [PB(REQUEST__KIND_HASH_WORLD)] = {handle_hash_world, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_UPLOAD)] = {handle_upload, ACCESS_PLAYER, LOG_MODE_NONE},
    [PB(REQUEST__KIND_CREATE_TERRAIN)] = {handle_create_terrain, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_RELEASE_TERRAIN)] = {handle_release_terrain, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_DEFINE_VEHICLE)] = {handle_define_vehicle, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_SPAWN_VEHICLE)] = {handle_spawn_vehicle, ACCESS_PLAYER, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_REMOVE_BODY)] = {handle_remove_body, ACCESS_PLAYER, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_GET_STATES)] = {handle_get_states, ACCESS_PLAYER, LOG_MODE_NONE},
    [PB(REQUEST__KIND_SUBSCRIBE)] = {handle_subscribe, ACCESS_SPECTATOR, LOG_MODE_NONE},
    [PB(REQUEST__KIND_UNSUBSCRIBE)] = {handle_unsubscribe, ACCESS_SPECTATOR, LOG_MODE_NONE},
    [PB(REQUEST__KIND_VOXELIZE)] = {handle_voxelize, ACCESS_PLAYER, LOG_MODE_OUTCOME},
    [PB(REQUEST__KIND_CANCEL_JOB)] = {handle_cancel_job, ACCESS_PLAYER, LOG_MODE_NONE},
    [PB(REQUEST__KIND_RELEASE_SHAPE)] = {handle_release_shape, ACCESS_PLAYER, LOG_MODE_NONE},
    [PB(REQUEST__KIND_DESCRIBE_SHAPE)] = {handle_describe_shape, ACCESS_PLAYER, LOG_MODE_NONE},
    [PB(REQUEST__KIND_SPAWN_PROP)] = {handle_spawn_prop, ACCESS_PLAYER, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_ADD_FIELD)] = {handle_add_field, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_MOVE_FIELD)] = {handle_move_field, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_REMOVE_FIELD)] = {handle_remove_field, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_QUERY_FIELDS)] = {handle_query_fields, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_SET_VIEWERS)] = {handle_set_viewers, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_INPUT)] = {handle_input, ACCESS_SPECTATOR, LOG_MODE_NONE},
    [PB(REQUEST__KIND_DRIVE)] = {handle_drive, ACCESS_PLAYER, LOG_MODE_NONE},
    [PB(REQUEST__KIND_LEAVE)] = {handle_leave, ACCESS_SPECTATOR, LOG_MODE_OUTCOME},
    [PB(REQUEST__KIND_LIST_PLAYERS)] = {handle_list_players, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_SET_OWNER)] = {handle_set_owner, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_TELEPORT)] = {handle_teleport, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_GET_LOOKS)] = {handle_get_looks, ACCESS_SPECTATOR, LOG_MODE_NONE},
    [PB(REQUEST__KIND_GET_SCENE)] = {handle_get_scene, ACCESS_SPECTATOR, LOG_MODE_NONE},
    [PB(REQUEST__KIND_FETCH_ASSET)] = {handle_fetch_asset, ACCESS_SPECTATOR, LOG_MODE_NONE},
    [PB(REQUEST__KIND_FETCH_TILES)] = {handle_fetch_tiles, ACCESS_SPECTATOR, LOG_MODE_NONE},
    [PB(REQUEST__KIND_RESET_WORLD)] = {handle_reset_world, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_CREATE_LEVEL)] = {handle_create_level, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_EDIT_TERRAIN)] = {handle_edit_terrain, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_SET_VELOCITY)] = {handle_set_velocity, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_ADD_IMPULSE)] = {handle_add_impulse, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_SET_FORCE)] = {handle_set_force, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_EXPLODE)] = {handle_explode, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_CONFIGURE_BODY)] = {handle_configure_body, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_RETUNE)] = {handle_retune, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_SPAWN_MANY)] = {handle_spawn_many, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_SET_MANY_CONTROLS)] = {handle_set_many_controls, ACCESS_LOGIC,
                                             LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_BATCH)] = {handle_batch, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_ADD_JOINT)] = {handle_add_joint, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_SET_MOTOR)] = {handle_set_motor, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_REMOVE_JOINT)] = {handle_remove_joint, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_GET_JOINTS)] = {handle_get_joints, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_ADD_TRIGGER)] = {handle_add_trigger, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_REMOVE_TRIGGER)] = {handle_remove_trigger, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_FOLLOW_EVENTS)] = {handle_follow_events, ACCESS_LOGIC, LOG_MODE_OUTCOME},
    [PB(REQUEST__KIND_UNFOLLOW_EVENTS)] = {handle_unfollow_events, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_RELAY)] = {handle_relay, ACCESS_PLAYER, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_KICK)] = {handle_kick, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_CAST)] = {handle_cast, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_FIND_GROUND)] = {handle_find_ground, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_OVERLAP)] = {handle_overlap, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_TAKE_CHECKPOINT)] = {handle_take_checkpoint, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_SET_RECORDING)] = {handle_set_recording, ACCESS_LOGIC, LOG_MODE_OUTCOME},
    [PB(REQUEST__KIND_CONFIGURE_PLAYER)] = {handle_configure_player, ACCESS_LOGIC,
                                            LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_HIDE_BODIES)] = {handle_hide_bodies, ACCESS_LOGIC, LOG_MODE_REQUEST},
};

const Route *request_route(const Pb(Request) * request) {
  size_t kind = request->kind_case;
  assert(kind < COUNT_OF(routes) && routes[kind].log_mode != 0);
  return &routes[kind];
}
