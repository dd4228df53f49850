// The triangles by which clients draw convex hulls and compounds.
#ifndef JOUNCE_SERVER_COOKING_SURFACE_MESH_H
#define JOUNCE_SERVER_COOKING_SURFACE_MESH_H

#include "common/base/memory.h"
#include "shaders/physics/collision/placed_shape.h"

// Zero-initialized, it is empty. The caller frees both.
typedef struct SurfaceMesh {
  Bytes vertices;  // Vec3
  Bytes triangles; // three uint32_t each, anticlockwise from outside
} SurfaceMesh;

// Adds a convex shape. Flat faces have vertices of their own, so that they are shaded flat.
void surface_mesh_add(SurfaceMesh *mesh, PlacedShape shape);

#endif
