#include "server/worldfile/mesh_entry.h"

#include "platform/file.h"
#include "server/import/mesh_file.h"

static bool check_count(const char *what, size_t count, uint32_t limit, Status *status) {
  return count <= limit || status_fail(status, STATUS_TOO_LARGE, "",
                                       "%zu %s are over the limit of %u", count, what, limit);
}

static CookedMesh *load_file(ShapeCooker *cooker, const char *path, double scale, CookDesc desc,
                             Status *status) {
  Bytes vertices = {0};
  Bytes triangles = {0};
  CookedMesh *cooked = NULL;
  if (mesh_file_read(path, scale, &vertices, &triangles, status) &&
      check_count("vertices", vertices.size / sizeof(Vec3), MESH_MAX_VERTICES, status) &&
      check_count("triangles", triangles.size / sizeof *desc.mesh.triangles, MESH_MAX_TRIANGLES,
                  status)) {
    desc.mesh = mesh_of_bytes(&vertices, &triangles);
    cooked = shape_cooker_cook_now(cooker, &desc, status);
    if (cooked == NULL) {
      status_fail(status, status->code, "", "%s: %s", path, status->message);
    }
  }
  bytes_free(&vertices);
  bytes_free(&triangles);
  return cooked;
}

static bool read_settings(const Pb(MeshEntry) * entry, CookDesc *desc, Status *status) {
  if (entry->level) {
    return !(entry->has_resolution || entry->has_particles) ||
           status_fail(status, STATUS_INVALID, entry->has_resolution ? "resolution" : "particles",
                       "it cannot go together with `level`, which keeps the mesh's own triangles");
  }
  *desc = (CookDesc){.resolution = entry->resolution, .particle_budget = entry->particles};
  return cook_desc_check(desc, status);
}

CookedMesh *mesh_entry_load(ShapeCooker *cooker, const Pb(MeshEntry) * entry, const char *folder,
                            Status *status) {
  CookDesc desc = {0};
  if (entry->file == NULL) {
    status_fail(status, STATUS_INVALID, "", "it needs `file`");
    return NULL;
  }
  if (!read_settings(entry, &desc, status) ||
      !status_check_range(status, "scale", entry->scale, 1e-9, 1e9)) {
    return NULL;
  }
  Bytes path = file_resolve_path(folder, entry->file);
  CookedMesh *cooked = load_file(cooker, (char *)path.data, entry->scale, desc, status);
  bytes_free(&path);
  if (cooked == NULL) {
    status_nest(status, "file");
  }
  return cooked;
}
