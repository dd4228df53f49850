#include "server/worldfile/world_file.h"

#include <libgen.h>
#include <stdlib.h>

#include "common/defs/vehicle_model.h"
#include "platform/file.h"
#include "platform/log.h"
#include "server/changes/recorder.h"
#include "server/dispatch/dispatch.h"
#include "server/protocol/checks.h"
#include "server/protocol/field_functions.h"
#include "server/protocol/validate.h"
#include "server/replay/recovery.h"
#include "server/worldfile/mesh_entry.h"
#include "server/worldfile/terrain_entry.h"
#include "server/worldfile/yaml_message.h"

static const size_t max_file_bytes = 64U << 20U;

typedef struct WorldFileLoader {
  ServerState *server;
  Session session;
  const char *folder;
  Pb(MeshEntry) * *mesh_entries;
  CookedMesh **meshes; // one reference for each entry loaded so far
  size_t mesh_count;
  uint32_t last_restored; // worlds with ids up to this came from --state-dir
} WorldFileLoader;

#define REQUEST(request, KIND, member, content)                                                    \
  Pb(Request)(request) = PB(REQUEST__INIT);                                                        \
  (request).kind_case = PB(REQUEST__KIND_##KIND);                                                  \
  (request).member = (content)

// If `reply` is not NULL, it is set on success, and the caller frees it.
static bool serve_request(WorldFileLoader *loader, Pb(Request) * request,
                          Pb(ServerMessage) * *reply, Status *status) {
  Call *call = call_create(&loader->session);
  call->request = request;
  Progress progress = PROGRESS_AGAIN;
  while (progress == PROGRESS_AGAIN) {
    progress = server_serve_call(loader->server, call);
  }
  if (progress == PROGRESS_FAILED) {
    *status = call->status;
  } else if (reply != NULL) {
    *reply = jounce__v1__server_message__unpack(NULL, call->thread_message.packed.size,
                                                call->thread_message.packed.data);
  }
  call_destroy(call);
  return progress == PROGRESS_DONE;
}

static bool create_terrain(WorldFileLoader *loader, const Pb(TerrainEntry) * entry, char *id,
                           Status *status) {
  TerrainRequest loaded;
  REQUEST(request, CREATE_TERRAIN, create_terrain, &loaded.request);
  Pb(ServerMessage) *reply = NULL;
  bool ok = terrain_entry_load(entry, loader->folder, &loaded, status) &&
            serve_request(loader, &request, &reply, status);
  terrain_entry_free(&loaded);
  if (!ok) {
    return status_nest(status, "terrain");
  }
  snprintf(id, ASSET_ID_DIGITS + 1, "%s", reply->terrain->id);
  jounce__v1__server_message__free_unpacked(reply, NULL);
  return true;
}

static bool create_world(WorldFileLoader *loader, const Pb(WorldEntry) * entry, uint32_t *id,
                         Status *status) {
  char terrain[ASSET_ID_DIGITS + 1] = "";
  Pb(CreateWorld) create = PB(CREATE_WORLD__INIT);
  create.name = entry->name;
  create.terrain = terrain;
  create.terrain_origin = entry->terrain_origin;
  create.gravity = entry->gravity;
  create.paused = entry->paused;
  create.bounds = entry->bounds;
  create.start_tick = entry->start_tick;
  create.never_sleep = entry->never_sleep;
  create.detail_distance = entry->detail_distance;
  create.contact_threshold = entry->contact_threshold;
  create.quota = entry->quota;
  create.record = entry->record;
  REQUEST(request, CREATE_WORLD, create_world, &create);
  Pb(ServerMessage) *reply = NULL;
  bool ok = (entry->terrain == NULL || create_terrain(loader, entry->terrain, terrain, status)) &&
            serve_request(loader, &request, &reply, status);
  server_end_session(loader->server, &loader->session); // the world holds its terrain now
  if (ok) {
    *id = reply->world->id;
    jounce__v1__server_message__free_unpacked(reply, NULL);
  }
  return ok;
}

// Serves a request in the world that it is listed under. `field` is the request's `world` field.
static bool serve_in_world(WorldFileLoader *loader, Pb(Request) * request, uint32_t *field,
                           uint32_t world, Status *status) {
  if (*field != 0) {
    return status_fail(status, STATUS_INVALID, "world",
                       "leave it out: an entry belongs to the world that it is listed under");
  }
  *field = world;
  return serve_request(loader, request, NULL, status);
}

static CookedMesh *find_mesh(const WorldFileLoader *loader, const char *name) {
  for (size_t i = 0; i < loader->mesh_count; i++) {
    if (strcmp(loader->mesh_entries[i]->name, name) == 0) {
      return loader->meshes[i];
    }
  }
  return NULL;
}

// Replaces a mesh's name by its id.
static bool resolve_mesh(const WorldFileLoader *loader, char **name, const char *field,
                         Status *status) {
  CookedMesh *shape = find_mesh(loader, *name);
  if (shape == NULL) {
    return status_fail(status, STATUS_NOT_FOUND, field, "the file's `meshes` has none named \"%s\"",
                       *name);
  }
  *name = shape->asset->id;
  return true;
}

static bool resolve_shape(const WorldFileLoader *loader, Pb(Shape) * shape, Status *status) {
  return shape == NULL || shape->kind_case != PB(SHAPE__KIND_MESH) ||
         resolve_mesh(loader, &shape->mesh, "shape.mesh", status);
}

static bool resolve_hull(const WorldFileLoader *loader, const Pb(DefineVehicle) * model,
                         Status *status) {
  ModelDefinition definition = model_definition_in(&model->base, model->kind_case);
  Pb(Hull) *hull = definition.message != NULL ? *model_message_hull(definition.message) : NULL;
  return hull == NULL ||
         ((hull->mesh == NULL || resolve_mesh(loader, &hull->mesh, "mesh", status)) &&
          resolve_shape(loader, hull->shape, status)) ||
         status_nest(status, "%s.hull", controller_name(definition.controller));
}

static bool load_mesh(WorldFileLoader *loader, const Pb(MeshEntry) * entry, Status *status) {
  if (!check_name(entry->name, "name", status)) {
    return false;
  }
  if (find_mesh(loader, entry->name) != NULL) {
    return status_fail(status, STATUS_EXISTS, "name", "a mesh named \"%s\" exists", entry->name);
  }
  for (size_t i = 0; i < entry->n_children; i++) {
    if (!resolve_shape(loader, entry->children[i]->shape, status)) {
      return status_nest(status, "children[%zu]", i);
    }
  }
  CookedMesh *shape = mesh_entry_load(&loader->server->cooker, entry, loader->folder, status);
  if (shape != NULL) {
    loader->meshes[loader->mesh_count++] = shape;
  }
  return shape != NULL;
}

// A file's entry is the request's `field` member, so that step is cut from an error's path.
static bool load_fields(WorldFileLoader *loader, const Pb(WorldEntry) * entry, uint32_t world,
                        Status *status) {
  for (size_t i = 0; i < entry->n_fields; i++) {
    Pb(AddField) add = PB(ADD_FIELD__INIT);
    add.world = world;
    add.field = entry->fields[i];
    REQUEST(request, ADD_FIELD, add_field, &add);
    if (!serve_request(loader, &request, NULL, status)) {
      const char *rest = status->field + strcspn(status->field, ".");
      memmove(status->field, rest + (*rest != '\0'), strlen(rest + (*rest != '\0')) + 1);
      return status_nest(status, "fields[%zu]", i);
    }
  }
  Pb(SetViewers) viewers = PB(SET_VIEWERS__INIT);
  viewers.world = world;
  viewers.n_points = entry->n_viewers;
  viewers.points = entry->viewers;
  REQUEST(request, SET_VIEWERS, set_viewers, &viewers);
  return serve_request(loader, &request, NULL, status) ||
         status_fail(status, status->code, "viewers", "%s", status->message);
}

// A new world's bodies have their indices in the order of their spawns.
static bool resolve_body(const World *world, uint64_t *number, const char *field, Status *status) {
  if (*number < 1 || *number > world->body_count) {
    return status_fail(status, STATUS_NOT_FOUND, field,
                       "the world's vehicles, props and ragdolls' parts count from 1 to %u",
                       world->body_count);
  }
  *number = world_body_id(world, (uint32_t)*number - 1);
  return true;
}

static bool load_ragdolls(WorldFileLoader *loader, const Pb(WorldEntry) * entry, uint32_t world,
                          Status *status) {
  for (size_t i = 0; i < entry->n_ragdolls; i++) {
    Pb(SpawnRagdoll) *ragdoll = entry->ragdolls[i];
    REQUEST(request, SPAWN_RAGDOLL, spawn_ragdoll, ragdoll);
    bool is_described = ragdoll->kind_case == PB(SPAWN_RAGDOLL__KIND_SKELETON);
    for (size_t j = 0; is_described && j < ragdoll->skeleton->n_parts; j++) {
      const Pb(SpawnProp) *prop = ragdoll->skeleton->parts[j]->prop;
      if (prop != NULL && !resolve_shape(loader, prop->shape, status)) {
        return status_nest(status, "ragdolls[%zu].skeleton.parts[%zu].prop", i, j);
      }
    }
    if (!serve_in_world(loader, &request, &ragdoll->world, world, status)) {
      return status_nest(status, "ragdolls[%zu]", i);
    }
  }
  return true;
}

static bool load_joints(WorldFileLoader *loader, const Pb(WorldEntry) * entry, const World *world,
                        Status *status) {
  for (size_t i = 0; i < entry->n_joints; i++) {
    Pb(AddJoint) *joint = entry->joints[i];
    REQUEST(request, ADD_JOINT, add_joint, joint);
    if (!resolve_body(world, &joint->body, "body", status) ||
        (joint->other != 0 && !resolve_body(world, &joint->other, "other", status)) ||
        !serve_in_world(loader, &request, &joint->world, world->id, status)) {
      return status_nest(status, "joints[%zu]", i);
    }
  }
  return true;
}

static bool load_players(WorldFileLoader *loader, const Pb(WorldEntry) * entry, const World *world,
                         Status *status) {
  for (size_t i = 0; i < entry->n_players; i++) {
    REQUEST(request, CONFIGURE_PLAYER, configure_player, entry->players[i]);
    Pb(PlayerView) *view = entry->players[i]->view;
    if ((view != NULL && view->center_case == PB(PLAYER_VIEW__CENTER_FOLLOW) &&
         !resolve_body(world, &view->follow, "view.follow", status)) ||
        !serve_in_world(loader, &request, &entry->players[i]->world, world->id, status)) {
      return status_nest(status, "players[%zu]", i);
    }
  }
  for (size_t i = 0; i < entry->n_fog; i++) {
    REQUEST(request, HIDE_BODIES, hide_bodies, entry->fog[i]);
    bool ok = true;
    for (size_t j = 0; ok && j < entry->fog[i]->n_bodies; j++) {
      ok = resolve_body(world, &entry->fog[i]->bodies[j], "bodies", status);
    }
    if (!ok || !serve_in_world(loader, &request, &entry->fog[i]->world, world->id, status)) {
      return status_nest(status, "fog[%zu]", i);
    }
  }
  return true;
}

static bool load_world(WorldFileLoader *loader, const Pb(WorldEntry) * entry, Status *status) {
  uint32_t world = 0;
  if (!create_world(loader, entry, &world, status) || !load_fields(loader, entry, world, status)) {
    return false;
  }
  for (size_t i = 0; i < entry->n_vehicle_models; i++) {
    REQUEST(request, DEFINE_VEHICLE, define_vehicle, entry->vehicle_models[i]);
    if (!resolve_hull(loader, entry->vehicle_models[i], status) ||
        !serve_in_world(loader, &request, &request.define_vehicle->world, world, status)) {
      return status_nest(status, "vehicle_models[%zu]", i);
    }
  }
  for (size_t i = 0; i < entry->n_vehicles; i++) {
    REQUEST(request, SPAWN_VEHICLE, spawn_vehicle, entry->vehicles[i]);
    if (!serve_in_world(loader, &request, &request.spawn_vehicle->world, world, status)) {
      return status_nest(status, "vehicles[%zu]", i);
    }
  }
  for (size_t i = 0; i < entry->n_props; i++) {
    REQUEST(request, SPAWN_PROP, spawn_prop, entry->props[i]);
    if (!resolve_shape(loader, entry->props[i]->shape, status) ||
        !serve_in_world(loader, &request, &request.spawn_prop->world, world, status)) {
      return status_nest(status, "props[%zu]", i);
    }
  }
  for (size_t i = 0; i < entry->n_triggers; i++) {
    REQUEST(request, ADD_TRIGGER, add_trigger, entry->triggers[i]);
    if (!resolve_shape(loader, entry->triggers[i]->shape, status) ||
        !serve_in_world(loader, &request, &request.add_trigger->world, world, status)) {
      return status_nest(status, "triggers[%zu]", i);
    }
  }
  const World *loaded = world_by_id(loader->server->sim, world, status);
  return load_ragdolls(loader, entry, world, status) &&
         load_joints(loader, entry, loaded, status) && load_players(loader, entry, loaded, status);
}

static bool is_restored(const WorldFileLoader *loader, const Pb(WorldEntry) * entry) {
  Status absent;
  const World *world = world_by_name(loader->server->sim, entry->name, &absent);
  if (world == NULL || world->id > loader->last_restored) {
    return false;
  }
  log_info(
      "world \"%s\" comes from --state-dir, so of its entry in the world file only `record` is "
      "used",
      world->name);
  return true;
}

static bool record_restored(WorldFileLoader *loader, const Pb(WorldEntry) * entry, Status *status) {
  if (!recorder_check(loader->server, entry->record, status)) {
    return false;
  }
  if (entry->record) {
    recorder_request(loader->server, world_by_name(loader->server->sim, entry->name, status));
  }
  return true;
}

static bool load_functions(WorldFileLoader *loader, const Pb(WorldFile) * file, Status *status) {
  return (file->n_worlds > 0 ||
          status_fail(status, STATUS_INVALID, "worlds", "the file lists no world")) &&
         field_functions_load(&loader->server->functions, loader->server->sim->gpu, file, status);
}

static bool load_worlds(WorldFileLoader *loader, const Pb(WorldFile) * file, Status *status) {
  loader->last_restored = loader->server->sim->last_world_id;
  loader->mesh_entries = file->meshes;
  loader->meshes = memory_zeroed(file->n_meshes, sizeof(CookedMesh *));
  for (size_t i = 0; i < file->n_meshes; i++) {
    if (!load_mesh(loader, file->meshes[i], status)) {
      return status_nest(status, "meshes[%zu]", i);
    }
  }
  for (size_t i = 0; i < file->n_worlds; i++) {
    const Pb(WorldEntry) *entry = file->worlds[i];
    if (!(is_restored(loader, entry) ? record_restored : load_world)(loader, entry, status)) {
      return status_nest(status, "worlds[%zu]", i);
    }
  }
  return true;
}

bool world_file_load(ServerState *server, const char *path, Status *status) {
  WorldFileLoader loader = {.server = server};
  if (path == NULL) {
    return recovery_restore_server(server, status) &&
           (server->sim->last_world_id > 0 ||
            load_world(&loader, &(Pb(WorldEntry))PB(WORLD_ENTRY__INIT), status));
  }
  Bytes text = {0};
  if (!file_read(path, max_file_bytes, &text, status)) {
    return false;
  }
  Bytes folder = {0};
  bytes_append(&folder, path, strlen(path) + 1);
  loader.folder = dirname((char *)folder.data);

  YamlFile yaml;
  const ProtobufCMessage *file =
      yaml_file_read(&yaml, &text, &jounce__v1__world_file__descriptor, status);
  bool ok = file != NULL && validate_message(file, status) &&
            load_functions(&loader, (const Pb(WorldFile) *)file, status);
  // The restore comes after the field functions, which must be compiled before any body exists.
  bool fails_to_restore = ok && !recovery_restore_server(server, status);
  ok = ok && !fails_to_restore && load_worlds(&loader, (const Pb(WorldFile) *)file, status);
  if (!ok && !fails_to_restore) {
    status_fail(status, status->code, "", "%s:%zu: %s%s%s", path,
                yaml_file_line(&yaml, status->field), status->field, status->field[0] ? ": " : "",
                status->message);
  }
  for (size_t i = 0; i < loader.mesh_count; i++) {
    shape_cooker_release(loader.meshes[i]);
  }
  free(loader.meshes);
  yaml_file_deinit(&yaml);
  bytes_free(&folder);
  bytes_free(&text);
  return ok;
}
