// The numbers of glTF accessors, however they are stored: strided, quantized, sparse or compressed.
#ifndef JOUNCE_SERVER_IMPORT_GLTF_ACCESSOR_H
#define JOUNCE_SERVER_IMPORT_GLTF_ACCESSOR_H

#include "server/import/gltf/document.h"
#include "server/import/gltf/draco_mesh.h"

// The caller frees `values`, after a failure too.
typedef struct GltfArray {
  double *values; // element after element
  size_t count;   // of elements
} GltfArray;

// The accessor's elements must have `width` components each.
bool gltf_accessor_read(GltfDocument *document, const json_t *index, size_t width, GltfArray *array,
                        Status *status);

// The same for an accessor whose numbers are the attribute `id` of a Draco mesh.
bool gltf_accessor_read_draco(const GltfDocument *document, const json_t *index, size_t width,
                              const DracoMesh *mesh, const json_t *id, GltfArray *array,
                              Status *status);

#endif
