#include "server/import/gltf/document.h"

#include <ctype.h>
#include <meshoptimizer.h>
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>

#include "platform/file.h"
#include "server/import/text.h"

enum { GLB_HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8, MESHOPT_MAX_STRIDE = 256 };
static const size_t max_buffer_bytes = 1U << 30U;

static const char *text_member(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text != NULL ? text : "";
}

size_t gltf_read_uint(const json_t *value, size_t absent) {
  if (value == NULL) {
    return absent;
  }
  double number = json_is_number(value) ? json_number_value(value) : -1;
  return number >= 0 && number < UINT32_MAX && number == (uint32_t)number ? (size_t)number
                                                                          : UINT32_MAX;
}

json_t *gltf_entry(const GltfDocument *document, const char *list, const json_t *index,
                   Status *status) {
  json_t *entry =
      json_array_get(json_object_get(document->json, list), gltf_read_uint(index, SIZE_MAX));
  if (!json_is_object(entry)) {
    status_fail(status, STATUS_INVALID, "", "it names an entry of `%s` that is not there", list);
    return NULL;
  }
  return entry;
}

json_t *gltf_extension(const json_t *object, const char *name) {
  return json_object_get(json_object_get(object, "extensions"), name);
}

static bool is_supported(const char *extension) {
  static const char *const supported[] = {"KHR_mesh_quantization", "KHR_draco_mesh_compression",
                                          "EXT_meshopt_compression", "EXT_mesh_gpu_instancing"};
  // Each of these comes after the vendor's prefix in a name. No extension of these kinds moves a
  // vertex of the scene at rest.
  static const char *const harmless[] = {"_materials_",  "_texture_", "_lights_",
                                         "_techniques_", "_xmp",      "_animation_"};
  for (size_t i = 0; i < COUNT_OF(supported); i++) {
    if (strcmp(extension, supported[i]) == 0) {
      return true;
    }
  }
  for (size_t i = 0; i < COUNT_OF(harmless); i++) {
    if (strncmp(strchrnul(extension, '_'), harmless[i], strlen(harmless[i])) == 0) {
      return true;
    }
  }
  return false;
}

static bool check_support(const json_t *json, Status *status) {
  if (strncmp(text_member(json_object_get(json, "asset"), "version"), "2.", 2) != 0) {
    return status_fail(status, STATUS_UNSUPPORTED, "", "it is not glTF 2");
  }
  const json_t *required = json_object_get(json, "extensionsRequired");
  for (size_t i = 0; i < json_array_size(required); i++) {
    const char *name = json_string_value(json_array_get(required, i));
    if (name != NULL && !is_supported(name)) {
      return status_fail(status, STATUS_UNSUPPORTED, "",
                         "it requires the extension %s, which is not supported", name);
    }
  }
  return true;
}

// Takes the next chunk off what is left of a GLB. False if it is cut short.
static bool take_chunk(GltfBytes *rest, GltfBytes *chunk) {
  uint32_t size = 0;
  if (rest->size < CHUNK_HEADER_BYTES) {
    return false;
  }
  memcpy(&size, rest->data, sizeof size);
  if (size > rest->size - CHUNK_HEADER_BYTES) {
    return false;
  }
  *chunk = (GltfBytes){rest->data + CHUNK_HEADER_BYTES, size};
  *rest = (GltfBytes){chunk->data + size, rest->size - CHUNK_HEADER_BYTES - size};
  return true;
}

static size_t count_of(const GltfDocument *document, const char *list) {
  return json_array_size(json_object_get(document->json, list));
}

bool gltf_document_init(GltfDocument *document, const char *path, const Bytes *file,
                        Status *status) {
  *document = (GltfDocument){0};
  GltfBytes json = {file->data, file->size};
  if (file->size >= GLB_HEADER_BYTES && memcmp(file->data, "glTF", 4) == 0) {
    GltfBytes rest = {file->data + GLB_HEADER_BYTES, file->size - GLB_HEADER_BYTES};
    if (file->data[4] != 2) {
      return status_fail(status, STATUS_UNSUPPORTED, "", "it is not glTF 2");
    }
    if (!take_chunk(&rest, &json) ||
        (rest.size >= CHUNK_HEADER_BYTES && !take_chunk(&rest, &document->binary))) {
      return status_fail(status, STATUS_INVALID, "", "it is empty or cut short");
    }
  }
  Bytes text = text_decode(json.data, json.size);
  json_error_t error;
  document->json = json_loadb((const char *)text.data, text.size,
                              JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
  bytes_free(&text);
  if (document->json == NULL) {
    return status_fail(status, STATUS_INVALID, "", "line %d of its JSON: %s", error.line,
                       error.text);
  }
  const char *slash = strrchr(path, '/');
  bytes_print(&document->folder, "%.*s%c", slash != NULL ? (int)(slash - path) : 1,
              slash != NULL ? path : ".", 0);
  document->buffers = memory_zeroed(count_of(document, "buffers"), sizeof(Bytes));
  document->views = memory_zeroed(count_of(document, "bufferViews"), sizeof(Bytes));
  return check_support(document->json, status);
}

void gltf_document_deinit(GltfDocument *document) {
  for (size_t i = 0; i < count_of(document, "buffers"); i++) {
    bytes_free(&document->buffers[i]);
  }
  for (size_t i = 0; i < count_of(document, "bufferViews"); i++) {
    bytes_free(&document->views[i]);
  }
  free(document->buffers);
  free(document->views);
  bytes_free(&document->folder);
  json_decref(document->json);
}

static bool load_data_uri(const char *uri, Bytes *buffer, Status *status) {
  const char *marker = strstr(uri, ";base64,");
  const char *digits = marker != NULL ? marker + strlen(";base64,") : "?";
  size_t length = strlen(digits);
  int size =
      EVP_DecodeBlock(bytes_extend(buffer, length + 1), (const unsigned char *)digits, (int)length);
  buffer->size = size > 0 ? (size_t)size : 0;
  return size >= 0 || status_fail(status, STATUS_INVALID, "", "a buffer's data are not base64");
}

static bool load_file_uri(const GltfDocument *document, const char *uri, Bytes *buffer,
                          Status *status) {
  Bytes name = {0};
  for (const char *at = uri; *at != '\0'; at++) {
    bool is_escape =
        at[0] == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
    *bytes_extend(&name, 1) =
        is_escape ? (uint8_t)strtoul((char[]){at[1], at[2], '\0'}, NULL, 16) : (uint8_t)*at;
    at += is_escape ? 2 : 0;
  }
  *bytes_extend(&name, 1) = '\0';
  Bytes path = file_resolve_path((const char *)document->folder.data, (const char *)name.data);
  bool ok = file_read((const char *)path.data, max_buffer_bytes, buffer, status);
  bytes_free(&path);
  bytes_free(&name);
  return ok;
}

// `range` is a buffer view, or its meshopt extension.
static bool find_range(GltfDocument *document, const json_t *range, GltfBytes *bytes,
                       Status *status) {
  const json_t *index = json_object_get(range, "buffer");
  const json_t *buffer = gltf_entry(document, "buffers", index, status);
  if (buffer == NULL) {
    return false;
  }
  const char *uri = text_member(buffer, "uri");
  Bytes *loaded = &document->buffers[gltf_read_uint(index, 0)];
  if (uri[0] != '\0' && loaded->data == NULL &&
      !(strncmp(uri, "data:", strlen("data:")) == 0
            ? load_data_uri(uri, loaded, status)
            : load_file_uri(document, uri, loaded, status))) {
    return false;
  }
  bool is_glb_chunk = uri[0] == '\0' && gltf_read_uint(index, 0) == 0;
  GltfBytes whole = is_glb_chunk ? document->binary : (GltfBytes){loaded->data, loaded->size};
  size_t offset = gltf_read_uint(json_object_get(range, "byteOffset"), 0);
  size_t size = gltf_read_uint(json_object_get(range, "byteLength"), UINT32_MAX);
  if (whole.data == NULL || offset + size > whole.size) {
    return status_fail(status, STATUS_INVALID, "", "a buffer is empty or cut short");
  }
  *bytes = (GltfBytes){whole.data + offset, size};
  return true;
}

// meshoptimizer asserts on a stride that does not suit the mode or the filter.
static bool decode_meshopt(const json_t *extension, GltfBytes source, size_t count, size_t stride,
                           uint8_t *target) {
  const char *mode = text_member(extension, "mode");
  const char *filter = text_member(extension, "filter");
  if (strcmp(mode, "TRIANGLES") == 0) {
    return (stride == 2 || stride == 4) && count % 3 == 0 &&
           meshopt_decodeIndexBuffer(target, count, stride, source.data, source.size) == 0;
  }
  if (strcmp(mode, "INDICES") == 0) {
    return (stride == 2 || stride == 4) &&
           meshopt_decodeIndexSequence(target, count, stride, source.data, source.size) == 0;
  }
  if (strcmp(mode, "ATTRIBUTES") != 0 || stride % 4 != 0 ||
      meshopt_decodeVertexBuffer(target, count, stride, source.data, source.size) != 0) {
    return false;
  }
  if (strcmp(filter, "EXPONENTIAL") == 0) {
    meshopt_decodeFilterExp(target, count, stride);
  } else if (strcmp(filter, "QUATERNION") == 0 && stride == 8) {
    meshopt_decodeFilterQuat(target, count, stride);
  } else if (strcmp(filter, "OCTAHEDRAL") == 0 && stride <= 8) {
    meshopt_decodeFilterOct(target, count, stride);
  } else {
    return filter[0] == '\0' || strcmp(filter, "NONE") == 0;
  }
  return true;
}

static bool decompress(GltfDocument *document, const json_t *extension, Bytes *view,
                       Status *status) {
  GltfBytes source = {0};
  if (!find_range(document, extension, &source, status)) {
    return false;
  }
  size_t count = gltf_read_uint(json_object_get(extension, "count"), 0);
  size_t stride = gltf_read_uint(json_object_get(extension, "byteStride"), 0);
  return (count > 0 && stride > 0 && stride <= MESHOPT_MAX_STRIDE &&
          count * stride <= max_buffer_bytes &&
          decode_meshopt(extension, source, count, stride, bytes_extend(view, count * stride))) ||
         status_fail(status, STATUS_INVALID, "", "its EXT_meshopt_compression data do not decode");
}

bool gltf_view_bytes(GltfDocument *document, const json_t *index, GltfBytes *bytes,
                     Status *status) {
  const json_t *view = gltf_entry(document, "bufferViews", index, status);
  const json_t *meshopt = gltf_extension(view, "EXT_meshopt_compression");
  if (meshopt == NULL) {
    return view != NULL && find_range(document, view, bytes, status);
  }
  Bytes *decoded = &document->views[gltf_read_uint(index, 0)];
  bool ok = decoded->data != NULL || decompress(document, meshopt, decoded, status);
  *bytes = (GltfBytes){decoded->data, decoded->size};
  return ok;
}
