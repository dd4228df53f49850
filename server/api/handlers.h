// One function for each kind of request. Each validates all of its request before it changes
// anything, and either packs a reply or leaves a refusal in call->status.
#ifndef JOUNCE_API_HANDLERS_H
#define JOUNCE_API_HANDLERS_H

#include "api/host.h"

typedef Progress Handler(Host *host, Call *call);

// server_requests.c
Handler handle_hello, handle_get_status;

// checkpoint_requests.c
Handler handle_take_checkpoint, handle_set_recording;

// seat_requests.c
Handler handle_leave, handle_list_players, handle_set_owner, handle_kick;
// Gives the session of a hello its seat and its grant.
bool session_admit(Host *host, Call *call);
// The caller frees the result.
uint64_t *seat_list_bodies(Seat *seat, const World *world, size_t *count);

// player_requests.c
Handler handle_configure_player, handle_hide_bodies;
// What the player's settings would be. It does not look for the body that the view follows.
bool read_player_settings(const Roster *roster, const Pb(ConfigurePlayer) * request,
                          PlayerSettings *settings, Status *status);

// world_requests.c
Handler handle_create_world, handle_find_world, handle_list_worlds, handle_destroy_world,
    handle_reset_world, handle_set_paused, handle_step, handle_hash_world;
// With the built-in models, and no recording.
World *world_make(Host *host, const Pb(CreateWorld) * request, Status *status);
// A world of NULL stands for a refusal that is already in the call.
Progress reply_world(const Host *host, Call *call, World *world);
// A WorldInfo with the messages that it points to.
typedef struct WorldReport {
  Pb(WorldInfo) info;
  Pb(Vec3) gravity, low, high, terrain_origin, spawn_point;
  Pb(Bounds) bounds;
  Pb(Quota) quota;
  Pb(WorldCost) cost;
  Pb(TerrainInfo) terrain;
} WorldReport;
// Without its fields.
Pb(WorldInfo) *
    write_world(const Host *host, const Session *session, World *world, WorldReport *report);

// stream_requests.c
Handler handle_subscribe, handle_unsubscribe;
void session_unwatch_all(Host *host, Session *session);

// upload_requests.c
Handler handle_upload;
// Data that came in the request is copied to `spare`. An absent blob is empty.
Bytes *call_read_blob(Call *call, const Pb(Blob) * blob, const char *field, Bytes *spare);
uint64_t session_uploaded_bytes(const Session *session);
void session_drop_uploads(Host *host, Session *session);

// shape_requests.c
Handler handle_voxelize, handle_create_level, handle_cancel_job, handle_release_shape,
    handle_describe_shape;
void session_drop_shapes(Host *host, Session *session);

// terrain_requests.c
Handler handle_create_terrain, handle_release_terrain;
void session_drop_terrains(Host *host, Session *session);
Pb(TerrainInfo) write_terrain(Terrain *terrain);
// Refuses an id that no terrain could have before looking for it.
Terrain *read_terrain(const Sim *sim, const char *id, Status *status);

// body_requests.c
Handler handle_get_states;

// vehicle_requests.c
Handler handle_define_vehicle, handle_spawn_vehicle;

// driving_requests.c
Handler handle_set_controls, handle_input, handle_drive;
void session_stop_driving(Host *host, Session *session);

// scene_requests.c
Handler handle_get_looks, handle_get_scene, handle_fetch_asset, handle_fetch_tiles;

// field_requests.c
Handler handle_add_field, handle_move_field, handle_remove_field, handle_query_fields,
    handle_set_viewers;

// prop_requests.c
Handler handle_spawn_prop;

// command_requests.c
Handler handle_remove_body, handle_teleport, handle_set_velocity, handle_add_impulse,
    handle_set_force, handle_explode, handle_configure_body, handle_retune;

// bulk_requests.c
Handler handle_spawn_many, handle_set_many_controls;

// batch_requests.c
Handler handle_batch;

// joint_requests.c
Handler handle_add_joint, handle_set_motor, handle_remove_joint, handle_get_joints;

// trigger_requests.c
Handler handle_add_trigger, handle_remove_trigger;
Progress reply_added(Call *call, const World *world, uint32_t id);

// query_requests.c
Handler handle_cast, handle_find_ground, handle_overlap;

// edit_requests.c
Handler handle_edit_terrain;

// event_requests.c
Handler handle_follow_events, handle_unfollow_events;

// relay_requests.c
Handler handle_relay;

#endif
