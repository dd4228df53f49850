// A mesh of KHR_draco_mesh_compression. Draco has no interface in C, so draco_mesh.cpp is one.
#ifndef JOUNCE_SERVER_IMPORT_GLTF_DRACO_MESH_H
#define JOUNCE_SERVER_IMPORT_GLTF_DRACO_MESH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DracoMesh DracoMesh;

// NULL if the data do not decode.
DracoMesh *draco_mesh_create(const uint8_t *data, size_t size);
void draco_mesh_destroy(DracoMesh *mesh);

size_t draco_mesh_vertex_count(const DracoMesh *mesh);
size_t draco_mesh_index_count(const DracoMesh *mesh);

// Three for each triangle.
void draco_mesh_read_indices(const DracoMesh *mesh, double *indices);

// `width` numbers for each vertex, as stored: integers are not normalized. False if the mesh has no
// such attribute.
bool draco_mesh_read_attribute(const DracoMesh *mesh, uint32_t id, size_t width, double *values);

#ifdef __cplusplus
}
#endif

#endif
