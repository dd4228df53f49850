#include "server/replay/replay_assets.h"

#include "server/changes/used_assets.h"
#include "server/dispatch/dispatch.h"
#include "server/log/asset_uses.h"
#include "server/protocol/checks.h"

// The headers of a terrain's and a mesh's content, as docs/reference/protocol.md defines them.
typedef struct __attribute__((packed)) TerrainContentHeader {
  uint32_t columns;
  uint32_t rows;
  uint32_t has_map;
  double cell_size;
  float frictions[MATERIAL_COUNT];
} TerrainContentHeader;

typedef struct MeshContentHeader {
  uint32_t vertex_count;
  uint32_t triangle_count;
  uint32_t resolution;
  uint32_t particles;
  Point offset;
} MeshContentHeader;

static bool fail_for_size(const Bytes *content, Status *status) {
  return status_fail(status, STATUS_MALFORMED, "", "its %zu bytes are not what its counts need",
                     content->size);
}

static Pb(Blob) blob_of(uint8_t *data, size_t size) {
  Pb(Blob) blob = PB(BLOB__INIT);
  blob.source_case = PB(BLOB__SOURCE_DATA);
  blob.data = (ProtobufCBinaryData){size, data};
  return blob;
}

static bool create_terrain(ServerState *server, Session *session, const Bytes *content,
                           Status *status) {
  TerrainContentHeader header;
  if (content->size < sizeof header) {
    return fail_for_size(content, status);
  }
  memcpy(&header, content->data, sizeof header);
  size_t samples = (size_t)header.columns * header.rows;
  if (!heightmap_check_size(header.columns, header.rows, status)) {
    return false;
  }
  if (content->size != sizeof header + samples * (sizeof(float) + (header.has_map != 0))) {
    return fail_for_size(content, status);
  }
  Pb(Blob) heights = blob_of(content->data + sizeof header, samples * sizeof(float));
  Pb(Blob) map = blob_of(heights.data.data + heights.data.len, samples);
  Pb(Material) materials[MATERIAL_COUNT];
  Pb(Material) * list[MATERIAL_COUNT];
  for (uint32_t value = 0; value < MATERIAL_COUNT; value++) {
    materials[value] = (Pb(Material))PB(MATERIAL__INIT);
    materials[value].value = value;
    materials[value].friction = header.frictions[value];
    list[value] = &materials[value];
  }
  Pb(CreateTerrain) create = PB(CREATE_TERRAIN__INIT);
  create.columns = header.columns;
  create.rows = header.rows;
  create.cell_size = header.cell_size;
  create.heights = &heights;
  create.friction = header.frictions[0];
  create.material_map = header.has_map ? &map : NULL;
  create.n_materials = header.has_map ? MATERIAL_COUNT : 0;
  create.materials = list;
  Pb(Request) request = PB(REQUEST__INIT);
  request.kind_case = PB(REQUEST__KIND_CREATE_TERRAIN);
  request.create_terrain = &create;
  return server_serve_request_now(server, session, &request, status);
}

// Cooks the shape as the request that made it did.
static bool cook_mesh(ReplayAssets *assets, ServerState *server, Status *status) {
  const Bytes *content = &assets->content;
  MeshContentHeader header;
  if (content->size < sizeof header) {
    return fail_for_size(content, status);
  }
  memcpy(&header, content->data, sizeof header);
  Bytes vertices = {content->data + sizeof header, header.vertex_count * sizeof(Vec3), 0};
  Bytes triangles = {NULL, header.triangle_count * sizeof(uint32_t[3]), 0};
  size_t mesh_size = sizeof header + vertices.size + triangles.size;
  if (content->size < mesh_size || (content->size > mesh_size && header.resolution != 0)) {
    return fail_for_size(content, status);
  }
  triangles.data = vertices.data + vertices.size;
  CookDesc desc = {.mesh = mesh_of_bytes(&vertices, &triangles),
                   .resolution = header.resolution,
                   .particle_budget = header.particles,
                   .content = content->data + mesh_size,
                   .content_size = content->size - mesh_size};
  uint32_t least = desc.content_size == 0;
  Pb(Vec3) offset = write_point(header.offset);
  if (!status_check_range(status, "vertices", header.vertex_count, least, MESH_MAX_VERTICES) ||
      !status_check_range(status, "triangles", header.triangle_count, least, MESH_MAX_TRIANGLES) ||
      !read_point(&offset, "offset", -MESH_MAX_COORDINATE, MESH_MAX_COORDINATE, &desc.offset,
                  status) ||
      (header.resolution != 0 && !cook_desc_check(&desc, status))) {
    return false;
  }
  CookedMesh *cooked = shape_cooker_cook_now(&server->cooker, &desc, status);
  if (cooked != NULL) {
    bytes_append(&assets->meshes, &cooked, sizeof(void *));
  }
  return cooked != NULL;
}

bool replay_assets_add_piece(ReplayAssets *assets, ServerState *server,
                             const Pb(AssetPiece) * piece, Status *status) {
  bytes_append(&assets->content, piece->data.data, piece->data.len);
  if (assets->content.size < piece->size) {
    return true;
  }
  if (piece->id_case == PB(ASSET_PIECE__ID_TERRAIN)) {
    Asset *terrain = asset_create();
    snprintf(terrain->id, sizeof terrain->id, "%s", piece->terrain);
    terrain->parts[0] = assets->content;
    assets->content = (Bytes){0};
    bytes_append(&assets->terrains, &terrain, sizeof(void *));
    return true;
  }
  bool ok = cook_mesh(assets, server, status);
  bytes_free(&assets->content);
  return ok;
}

bool replay_assets_create_terrain(ReplayAssets *assets, ServerState *server, Session *session,
                                  const char *id, Status *status) {
  Asset **kept = (Asset **)assets->terrains.data;
  size_t count = assets->terrains.size / sizeof(void *);
  size_t i = 0;
  while (i < count && strcmp(kept[i]->id, id) != 0) {
    i++;
  }
  Status absent;
  if (i == count || terrain_by_id(server->sim, id, &absent) != NULL) {
    return true;
  }
  Bytes content = {0};
  size_t size = asset_size(kept[i]);
  asset_read(kept[i], 0, size, bytes_extend(&content, size));
  bool ok = create_terrain(server, session, &content, status) || status_nest(status, "terrain");
  bytes_free(&content);
  const Terrain *made = terrain_by_id(server->sim, id, &absent);
  if (made != NULL) { // Share the terrain's own asset, so that its samples are in memory only once.
    asset_release(kept[i]);
    kept[i] = asset_retain(made->asset);
  }
  return ok;
}

void replay_assets_reset(ReplayAssets *assets, ServerState *server) {
  Bytes uses = {0};
  asset_uses_add_all(&uses, server);
  replay_assets_free(assets);
  for (size_t i = 0; i < asset_uses_count(&uses); i++) {
    AssetUse use = asset_use_at(&uses, i);
    void *held = use.is_terrain ? (void *)asset_retain(use.asset)
                                : (void *)shape_cooker_acquire(&server->cooker, use.asset->id);
    bytes_append(use.is_terrain ? &assets->terrains : &assets->meshes, &held, sizeof held);
  }
  asset_uses_free(&uses);
}

void replay_assets_free(ReplayAssets *assets) {
  for (size_t i = 0; i < assets->meshes.size / sizeof(void *); i++) {
    shape_cooker_release(((CookedMesh **)assets->meshes.data)[i]);
  }
  for (size_t i = 0; i < assets->terrains.size / sizeof(void *); i++) {
    asset_release(((Asset **)assets->terrains.data)[i]);
  }
  bytes_free(&assets->meshes);
  bytes_free(&assets->terrains);
  bytes_free(&assets->content);
}
