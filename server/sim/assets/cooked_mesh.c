#include "server/sim/assets/cooked_mesh.h"

#include <stdlib.h>

CookedMesh *cooked_mesh_create(uint32_t shape_type) {
  CookedMesh *cooked = memory_zeroed(1, sizeof *cooked);
  cooked->shape_type = shape_type;
  cooked->voxel_size = 1;
  return cooked;
}

void cooked_mesh_take_words(CookedMesh *cooked, Bytes *words) {
  cooked->word_count = (uint32_t)(words->size / sizeof *cooked->words);
  cooked->words = memory_resize(words->data, cooked->word_count, sizeof *cooked->words);
  *words = (Bytes){0};
}

void cooked_mesh_destroy(CookedMesh *cooked) {
  asset_release(cooked->asset);
  asset_release(cooked->surface);
  asset_release(cooked->materials);
  free(cooked->words);
  free(cooked->particles);
  free(cooked->hull);
  free(cooked->labels);
  free(cooked);
}

size_t cooked_mesh_bytes(const CookedMesh *cooked) {
  return sizeof *cooked + asset_size(cooked->asset) + cooked->word_count * sizeof *cooked->words +
         cooked->particle_count * sizeof *cooked->particles +
         (cooked->surface != NULL ? asset_size(cooked->surface) : 0) +
         (cooked->hull != NULL ? sizeof *cooked->hull : 0);
}

Asset *cook_desc_to_asset(const CookDesc *desc) {
  const Mesh *mesh = &desc->mesh;
  const uint32_t header[] = {mesh->vertex_count, mesh->triangle_count, desc->resolution,
                             desc->particle_budget};
  Asset *asset = asset_create();
  bytes_append(&asset->parts[0], header, sizeof header);
  bytes_append(&asset->parts[0], &desc->offset, sizeof desc->offset);
  bytes_append(&asset->parts[1], mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices);
  bytes_append(&asset->parts[2], mesh->triangles, mesh->triangle_count * sizeof *mesh->triangles);
  bytes_append(&asset->parts[3], desc->content, desc->content_size);
  asset_compute_id(asset);
  return asset;
}

Point cooked_mesh_point(const CookedMesh *cooked, Vec3 in_voxels) {
  return point_add_scaled(cooked->grid_origin, point_of_vector(in_voxels), cooked->voxel_size);
}
