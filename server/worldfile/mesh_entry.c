#include "server/worldfile/mesh_entry.h"

#include <stdlib.h>
#include <string.h>

#include "platform/file.h"
#include "server/import/mesh_file.h"
#include "server/sim/assets/shape_content.h"
#include "server/sim/assets/voxelized_mesh.h"

enum { MAX_NAMED_MATERIALS = 255, MAX_PIECES = 4096 };

// What an entry is cooked from.
typedef struct MeshSource {
  Bytes vertices;
  Bytes triangles;
  MeshGroups groups;
  Bytes content;
} MeshSource;

static bool check_count(const char *what, size_t count, uint32_t limit, Status *status) {
  return count <= limit || status_fail(status, STATUS_TOO_LARGE, "",
                                       "%zu %s are over the limit of %u", count, what, limit);
}

static bool check_keys(const Pb(MeshEntry) * entry, Status *status) {
  enum { VOXELS = 1, LEVEL = 2, HULL = 4, PIECES = 8, POINTS = 16, CHILDREN = 32 };
  // The first five choose the kind. Each key goes with some kinds.
  const struct {
    const char *name;
    bool is_given;
    unsigned kinds;
  } keys[] = {{"children", entry->n_children > 0, CHILDREN},
              {"points", entry->n_points > 0, POINTS},
              {"level", entry->level, LEVEL},
              {"pieces", entry->pieces, PIECES},
              {"hull", entry->hull, HULL | POINTS},
              {"resolution", entry->has_resolution, VOXELS},
              {"particles", entry->has_particles, VOXELS},
              {"materials", entry->n_materials > 0, LEVEL},
              {"max_vertices", entry->has_max_vertices, HULL | POINTS},
              {"scale", entry->has_scale, ~(unsigned)CHILDREN},
              {"file", entry->file != NULL, VOXELS | LEVEL | HULL | PIECES}};
  size_t chosen = 0;
  while (chosen < 5 && !keys[chosen].is_given) {
    chosen++;
  }
  unsigned kind = chosen == 4 ? HULL : keys[chosen].kinds;
  for (size_t i = 0; i < COUNT_OF(keys); i++) {
    if (keys[i].is_given && (keys[i].kinds & kind) == 0) {
      return kind == VOXELS
                 ? status_fail(status, STATUS_INVALID, keys[i].name, "it needs `%s: true`",
                               keys[i].kinds == LEVEL ? "level" : "hull")
                 : status_fail(status, STATUS_INVALID, keys[i].name,
                               "it cannot go together with `%s`", keys[chosen].name);
    }
  }
  return entry->file != NULL || (kind & (POINTS | CHILDREN)) != 0 ||
         status_fail(status, STATUS_INVALID, "", "it needs `file`, `points` or `children`");
}

static size_t find_material(const Pb(MeshEntry) * entry, const char *name) {
  size_t number = 0;
  while (number < entry->n_materials && strcmp(entry->materials[number]->name, name) != 0) {
    number++;
  }
  return number;
}

static bool check_materials(const Pb(MeshEntry) * entry, const MeshGroups *groups, Status *status) {
  for (size_t i = 0; i < entry->n_materials; i++) {
    const char *name = entry->materials[i]->name;
    size_t group = 0;
    while (group < groups->count && strcmp(groups->items[group].material, name) != 0) {
      group++;
    }
    bool ok = (*name != '\0' || status_fail(status, STATUS_INVALID, "", "it needs `name`")) &&
              (group < groups->count ||
               status_fail(status, STATUS_NOT_FOUND, "name",
                           "no face of the file has a material named \"%s\"", name)) &&
              (find_material(entry, name) == i ||
               status_fail(status, STATUS_EXISTS, "name", "\"%s\" is listed twice", name));
    if (!ok) {
      return status_nest(status, "materials[%zu]", i);
    }
  }
  return check_count("materials", entry->n_materials, MAX_NAMED_MATERIALS, status);
}

static void pack_materials(const Pb(MeshEntry) * entry, MeshSource *source) {
  Pb(SurfaceMaterial) materials[MAX_NAMED_MATERIALS + 1];
  Pb(SurfaceMaterial) * listed[MAX_NAMED_MATERIALS + 1];
  for (size_t i = 0; i <= entry->n_materials; i++) {
    materials[i] = (Pb(SurfaceMaterial))PB(SURFACE_MATERIAL__INIT);
    listed[i] = &materials[i];
    if (i < entry->n_materials) {
      materials[i].has_friction = entry->materials[i]->has_friction;
      materials[i].friction = entry->materials[i]->friction;
      materials[i].has_restitution = entry->materials[i]->has_restitution;
      materials[i].restitution = entry->materials[i]->restitution;
    }
  }
  Bytes numbers = {0};
  for (size_t i = 0; i < source->groups.count; i++) {
    uint8_t number = (uint8_t)find_material(entry, source->groups.items[i].material);
    for (uint32_t j = 0; j < source->groups.items[i].triangle_count; j++) {
      bytes_append(&numbers, &number, 1);
    }
  }
  level_content_pack(&numbers, listed, entry->n_materials + 1, &source->content);
  bytes_free(&numbers);
}

// A child of a compound, and the points that it is the hull of.
typedef struct Piece {
  size_t object;
  Bytes points;
  Pb(Child) child;
} Piece;

static bool pack_pieces(ShapeCooker *cooker, MeshSource *source, Status *status) {
  Mesh mesh = mesh_of_bytes(&source->vertices, &source->triangles);
  Piece *pieces = memory_zeroed(MAX_PIECES + 1, sizeof *pieces);
  Pb(Child) **children = memory_zeroed(MAX_PIECES + 1, sizeof(Pb(Child) *));
  size_t count = 0;
  size_t corner = 0;
  for (size_t i = 0; i < source->groups.count && count <= MAX_PIECES; i++) {
    const MeshGroup *group = &source->groups.items[i];
    Piece *piece = pieces;
    while (piece < pieces + count && piece->object != group->object) {
      piece++;
    }
    count += piece == pieces + count && group->triangle_count > 0;
    for (size_t end = corner + 3 * (size_t)group->triangle_count; corner < end; corner++) {
      Point point = point_of_vector(mesh.vertices[mesh.triangles[corner / 3][corner % 3]]);
      bytes_append(&piece->points, &point, sizeof point);
    }
    piece->object = group->object;
    piece->child = (Pb(Child))PB(CHILD__INIT);
    piece->child.points = (double *)piece->points.data;
    piece->child.n_points = piece->points.size / sizeof(double);
    children[piece - pieces] = &piece->child;
  }
  bool ok = (count <= MAX_PIECES ||
             status_fail(status, STATUS_TOO_LARGE, "", "it has over %d objects", MAX_PIECES)) &&
            compound_content_pack(cooker, children, count, &source->content, status);
  for (size_t i = 0; i < count; i++) {
    bytes_free(&pieces[i].points);
  }
  free(pieces);
  free(children);
  source->vertices.size = source->triangles.size = 0;
  return ok;
}

// A file may have vertices that no face uses.
static void keep_corners(MeshSource *source) {
  Mesh mesh = mesh_of_bytes(&source->vertices, &source->triangles);
  bool *is_kept = memory_zeroed(mesh.vertex_count, sizeof *is_kept);
  Bytes corners = {0};
  for (size_t i = 0; i < 3 * (size_t)mesh.triangle_count; i++) {
    uint32_t vertex = mesh.triangles[i / 3][i % 3];
    bytes_append(&corners, &mesh.vertices[vertex], is_kept[vertex] ? 0 : sizeof(Vec3));
    is_kept[vertex] = true;
  }
  free(is_kept);
  bytes_free(&source->vertices);
  source->vertices = corners;
  source->triangles.size = 0;
}

static bool read_file(const Pb(MeshEntry) * entry, const char *path, MeshSource *source,
                      Status *status) {
  MeshGroups *groups = entry->pieces || entry->n_materials > 0 ? &source->groups : NULL;
  return (mesh_file_read(path, entry->scale, &source->vertices, &source->triangles, groups,
                         status) &&
          check_count("vertices", source->vertices.size / sizeof(Vec3), MESH_MAX_VERTICES,
                      status) &&
          check_count("triangles", source->triangles.size / sizeof(uint32_t[3]), MESH_MAX_TRIANGLES,
                      status)) ||
         status_nest(status, "file");
}

static bool pack_content(ShapeCooker *cooker, const Pb(MeshEntry) * entry, MeshSource *source,
                         Status *status) {
  if (entry->n_children > 0) {
    return compound_content_pack(cooker, entry->children, entry->n_children, &source->content,
                                 status);
  }
  if (entry->pieces) {
    return pack_pieces(cooker, source, status);
  }
  if (entry->hull && entry->file != NULL) {
    keep_corners(source);
  }
  for (size_t i = 0; i < entry->n_points; i++) {
    const Pb(Vec3) *given = entry->points[i];
    Vec3 point = vector_of_point(point_scaled((Point){given->x, given->y, given->z}, entry->scale));
    bytes_append(&source->vertices, &point, sizeof point);
  }
  if (entry->hull || entry->n_points > 0) {
    hull_content_pack(entry->max_vertices, &source->content);
  }
  bool ok = check_materials(entry, &source->groups, status);
  if (ok && entry->n_materials > 0) {
    pack_materials(entry, source);
  }
  return ok;
}

static CookedMesh *cook(ShapeCooker *cooker, const Pb(MeshEntry) * entry, const char *path,
                        MeshSource *source, Status *status) {
  CookDesc desc = {0};
  if (path != NULL && !entry->level && !entry->hull && !entry->pieces) {
    desc = (CookDesc){.resolution = entry->resolution, .particle_budget = entry->particles};
    if (!cook_desc_check(&desc, status)) {
      return NULL;
    }
  }
  if ((path != NULL && !read_file(entry, path, source, status)) ||
      !pack_content(cooker, entry, source, status)) {
    return NULL;
  }
  desc.mesh = mesh_of_bytes(&source->vertices, &source->triangles);
  desc.content = source->content.data;
  desc.content_size = source->content.size;
  CookedMesh *cooked = shape_cooker_cook_now(cooker, &desc, status);
  bool is_about_key = strncmp(status->field, "materials", strlen("materials")) == 0 ||
                      strcmp(status->field, "max_vertices") == 0;
  if (cooked == NULL && path != NULL && !is_about_key) {
    status_fail(status, status->code, "file", "%s: %s%s%s", path,
                entry->pieces ? status->field : "", entry->pieces ? ": " : "", status->message);
  }
  return cooked;
}

CookedMesh *mesh_entry_load(ShapeCooker *cooker, const Pb(MeshEntry) * entry, const char *folder,
                            Status *status) {
  if (!check_keys(entry, status) || !status_check_range(status, "scale", entry->scale, 1e-9, 1e9)) {
    return NULL;
  }
  Bytes path = entry->file != NULL ? file_resolve_path(folder, entry->file) : (Bytes){0};
  MeshSource source = {0};
  CookedMesh *cooked = cook(cooker, entry, (char *)path.data, &source, status);
  bytes_free(&path);
  bytes_free(&source.vertices);
  bytes_free(&source.triangles);
  bytes_free(&source.content);
  array_free(&source.groups);
  return cooked;
}
