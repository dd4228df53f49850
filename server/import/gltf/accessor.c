#include "server/import/gltf/accessor.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/geometry/mesh.h"

typedef enum GltfComponentType {
  COMPONENT_INT8 = 5120,
  COMPONENT_UINT8,
  COMPONENT_INT16,
  COMPONENT_UINT16,
  COMPONENT_UINT32 = 5125,
  COMPONENT_FLOAT,
} GltfComponentType;

typedef struct GltfComponent {
  GltfComponentType type;
  size_t size;
  double full_scale; // the value that means 1 in a normalized accessor
} GltfComponent;

static const GltfComponent components[] = {
    {COMPONENT_INT8, 1, INT8_MAX},     {COMPONENT_UINT8, 1, UINT8_MAX},
    {COMPONENT_INT16, 2, INT16_MAX},   {COMPONENT_UINT16, 2, UINT16_MAX},
    {COMPONENT_UINT32, 4, UINT32_MAX}, {COMPONENT_FLOAT, 4, 1}};

static const GltfComponent *find_component(const json_t *object, Status *status) {
  size_t type = gltf_read_uint(json_object_get(object, "componentType"), 0);
  for (size_t i = 0; i < COUNT_OF(components); i++) {
    if (components[i].type == type) {
      return &components[i];
    }
  }
  status_fail(status, STATUS_INVALID, "", "an accessor has the unknown componentType %zu", type);
  return NULL;
}

static double read_component(const uint8_t *at, const GltfComponent *component) {
  union {
    int8_t int8;
    int16_t int16;
    uint32_t uint32;
    float float32;
  } value = {.uint32 = 0};
  memcpy(&value, at, component->size);
  switch (component->type) {
  case COMPONENT_INT8:
    return value.int8;
  case COMPONENT_INT16:
    return value.int16;
  case COMPONENT_FLOAT:
    return value.float32;
  default:
    return value.uint32;
  }
}

// `source` names a buffer view and an offset: an accessor, or its sparse indices or values.
static bool read_elements(GltfDocument *document, const json_t *source,
                          const GltfComponent *component, size_t width, const GltfArray *array,
                          Status *status) {
  const json_t *index = json_object_get(source, "bufferView");
  GltfBytes bytes = {0};
  if (!gltf_view_bytes(document, index, &bytes, status)) {
    return false;
  }
  size_t size = width * component->size;
  size_t stride = gltf_read_uint(
      json_object_get(gltf_entry(document, "bufferViews", index, status), "byteStride"), 0);
  stride = stride > 0 ? stride : size;
  size_t offset = gltf_read_uint(json_object_get(source, "byteOffset"), 0);
  if (array->count > 0 && offset + (array->count - 1) * stride + size > bytes.size) {
    return status_fail(status, STATUS_INVALID, "", "an accessor reaches past its buffer view");
  }
  for (size_t i = 0; i < array->count * width; i++) {
    array->values[i] = read_component(
        bytes.data + offset + i / width * stride + i % width * component->size, component);
  }
  return true;
}

static bool allocate(size_t count, size_t width, GltfArray *array, Status *status) {
  if (count > (size_t)MESH_MAX_VERTICES) {
    return status_fail(status, STATUS_TOO_LARGE, "",
                       "an accessor's %zu elements are over the limit of %d", count,
                       MESH_MAX_VERTICES);
  }
  *array = (GltfArray){memory_zeroed(count * width, sizeof *array->values), count};
  return true;
}

static bool apply_sparse(GltfDocument *document, const json_t *sparse,
                         const GltfComponent *component, size_t width, const GltfArray *array,
                         Status *status) {
  size_t count = gltf_read_uint(json_object_get(sparse, "count"), 0);
  const json_t *index_source = json_object_get(sparse, "indices");
  const GltfComponent *index_component = find_component(index_source, status);
  GltfArray indices = {0};
  GltfArray values = {0};
  bool ok =
      index_component != NULL && allocate(count, 1, &indices, status) &&
      allocate(count, width, &values, status) &&
      read_elements(document, index_source, index_component, 1, &indices, status) &&
      read_elements(document, json_object_get(sparse, "values"), component, width, &values, status);
  for (size_t i = 0; ok && i < indices.count && i < values.count; i++) {
    if (indices.values[i] >= 0 && indices.values[i] < (double)array->count) {
      memcpy(array->values + (size_t)indices.values[i] * width, values.values + i * width,
             width * sizeof *values.values);
    } else {
      ok = status_fail(status, STATUS_INVALID, "", "a sparse index is past its accessor's end");
    }
  }
  free(indices.values);
  free(values.values);
  return ok;
}

static bool check_width(const json_t *accessor, size_t width, Status *status) {
  const char *wanted = width == 1 ? "SCALAR" : width == 3 ? "VEC3" : width == 4 ? "VEC4" : "MAT4";
  const char *type = json_string_value(json_object_get(accessor, "type"));
  return (type != NULL && strcmp(type, wanted) == 0) ||
         status_fail(status, STATUS_INVALID, "", "an accessor is not of the type %s", wanted);
}

static void normalize(const json_t *accessor, const GltfComponent *component, size_t width,
                      const GltfArray *array) {
  if (json_is_true(json_object_get(accessor, "normalized")) && component->type != COMPONENT_FLOAT) {
    for (size_t i = 0; i < array->count * width; i++) {
      array->values[i] = fmax(array->values[i] / component->full_scale, -1);
    }
  }
}

bool gltf_accessor_read(GltfDocument *document, const json_t *index, size_t width, GltfArray *array,
                        Status *status) {
  const json_t *accessor = gltf_entry(document, "accessors", index, status);
  const GltfComponent *component = accessor != NULL ? find_component(accessor, status) : NULL;
  const json_t *sparse = json_object_get(accessor, "sparse");
  if (component == NULL || !check_width(accessor, width, status) ||
      !allocate(gltf_read_uint(json_object_get(accessor, "count"), 0), width, array, status) ||
      (json_object_get(accessor, "bufferView") != NULL &&
       !read_elements(document, accessor, component, width, array, status)) ||
      (sparse != NULL && !apply_sparse(document, sparse, component, width, array, status))) {
    return false;
  }
  normalize(accessor, component, width, array);
  return true;
}

bool gltf_accessor_read_draco(const GltfDocument *document, const json_t *index, size_t width,
                              const DracoMesh *mesh, const json_t *id, GltfArray *array,
                              Status *status) {
  const json_t *accessor = gltf_entry(document, "accessors", index, status);
  const GltfComponent *component = accessor != NULL ? find_component(accessor, status) : NULL;
  if (component == NULL || !allocate(draco_mesh_vertex_count(mesh), width, array, status)) {
    return false;
  }
  if (!draco_mesh_read_attribute(mesh, (uint32_t)gltf_read_uint(id, 0), width, array->values)) {
    return status_fail(status, STATUS_INVALID, "", "its Draco data lack an attribute");
  }
  normalize(accessor, component, width, array);
  return true;
}
