// One handler for each kind of request that is not a command. A handler validates its whole request
// before it changes anything, and either packs a reply or leaves a refusal in call->status.
#ifndef JOUNCE_SERVER_REQUESTS_HANDLERS_H
#define JOUNCE_SERVER_REQUESTS_HANDLERS_H

#include "server/state/server_state.h"

typedef Progress Handler(ServerState *server, Call *call);

// server.c
Handler handle_hello, handle_get_status;

// checkpoint.c
Handler handle_take_checkpoint, handle_set_recording;

// seat.c
Handler handle_leave, handle_list_players, handle_kick;
// For a hello: gives the call's session its seat and its grant.
bool session_admit(ServerState *server, Call *call);
// Returns the ids of the live bodies that the seat owns. The caller frees the result.
uint64_t *seat_list_bodies(Seat *seat, const World *world, size_t *count);

// world.c
Handler handle_create_world, handle_find_world, handle_list_worlds, handle_destroy_world,
    handle_reset_world, handle_set_paused, handle_step, handle_hash_world;
// Creates a world with the built-in vehicle models. It does not start a recording.
World *world_create_from_request(ServerState *server, const Pb(CreateWorld) * request,
                                 Status *status);
// Replies with a WorldInfo. A NULL world means that call->status already has a refusal.
Progress reply_world(const ServerState *server, Call *call, World *world);
// A WorldInfo with the messages that it points to.
typedef struct WorldReport {
  Pb(WorldInfo) info;
  Pb(Vec3) gravity, low, high, terrain_origin, spawn_point;
  Pb(Bounds) bounds;
  Pb(Quota) quota;
  Pb(WorldCost) cost;
  Pb(TerrainInfo) terrain;
} WorldReport;
// Leaves out the list of the world's fields.
Pb(WorldInfo) * write_world(const ServerState *server, const Session *session, World *world,
                            WorldReport *report);

// stream.c
Handler handle_subscribe, handle_unsubscribe;
void session_unsubscribe_all(ServerState *server, Session *session);

// upload.c
Handler handle_upload;
// Returns the blob's bytes: an upload, or `spare` with a copy of the request's inline data. An
// absent blob is empty.
Bytes *call_read_blob(Call *call, const Pb(Blob) * blob, const char *field, Bytes *spare);
uint64_t session_uploaded_bytes(const Session *session);
void session_drop_uploads(ServerState *server, Session *session);

// shape.c
Handler handle_voxelize, handle_create_level, handle_create_convex_hull, handle_create_compound,
    handle_cancel_job, handle_release_shape, handle_describe_shape;
// Sends clients the progress and the outcomes of their shape jobs.
void server_poll_jobs(ServerState *server);
void session_drop_shapes(ServerState *server, Session *session);

// terrain.c
Handler handle_create_terrain, handle_release_terrain;
void session_drop_terrains(ServerState *server, Session *session);
Pb(TerrainInfo) write_terrain(Terrain *terrain);
// Finds a terrain by id. An id that is too long is refused as invalid, without a lookup.
Terrain *read_terrain(const Sim *sim, const char *id, Status *status);

// body.c
Handler handle_get_states;

// vehicle.c
Handler handle_define_vehicle;

// driving.c
Handler handle_input, handle_drive;

// scene.c
Handler handle_get_looks, handle_get_scene;

// fetch.c
Handler handle_fetch_asset, handle_fetch_tiles;

// field.c
Handler handle_add_field, handle_remove_field, handle_query_fields, handle_set_viewers;

// joint.c
Handler handle_get_joints;

// query.c
Handler handle_cast, handle_find_ground, handle_overlap;

// event.c
Handler handle_follow_events, handle_unfollow_events;

// relay.c
Handler handle_relay;

#endif
