// Reads the materials of children and of triangles, and validates them.
#ifndef JOUNCE_COMMON_DEFS_MATERIALS_H
#define JOUNCE_COMMON_DEFS_MATERIALS_H

#include "common/base/status.h"
#include "common/geometry/level.h"
#include "common/wire/schema.h"

// `message` is a SurfaceMaterial or a Child.
#define MATERIAL_READ(message, material, status)                                                   \
  material_read((message)->has_friction ? &(message)->friction : NULL,                             \
                (message)->has_restitution ? &(message)->restitution : NULL, material, status)

// A value that is NULL is left to the body.
bool material_read(const float *friction, const float *restitution, Material *material,
                   Status *status);

// Fills a table of LEVEL_MATERIALS, for a mesh with that many triangles.
bool level_materials_read(const Pb(LevelMaterials) * message, uint32_t triangle_count,
                          Material *table, Status *status);

#endif
