#include "server/import/gltf/primitive.h"

#include <stdio.h>
#include <stdlib.h>

enum { MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN };

// Where a primitive's attributes come from.
typedef struct GltfAttributeSource {
  GltfDocument *document;
  const json_t *attributes;
  DracoMesh *draco; // may be NULL
  const json_t *draco_ids;
} GltfAttributeSource;

static bool read_attribute(const GltfAttributeSource *source, const char *name, size_t width,
                           GltfArray *array, Status *status) {
  const json_t *index = json_object_get(source->attributes, name);
  const json_t *id = json_object_get(source->draco_ids, name);
  return id != NULL ? gltf_accessor_read_draco(source->document, index, width, source->draco, id,
                                               array, status)
                    : gltf_accessor_read(source->document, index, width, array, status);
}

static bool check_count(const GltfArray *array, const GltfArray *positions, Status *status) {
  return array->count == positions->count ||
         status_fail(status, STATUS_INVALID, "", "a primitive's attributes differ in length");
}

static bool apply_morph_targets(GltfDocument *document, const json_t *targets,
                                const json_t *weights, const GltfArray *positions, Status *status) {
  bool ok = true;
  for (size_t target = 0; ok && target < json_array_size(targets); target++) {
    double weight = json_number_value(json_array_get(weights, target));
    const json_t *index = json_object_get(json_array_get(targets, target), "POSITION");
    GltfArray offsets = {0};
    ok = weight == 0 || index == NULL ||
         (gltf_accessor_read(document, index, 3, &offsets, status) &&
          check_count(&offsets, positions, status));
    for (size_t i = 0; ok && i < 3 * offsets.count; i++) {
      positions->values[i] += weight * offsets.values[i];
    }
    free(offsets.values);
  }
  return ok;
}

// For each vertex, the weighted sum of where its joints take it, and the sum of the weights.
typedef struct GltfSkinBlend {
  double point[3];
  double weight;
} GltfSkinBlend;

static bool blend_joints(const GltfPose *pose, const GltfArray *joints, const GltfArray *weights,
                         const GltfArray *positions, GltfSkinBlend *blends, Status *status) {
  for (size_t i = 0; i < 4 * positions->count; i++) {
    double weight = weights->values[i];
    if (weight == 0) {
      continue;
    }
    if (!(joints->values[i] >= 0 && joints->values[i] < (double)pose->joint_count)) {
      return status_fail(status, STATUS_INVALID, "", "a vertex names a joint that is not there");
    }
    double moved[3];
    gltf_transform_point(&pose->joints[(size_t)joints->values[i]], positions->values + i / 4 * 3,
                         moved);
    for (size_t axis = 0; axis < 3; axis++) {
      blends[i / 4].point[axis] += weight * moved[axis];
    }
    blends[i / 4].weight += weight;
  }
  return true;
}

static bool apply_skin(const GltfAttributeSource *source, const GltfPose *pose,
                       const GltfArray *positions, Status *status) {
  GltfSkinBlend *blends = memory_zeroed(positions->count, sizeof *blends);
  bool ok = true;
  for (unsigned set = 0; ok; set++) {
    char joints_name[32];
    char weights_name[32];
    snprintf(joints_name, sizeof joints_name, "JOINTS_%u", set);
    snprintf(weights_name, sizeof weights_name, "WEIGHTS_%u", set);
    if (json_object_get(source->attributes, joints_name) == NULL) {
      break;
    }
    GltfArray joints = {0};
    GltfArray weights = {0};
    ok = read_attribute(source, joints_name, 4, &joints, status) &&
         read_attribute(source, weights_name, 4, &weights, status) &&
         check_count(&joints, positions, status) && check_count(&weights, positions, status) &&
         blend_joints(pose, &joints, &weights, positions, blends, status);
    free(joints.values);
    free(weights.values);
  }
  for (size_t i = 0; i < 3 * positions->count; i++) {
    if (blends[i / 3].weight > 0) {
      positions->values[i] = blends[i / 3].point[i % 3] / blends[i / 3].weight;
    }
  }
  free(blends);
  return ok;
}

static bool read_indices(const GltfAttributeSource *source, const json_t *index,
                         size_t vertex_count, GltfArray *indices, Status *status) {
  if (source->draco == NULL && index != NULL) {
    return gltf_accessor_read(source->document, index, 1, indices, status);
  }
  indices->count = source->draco != NULL ? draco_mesh_index_count(source->draco) : vertex_count;
  indices->values = memory_zeroed(indices->count, sizeof *indices->values);
  if (source->draco != NULL) {
    draco_mesh_read_indices(source->draco, indices->values);
    return true;
  }
  for (size_t i = 0; i < indices->count; i++) {
    indices->values[i] = (double)i;
  }
  return true;
}

static bool list_triangles(const GltfArray *indices, size_t mode, GltfPrimitive *primitive,
                           Status *status) {
  for (size_t i = 0; i + 2 < indices->count; i += mode == MODE_TRIANGLES ? 3 : 1) {
    size_t swap = mode == MODE_STRIP ? i % 2 : 0;
    const size_t corners[] = {mode == MODE_FAN ? 0 : i, i + 1 + swap, i + 2 - swap};
    for (size_t corner = 0; corner < 3; corner++) {
      double index = indices->values[corners[corner]];
      if (!(index >= 0 && index < (double)primitive->positions.count)) {
        return status_fail(status, STATUS_INVALID, "", "a face names a vertex that is not there");
      }
      array_push(&primitive->indices, (uint32_t)index);
    }
  }
  return true;
}

static bool decode_draco(const json_t *extension, GltfAttributeSource *source, Status *status) {
  GltfBytes bytes = {0};
  if (!gltf_view_bytes(source->document, json_object_get(extension, "bufferView"), &bytes,
                       status)) {
    return false;
  }
  source->draco = draco_mesh_create(bytes.data, bytes.size);
  source->draco_ids = json_object_get(extension, "attributes");
  return source->draco != NULL || status_fail(status, STATUS_INVALID, "",
                                              "its KHR_draco_mesh_compression data do not decode");
}

bool gltf_primitive_init(GltfPrimitive *primitive, GltfDocument *document, const json_t *json,
                         const GltfPose *pose, Status *status) {
  *primitive = (GltfPrimitive){0};
  GltfAttributeSource source = {.document = document,
                                .attributes = json_object_get(json, "attributes")};
  size_t mode = gltf_read_uint(json_object_get(json, "mode"), MODE_TRIANGLES);
  if (mode < MODE_TRIANGLES || mode > MODE_FAN ||
      json_object_get(source.attributes, "POSITION") == NULL) {
    return true;
  }
  primitive->is_skinned =
      pose->joint_count > 0 && json_object_get(source.attributes, "JOINTS_0") != NULL;
  const json_t *draco = gltf_extension(json, "KHR_draco_mesh_compression");
  GltfArray *positions = &primitive->positions;
  GltfArray indices = {0};
  bool ok =
      (draco == NULL || decode_draco(draco, &source, status)) &&
      read_attribute(&source, "POSITION", 3, positions, status) &&
      apply_morph_targets(document, json_object_get(json, "targets"), pose->morph_weights,
                          positions, status) &&
      (!primitive->is_skinned || apply_skin(&source, pose, positions, status)) &&
      read_indices(&source, json_object_get(json, "indices"), positions->count, &indices, status) &&
      list_triangles(&indices, draco != NULL ? MODE_TRIANGLES : mode, primitive, status);
  free(indices.values);
  draco_mesh_destroy(source.draco);
  return ok;
}

void gltf_primitive_deinit(GltfPrimitive *primitive) {
  free(primitive->positions.values);
  array_free(&primitive->indices);
}
