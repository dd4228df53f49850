// Makes what follows the mesh in a shape's asset, from what a request or a file gives. Each
// function appends a packed ShapeContent. Whatever it does not check is checked when the shape is
// cooked.
#ifndef JOUNCE_SERVER_SIM_ASSETS_SHAPE_CONTENT_H
#define JOUNCE_SERVER_SIM_ASSETS_SHAPE_CONTENT_H

#include "common/wire/schema.h"
#include "server/sim/assets/shape_cooker.h"

// It takes copies of the hulls and compounds that the children name.
bool compound_content_pack(ShapeCooker *cooker, Pb(Child) *const *children, size_t count,
                           Bytes *packed, Status *status);
void hull_content_pack(uint32_t max_vertices, Bytes *packed);
void level_content_pack(const Bytes *triangle_materials, Pb(SurfaceMaterial) * *materials,
                        size_t count, Bytes *packed);

#endif
