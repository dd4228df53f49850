#include "server/import/gltf/draco_mesh.h"

#include <draco/compression/decode.h>

struct DracoMesh {
  draco::Mesh decoded;
};

DracoMesh *draco_mesh_create(const uint8_t *data, size_t size) try {
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char *>(data), size);
  auto mesh = std::make_unique<DracoMesh>();
  if (!draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh->decoded).ok()) {
    return nullptr;
  }
  for (int32_t i = 0; i < mesh->decoded.num_attributes(); i++) {
    mesh->decoded.attribute(i)->set_normalized(false);
  }
  return mesh.release();
} catch (const std::exception &) { // a damaged count can ask for any amount of memory
  return nullptr;
}

void draco_mesh_destroy(DracoMesh *mesh) { delete mesh; }

size_t draco_mesh_vertex_count(const DracoMesh *mesh) { return mesh->decoded.num_points(); }

size_t draco_mesh_index_count(const DracoMesh *mesh) {
  return size_t{3} * mesh->decoded.num_faces();
}

void draco_mesh_read_indices(const DracoMesh *mesh, double *indices) {
  for (draco::FaceIndex face(0); face < mesh->decoded.num_faces(); ++face) {
    for (draco::PointIndex corner : mesh->decoded.face(face)) {
      *indices++ = corner.value();
    }
  }
}

bool draco_mesh_read_attribute(const DracoMesh *mesh, uint32_t id, size_t width, double *values) {
  const draco::PointAttribute *attribute = mesh->decoded.GetAttributeByUniqueId(id);
  bool ok = attribute != nullptr && static_cast<size_t>(attribute->num_components()) == width;
  for (draco::PointIndex point(0); ok && point < mesh->decoded.num_points(); ++point) {
    ok = attribute->ConvertValue(attribute->mapped_index(point), values + point.value() * width);
  }
  return ok;
}
