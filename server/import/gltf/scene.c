#include "server/import/gltf/scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/geometry/mesh.h"
#include "server/import/gltf/primitive.h"

typedef struct GltfSceneNode {
  GltfTransform world;
  bool has_parent;
  bool is_shown;
} GltfSceneNode;

typedef struct GltfFlattener {
  GltfDocument document;
  GltfSceneNode *nodes;
  double scale;
  Bytes *vertices;
  Bytes *triangles;
  MeshGroups *groups;
  MeshGroup group; // of the primitive in hand, for its first instance
} GltfFlattener;

// The parts of a transform, in a node and in EXT_mesh_gpu_instancing.
enum { TRANSFORM_PART_COUNT = 3 };
static const struct {
  const char *node_key;
  const char *instance_key;
  size_t width;
  double absent[4];
} parts[TRANSFORM_PART_COUNT] = {{"translation", "TRANSLATION", 3, {0, 0, 0}},
                                 {"rotation", "ROTATION", 4, {0, 0, 0, 1}},
                                 {"scale", "SCALE", 3, {1, 1, 1}}};

// Leaves `numbers` as they are if the node does not have the key.
static bool read_numbers(const json_t *node, const char *key, size_t count, double *numbers,
                         Status *status) {
  const json_t *list = json_object_get(node, key);
  for (size_t i = 0; list != NULL && i < count; i++) {
    if (json_array_size(list) != count || !json_is_number(json_array_get(list, i))) {
      return status_fail(status, STATUS_INVALID, "", "a node's %s needs %zu numbers", key, count);
    }
    numbers[i] = json_number_value(json_array_get(list, i));
  }
  return true;
}

static bool read_local_transform(const json_t *node, GltfTransform *local, Status *status) {
  double numbers[TRANSFORM_PART_COUNT][4];
  for (size_t i = 0; i < TRANSFORM_PART_COUNT; i++) {
    memcpy(numbers[i], parts[i].absent, sizeof numbers[i]);
    if (!read_numbers(node, parts[i].node_key, parts[i].width, numbers[i], status)) {
      return false;
    }
  }
  *local = gltf_transform_compose(numbers[0], numbers[1], numbers[2]);
  return read_numbers(node, "matrix", 16, (double *)local, status);
}

static bool refuse_graph(Status *status) {
  return status_fail(status, STATUS_INVALID, "", "its nodes do not form trees");
}

static bool find_parents(GltfFlattener *flattener, const json_t *nodes, Status *status) {
  for (size_t parent = 0; parent < json_array_size(nodes); parent++) {
    const json_t *node = json_array_get(nodes, parent);
    const json_t *children = json_object_get(node, "children");
    if (!read_local_transform(node, &flattener->nodes[parent].world, status)) {
      return false;
    }
    for (size_t i = 0; i < json_array_size(children); i++) {
      size_t child = gltf_read_uint(json_array_get(children, i), 0);
      if (child >= json_array_size(nodes) || flattener->nodes[child].has_parent) {
        return refuse_graph(status);
      }
      flattener->nodes[child].has_parent = true;
    }
  }
  return true;
}

// A file with no scenes shows all its nodes.
static bool show_roots(GltfFlattener *flattener, size_t count, Status *status) {
  const json_t *scenes = json_object_get(flattener->document.json, "scenes");
  const json_t *scene =
      json_array_get(scenes, gltf_read_uint(json_object_get(flattener->document.json, "scene"), 0));
  const json_t *roots = json_object_get(scene, "nodes");
  for (size_t i = 0; i < count; i++) {
    flattener->nodes[i].is_shown = json_array_size(scenes) == 0;
  }
  for (size_t i = 0; i < json_array_size(roots); i++) {
    if (gltf_entry(&flattener->document, "nodes", json_array_get(roots, i), status) == NULL) {
      return false;
    }
    flattener->nodes[gltf_read_uint(json_array_get(roots, i), 0)].is_shown = true;
  }
  return true;
}

// Traverses breadth first from the roots, so that a deep hierarchy cannot overflow the stack.
static bool compute_world_transforms(GltfFlattener *flattener, const json_t *nodes,
                                     Status *status) {
  size_t count = json_array_size(nodes);
  size_t *queue = memory_zeroed(count, sizeof *queue);
  size_t queued = 0;
  for (size_t i = 0; i < count; i++) {
    queue[queued] = i;
    queued += !flattener->nodes[i].has_parent;
  }
  for (size_t at = 0; at < queued; at++) {
    const GltfSceneNode *parent = &flattener->nodes[queue[at]];
    const json_t *children = json_object_get(json_array_get(nodes, queue[at]), "children");
    for (size_t i = 0; i < json_array_size(children); i++) {
      queue[queued] = gltf_read_uint(json_array_get(children, i), 0);
      GltfSceneNode *child = &flattener->nodes[queue[queued++]];
      child->world = gltf_transform_multiply(&parent->world, &child->world);
      child->is_shown |= parent->is_shown;
    }
  }
  free(queue);
  return queued == count || refuse_graph(status);
}

typedef ARRAY(GltfTransform) GltfTransformArray;

// Appends a transform for each joint.
static bool read_joints(GltfFlattener *flattener, const json_t *index,
                        GltfTransformArray *transforms, Status *status) {
  const json_t *skin = gltf_entry(&flattener->document, "skins", index, status);
  const json_t *joints = json_object_get(skin, "joints");
  const json_t *matrices = json_object_get(skin, "inverseBindMatrices");
  GltfArray binds = {0};
  bool ok = skin != NULL && (matrices == NULL || gltf_accessor_read(&flattener->document, matrices,
                                                                    16, &binds, status));
  for (size_t i = 0; ok && i < json_array_size(joints); i++) {
    const json_t *joint = json_array_get(joints, i);
    GltfTransform bind = gltf_transform_identity();
    if (i < binds.count) {
      memcpy(&bind, binds.values + 16 * i, sizeof bind);
    }
    ok = gltf_entry(&flattener->document, "nodes", joint, status) != NULL;
    if (ok) {
      bind = gltf_transform_multiply(&flattener->nodes[gltf_read_uint(joint, 0)].world, &bind);
      array_push(transforms, bind);
    }
  }
  free(binds.values);
  return ok;
}

// A node without instancing has one instance, with no parts.
typedef struct GltfInstances {
  GltfArray parts[TRANSFORM_PART_COUNT];
  size_t count;
} GltfInstances;

static bool read_instances(GltfDocument *document, const json_t *node, GltfInstances *instances,
                           Status *status) {
  const json_t *attributes =
      json_object_get(gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
  bool is_counted = false;
  instances->count = 1;
  for (size_t i = 0; i < TRANSFORM_PART_COUNT; i++) {
    const json_t *index = json_object_get(attributes, parts[i].instance_key);
    if (index == NULL) {
      continue;
    }
    if (!gltf_accessor_read(document, index, parts[i].width, &instances->parts[i], status)) {
      return false;
    }
    if (is_counted && instances->parts[i].count != instances->count) {
      return status_fail(status, STATUS_INVALID, "", "a node's instances differ in length");
    }
    instances->count = instances->parts[i].count;
    is_counted = true;
  }
  return true;
}

static GltfTransform instance_transform(const GltfInstances *instances, size_t instance) {
  const double *numbers[TRANSFORM_PART_COUNT];
  for (size_t i = 0; i < TRANSFORM_PART_COUNT; i++) {
    const double *values = instances->parts[i].values;
    numbers[i] = values != NULL ? values + instance * parts[i].width : parts[i].absent;
  }
  return gltf_transform_compose(numbers[0], numbers[1], numbers[2]);
}

static void append_copy(GltfFlattener *flattener, const GltfPrimitive *primitive,
                        const GltfTransform *transform, bool is_mirrored) {
  uint32_t first = (uint32_t)(flattener->vertices->size / sizeof(float[3]));
  for (size_t i = 0; i < primitive->positions.count; i++) {
    double point[3];
    gltf_transform_point(transform, primitive->positions.values + 3 * i, point);
    const float vertex[] = {(float)(point[0] * flattener->scale),
                            (float)(point[1] * flattener->scale),
                            (float)(point[2] * flattener->scale)};
    bytes_append(flattener->vertices, vertex, sizeof vertex);
  }
  for (size_t i = 0; i < primitive->indices.count; i += 3) {
    const uint32_t *corners = &primitive->indices.items[i];
    const uint32_t triangle[] = {first + corners[0], first + corners[1 + is_mirrored],
                                 first + corners[2 - is_mirrored]};
    bytes_append(flattener->triangles, triangle, sizeof triangle);
  }
}

static bool append_primitive(GltfFlattener *flattener, const GltfPrimitive *primitive,
                             const GltfPose *pose, const GltfTransform *world,
                             const GltfInstances *instances, Status *status) {
  size_t copies = primitive->indices.count == 0 ? 0 : primitive->is_skinned ? 1 : instances->count;
  if (flattener->vertices->size / sizeof(float[3]) + copies * primitive->positions.count >
          (size_t)MESH_MAX_VERTICES ||
      (flattener->triangles->size / sizeof(uint32_t) + copies * primitive->indices.count) / 3 >
          MESH_MAX_TRIANGLES) {
    return status_fail(status, STATUS_TOO_LARGE, "",
                       "its scene is over the limit of %d triangles or %d vertices",
                       MESH_MAX_TRIANGLES, MESH_MAX_VERTICES);
  }
  for (size_t i = 0; i < copies; i++) {
    GltfTransform transform = instance_transform(instances, i);
    transform = primitive->is_skinned ? gltf_transform_identity()
                                      : gltf_transform_multiply(world, &transform);
    append_copy(flattener, primitive, &transform,
                gltf_transform_mirrors(primitive->is_skinned ? pose->joints : &transform));
    if (flattener->groups != NULL) {
      MeshGroup group = flattener->group;
      group.triangle_count = (uint32_t)(primitive->indices.count / 3);
      group.object += i;
      array_push(flattener->groups, group);
    }
  }
  return true;
}

static void name_material(GltfFlattener *flattener, const json_t *primitive) {
  const json_t *index = json_object_get(primitive, "material");
  const json_t *materials = json_object_get(flattener->document.json, "materials");
  const char *name = json_string_value(
      json_object_get(json_array_get(materials, gltf_read_uint(index, 0)), "name"));
  snprintf(flattener->group.material, sizeof flattener->group.material, "%s",
           index != NULL && name != NULL ? name : "");
}

static bool append_node(GltfFlattener *flattener, const json_t *node, const GltfTransform *world,
                        Status *status) {
  const json_t *mesh =
      gltf_entry(&flattener->document, "meshes", json_object_get(node, "mesh"), status);
  const json_t *skin = json_object_get(node, "skin");
  GltfTransformArray joints = {0};
  GltfInstances instances = {0};
  bool ok = mesh != NULL && (skin == NULL || read_joints(flattener, skin, &joints, status)) &&
            read_instances(&flattener->document, node, &instances, status);
  const json_t *weights = json_object_get(node, "weights");
  GltfPose pose = {weights != NULL ? weights : json_object_get(mesh, "weights"), joints.items,
                   joints.count};
  const json_t *primitives = json_object_get(mesh, "primitives");
  for (size_t i = 0; ok && i < json_array_size(primitives); i++) {
    GltfPrimitive primitive;
    name_material(flattener, json_array_get(primitives, i));
    ok = gltf_primitive_init(&primitive, &flattener->document, json_array_get(primitives, i), &pose,
                             status) &&
         append_primitive(flattener, &primitive, &pose, world, &instances, status);
    gltf_primitive_deinit(&primitive);
  }
  for (size_t i = 0; i < TRANSFORM_PART_COUNT; i++) {
    free(instances.parts[i].values);
  }
  flattener->group.object += instances.count;
  array_free(&joints);
  return ok;
}

bool gltf_scene_read(const char *path, const Bytes *file, double scale, Bytes *vertices,
                     Bytes *triangles, MeshGroups *groups, Status *status) {
  GltfFlattener flattener = {
      .scale = scale, .vertices = vertices, .triangles = triangles, .groups = groups};
  bool ok = gltf_document_init(&flattener.document, path, file, status);
  const json_t *nodes = json_object_get(flattener.document.json, "nodes");
  size_t count = json_array_size(nodes);
  flattener.nodes = memory_zeroed(count, sizeof *flattener.nodes);
  ok = ok && find_parents(&flattener, nodes, status) && show_roots(&flattener, count, status) &&
       compute_world_transforms(&flattener, nodes, status);
  for (size_t i = 0; ok && i < count; i++) {
    const json_t *node = json_array_get(nodes, i);
    if (flattener.nodes[i].is_shown && json_object_get(node, "mesh") != NULL) {
      ok = append_node(&flattener, node, &flattener.nodes[i].world, status);
    }
  }
  free(flattener.nodes);
  gltf_document_deinit(&flattener.document);
  return ok;
}
