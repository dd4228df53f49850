// A glTF 2.0 file: its JSON, through jansson, and the bytes of its buffer views, through
// meshoptimizer where they are compressed.
#ifndef JOUNCE_SERVER_IMPORT_GLTF_DOCUMENT_H
#define JOUNCE_SERVER_IMPORT_GLTF_DOCUMENT_H

#include <jansson.h>

#include "common/base/memory.h"
#include "common/base/status.h"

typedef struct GltfBytes {
  const uint8_t *data;
  size_t size;
} GltfBytes;

typedef struct GltfDocument {
  json_t *json;
  Bytes folder;     // where buffers' files are, ended by a NUL
  GltfBytes binary; // a GLB's own buffer
  Bytes *buffers;   // each is loaded when first needed
  Bytes *views;     // the buffer views that had to be decompressed, each when first needed
} GltfDocument;

// Refuses a file that requires an extension which could change its geometry, and which we cannot
// honour. `file` must outlive the document. Call gltf_document_deinit after a failure too.
bool gltf_document_init(GltfDocument *document, const char *path, const Bytes *file,
                        Status *status);
void gltf_document_deinit(GltfDocument *document);

// Reads a count, an offset or an index, and returns `absent` for NULL. Anything but an unsigned
// integer of 32 bits gives UINT32_MAX, which is beyond every limit.
size_t gltf_read_uint(const json_t *value, size_t absent);

// The entry of a top-level list such as "meshes", or NULL with a status.
json_t *gltf_entry(const GltfDocument *document, const char *list, const json_t *index,
                   Status *status);

// NULL if the object does not have it.
json_t *gltf_extension(const json_t *object, const char *name);

// The bytes last as long as the document.
bool gltf_view_bytes(GltfDocument *document, const json_t *index, GltfBytes *bytes, Status *status);

#endif
