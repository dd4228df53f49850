// Requests that make and release terrain.
#include "common/defs/wheeled_model.h"
#include "server/requests/handlers.h"

Pb(TerrainInfo) write_terrain(Terrain *terrain) {
  Pb(TerrainInfo) info = PB(TERRAIN_INFO__INIT);
  info.id = terrain->asset->id;
  info.columns = terrain->map.columns;
  info.rows = terrain->map.rows;
  info.cell_size = terrain->map.cell_size;
  info.min_height = terrain->min_height;
  info.max_height = terrain->max_height;
  return info;
}

Terrain *read_terrain(const Sim *sim, const char *id, Status *status) {
  if (strlen(id) > ASSET_ID_DIGITS) {
    status_fail(status, STATUS_INVALID, "terrain", "an id has %d digits, not %zu bytes",
                ASSET_ID_DIGITS, strlen(id));
    return NULL;
  }
  return terrain_by_id(sim, id, status);
}

static Bytes *read_blob(Call *call, const Pb(Blob) * blob, const char *field, size_t size,
                        Bytes *spare) {
  Bytes *bytes = call_read_blob(call, blob, field, spare);
  if (bytes != NULL && bytes->size != size) {
    status_fail(&call->status, STATUS_INVALID, field,
                "it has %zu bytes, and the columns and rows need %zu", bytes->size, size);
    return NULL;
  }
  return bytes;
}

static bool read_frictions(const Pb(CreateTerrain) * request, Heightmap *map, Status *status) {
  if (!status_check_float(status, "friction", request->friction, 0, MAX_FRICTION)) {
    return false;
  }
  if (request->n_materials > 0 && request->material_map == NULL) {
    return status_fail(status, STATUS_INVALID, "materials", "they need a material_map");
  }
  bool given[MATERIAL_COUNT] = {false};
  for (size_t value = 0; value < MATERIAL_COUNT; value++) {
    map->frictions[value] = request->friction;
  }
  for (size_t i = 0; i < request->n_materials; i++) {
    const Pb(Material) *material = request->materials[i];
    if (!status_check_range(status, "value", material->value, 0, MATERIAL_COUNT - 1) ||
        !status_check_float(status, "friction", material->friction, 0, MAX_FRICTION) ||
        (given[material->value] &&
         !status_fail(status, STATUS_INVALID, "value", "%u is listed twice", material->value))) {
      return status_nest(status, "materials[%zu]", i);
    }
    given[material->value] = true;
    map->frictions[material->value] = material->friction;
  }
  return true;
}

// Returns the entry of the session's list that holds `terrain`. NULL finds a free entry.
static Terrain **find_session_terrain(Session *session, const Terrain *terrain) {
  for (size_t i = 0; i < SESSION_MAX_TERRAINS; i++) {
    if (session->terrains[i] == terrain) {
      return &session->terrains[i];
    }
  }
  return NULL;
}

typedef struct TerrainCreation {
  TerrainBuild build;
  Bytes inline_heights; // empty if the request names an upload, as is the next
  Bytes inline_materials;
} TerrainCreation;

static void release_creation(Sim *sim, void *state) {
  TerrainCreation *creation = state;
  terrain_build_deinit(sim, &creation->build);
  bytes_free(&creation->inline_heights);
  bytes_free(&creation->inline_materials);
}

static bool start_terrain(Call *call, TerrainCreation *creation) {
  const Pb(CreateTerrain) *request = call->request->create_terrain;
  Status *status = &call->status;
  Heightmap map = {
      .columns = request->columns, .rows = request->rows, .cell_size = request->cell_size};
  if (!heightmap_check_size(map.columns, map.rows, status) ||
      !status_check_range(status, "cell_size", map.cell_size, HEIGHTMAP_MIN_CELL,
                          HEIGHTMAP_MAX_CELL) ||
      !read_frictions(request, &map, status)) {
    return false;
  }
  if (find_session_terrain(call->session, NULL) == NULL) {
    return status_fail(status, STATUS_FULL, "",
                       "a connection holds at most %d terrains; release those that worlds now use",
                       SESSION_MAX_TERRAINS);
  }
  size_t samples = (size_t)map.columns * map.rows;
  Bytes *heights = read_blob(call, request->heights, "heights", samples * sizeof(float),
                             &creation->inline_heights);
  Bytes *materials =
      heights == NULL ? NULL
                      : read_blob(call, request->material_map, "material_map",
                                  request->material_map ? samples : 0, &creation->inline_materials);
  if (materials == NULL) {
    return false;
  }
  terrain_build_init(&creation->build, &map, heights, materials);
  return true;
}

Progress handle_create_terrain(ServerState *server, Call *call) {
  TerrainCreation *creation = call_state(call, sizeof *creation, release_creation);
  if (call->turns == 0 && !start_terrain(call, creation)) {
    return PROGRESS_FAILED;
  }
  Session *session = call->session;
  uint64_t others = server->upload_bytes - session_uploaded_bytes(session);
  Progress progress = terrain_build_advance(server->sim, &creation->build, &call->status);
  server->upload_bytes = others + session_uploaded_bytes(session);
  if (progress != PROGRESS_DONE) {
    return progress;
  }
  Terrain *terrain = creation->build.terrain;
  if (find_session_terrain(session, terrain) == NULL) {
    *find_session_terrain(session, NULL) = terrain;
    terrain_retain(terrain);
  }
  Pb(TerrainInfo) info = write_terrain(terrain);
  SERVER_MESSAGE(message, TERRAIN, terrain, &info);
  return call_reply(call, &message);
}

Progress handle_release_terrain(ServerState *server, Call *call) {
  Terrain *terrain =
      read_terrain(server->sim, call->request->release_terrain->terrain, &call->status);
  if (terrain == NULL) {
    return PROGRESS_FAILED;
  }
  Terrain **entry = find_session_terrain(call->session, terrain);
  if (entry != NULL) {
    *entry = NULL;
    terrain_release(server->sim, terrain);
  }
  return call_reply_done(call);
}

void session_drop_terrains(ServerState *server, Session *session) {
  for (size_t i = 0; i < SESSION_MAX_TERRAINS; i++) {
    if (session->terrains[i] != NULL) {
      terrain_release(server->sim, session->terrains[i]);
      session->terrains[i] = NULL;
    }
  }
}
