#include "api/replay_assets.h"

#include "api/asset_uses.h"
#include "api/values.h"

// The starts of the two contents, as docs/protocol.md has them.
typedef struct __attribute__((packed)) TerrainHead {
  uint32_t columns;
  uint32_t rows;
  uint32_t has_map;
  double cell_size;
  float frictions[MATERIAL_COUNT];
} TerrainHead;

typedef struct MeshHead {
  uint32_t vertex_count;
  uint32_t triangle_count;
  uint32_t resolution;
  uint32_t particles;
  Point offset;
} MeshHead;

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

static bool make_terrain(Host *host, Session *session, const Bytes *content, Status *status) {
  TerrainHead head;
  if (content->size < sizeof head) {
    return fail_for_size(content, status);
  }
  memcpy(&head, content->data, sizeof head);
  size_t samples = (size_t)head.columns * head.rows;
  if (!heightmap_check_size(head.columns, head.rows, status)) {
    return false;
  }
  if (content->size != sizeof head + samples * (sizeof(float) + (head.has_map != 0))) {
    return fail_for_size(content, status);
  }
  Pb(Blob) heights = blob_of(content->data + sizeof head, samples * sizeof(float));
  Pb(Blob) map = blob_of(heights.data.data + heights.data.len, samples);
  Pb(Material) materials[MATERIAL_COUNT];
  Pb(Material) * list[MATERIAL_COUNT];
  for (uint32_t value = 0; value < MATERIAL_COUNT; value++) {
    materials[value] = (Pb(Material))PB(MATERIAL__INIT);
    materials[value].value = value;
    materials[value].friction = head.frictions[value];
    list[value] = &materials[value];
  }
  Pb(CreateTerrain) create = PB(CREATE_TERRAIN__INIT);
  create.columns = head.columns;
  create.rows = head.rows;
  create.cell_size = head.cell_size;
  create.heights = &heights;
  create.friction = head.frictions[0];
  create.material_map = head.has_map ? &map : NULL;
  create.n_materials = head.has_map ? MATERIAL_COUNT : 0;
  create.materials = list;
  Pb(Request) request = PB(REQUEST__INIT);
  request.kind_case = PB(REQUEST__KIND_CREATE_TERRAIN);
  request.create_terrain = &create;
  return host_serve_now(host, session, &request, status);
}

// The workshop takes it as it would from Voxelize, or with a resolution of 0 from CreateLevel.
static bool make_shape(AssetShelf *shelf, Host *host, Status *status) {
  const Bytes *content = &shelf->content;
  MeshHead head;
  if (content->size < sizeof head) {
    return fail_for_size(content, status);
  }
  memcpy(&head, content->data, sizeof head);
  Bytes vertices = {content->data + sizeof head, head.vertex_count * sizeof(Vec3), 0};
  Bytes triangles = {NULL, head.triangle_count * sizeof(uint32_t[3]), 0};
  if (content->size != sizeof head + vertices.size + triangles.size) {
    return fail_for_size(content, status);
  }
  triangles.data = vertices.data + vertices.size;
  Recipe recipe = {.mesh = mesh_of_bytes(&vertices, &triangles),
                   .resolution = head.resolution,
                   .particle_budget = head.particles};
  Pb(Vec3) offset = write_point(head.offset);
  if (!status_check_range(status, "vertices", head.vertex_count, 1, MESH_MAX_VERTICES) ||
      !status_check_range(status, "triangles", head.triangle_count, 1, MESH_MAX_TRIANGLES) ||
      !read_point(&offset, "offset", -MESH_MAX_COORDINATE, MESH_MAX_COORDINATE, &recipe.offset,
                  status) ||
      (head.resolution != 0 && !recipe_check(&recipe, status))) {
    return false;
  }
  Shape *shape = workshop_make_now(&host->workshop, &recipe, status);
  if (shape != NULL) {
    bytes_append(&shelf->shapes, &shape, sizeof(void *));
  }
  return shape != NULL;
}

bool asset_shelf_add(AssetShelf *shelf, Host *host, const Pb(AssetPiece) * piece, Status *status) {
  bytes_append(&shelf->content, piece->data.data, piece->data.len);
  if (shelf->content.size < piece->size) {
    return true;
  }
  if (piece->id_case == PB(ASSET_PIECE__ID_TERRAIN)) {
    Asset *terrain = asset_create();
    snprintf(terrain->id, sizeof terrain->id, "%s", piece->terrain);
    terrain->parts[0] = shelf->content;
    shelf->content = (Bytes){0};
    bytes_append(&shelf->terrains, &terrain, sizeof(void *));
    return true;
  }
  bool ok = make_shape(shelf, host, status);
  bytes_free(&shelf->content);
  return ok;
}

bool asset_shelf_make_terrain(AssetShelf *shelf, Host *host, Session *session, const char *id,
                              Status *status) {
  Asset **kept = (Asset **)shelf->terrains.data;
  size_t count = shelf->terrains.size / sizeof(void *);
  size_t i = 0;
  while (i < count && strcmp(kept[i]->id, id) != 0) {
    i++;
  }
  Status absent;
  if (i == count || terrain_by_id(host->sim, id, &absent) != NULL) {
    return true;
  }
  Bytes content = {0};
  size_t size = asset_size(kept[i]);
  asset_read(kept[i], 0, size, bytes_extend(&content, size));
  bool ok = make_terrain(host, session, &content, status) || status_nest(status, "terrain");
  bytes_free(&content);
  const Terrain *made = terrain_by_id(host->sim, id, &absent);
  if (made != NULL) { // so that the samples are in memory once
    asset_release(kept[i]);
    kept[i] = asset_retain(made->asset);
  }
  return ok;
}

void asset_shelf_restock(AssetShelf *shelf, Host *host) {
  Bytes uses = {0};
  asset_uses_add_all(&uses, host);
  asset_shelf_free(shelf);
  for (size_t i = 0; i < asset_uses_count(&uses); i++) {
    AssetUse use = asset_use_at(&uses, i);
    void *held = use.is_terrain ? (void *)asset_retain(use.asset)
                                : (void *)workshop_hold(&host->workshop, use.asset->id);
    bytes_append(use.is_terrain ? &shelf->terrains : &shelf->shapes, &held, sizeof held);
  }
  asset_uses_free(&uses);
}

void asset_shelf_free(AssetShelf *shelf) {
  for (size_t i = 0; i < shelf->shapes.size / sizeof(void *); i++) {
    workshop_release(((Shape **)shelf->shapes.data)[i]);
  }
  for (size_t i = 0; i < shelf->terrains.size / sizeof(void *); i++) {
    asset_release(((Asset **)shelf->terrains.data)[i]);
  }
  bytes_free(&shelf->shapes);
  bytes_free(&shelf->terrains);
  bytes_free(&shelf->content);
}
