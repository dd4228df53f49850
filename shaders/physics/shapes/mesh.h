// The voxelized mesh: an SDF, and particles on its surface. body_properties.h gives its layout in
// the shape pool, and shape.h describes the operations.
#ifndef JOUNCE_SHADERS_PHYSICS_SHAPES_MESH_H
#define JOUNCE_SHADERS_PHYSICS_SHAPES_MESH_H

#include "shaders/physics/records/level_layout.h"
#include "shaders/physics/shapes/geometry.h"

// In voxels: the most by which a thin part's SDF reaches past its surface.
#define MESH_PADDING 0.75f
// Solid fields are sampled at this many of each cluster's particles, the best ones.
#define MESH_SAMPLES_PER_CLUSTER (COOKED_MAX_SAMPLES / SHAPE_CLUSTERS)
// This many particles cost about as much as a pair of boxes.
#define MESH_PARTICLES_PER_TEST 16u

#define MESH_FLOAT(mesh, word) float_of_bits(SHAPE_WORD(mesh, word))

SHARED Vec3 mesh_vector(ShapeGeometry mesh, uint32_t word) {
  return v3(MESH_FLOAT(mesh, word), MESH_FLOAT(mesh, word + 1u), MESH_FLOAT(mesh, word + 2u));
}

// The voxels along an axis.
SHARED uint32_t sdf_side(SdfRef grid, uint32_t axis) { return grid.sides >> 8u * axis & 255u; }

SHARED uint32_t sdf_first_particle_word(SdfRef grid) {
  return grid.first_word + SHAPE_CLUSTERS * CLUSTER_WORDS;
}

SHARED uint32_t sdf_first_voxel_word(SdfRef grid) {
  return sdf_first_particle_word(grid) + SHAPE_CLUSTERS * grid.cluster_size * PARTICLE_WORDS;
}

// Where a particle is stored. `number` takes the best particle of each cluster, then the second
// best of each, and so on.
SHARED uint32_t mesh_particle_index(SdfRef grid, uint32_t number) {
  return number % SHAPE_CLUSTERS * grid.cluster_size + number / SHAPE_CLUSTERS;
}

// The bone of a particle, in voxels.
SHARED Bone mesh_bone(ShapeGeometry mesh, uint32_t number) {
  SdfRef grid = mesh.grid;
  uint32_t word = sdf_first_voxel_word(grid) +
                  sdf_side(grid, 0u) * sdf_side(grid, 1u) * sdf_side(grid, 2u) +
                  mesh_particle_index(grid, number) * BONE_WORDS;
  Bone bone = {mesh_vector(mesh, word), mesh_vector(mesh, word + 3u)};
  return bone;
}

// The bilinear interpolation of four voxels that have the same z, and its slopes.
STRUCT(SdfLayer) {
  float distance;
  float x_slope;
  float y_slope;
};

SHARED SdfLayer sdf_layer(ShapeGeometry mesh, uint32_t word, uint32_t row_words, Vec3 part) {
  float near_low = MESH_FLOAT(mesh, word);
  float far_low = MESH_FLOAT(mesh, word + row_words);
  float near_high = MESH_FLOAT(mesh, word + 1u);
  float far_high = MESH_FLOAT(mesh, word + row_words + 1u);
  float near_row = mix_float(near_low, near_high, part.x);
  float far_row = mix_float(far_low, far_high, part.x);
  SdfLayer layer = {mix_float(near_row, far_row, part.y),
                    mix_float(near_high - near_low, far_high - far_low, part.y),
                    far_row - near_row};
  return layer;
}

SHARED DistanceSample mesh_shape_distance(ShapeGeometry mesh, Vec3 point) {
  uint32_t columns = sdf_side(mesh.grid, 0u);
  uint32_t rows = sdf_side(mesh.grid, 1u);
  uint32_t layers = sdf_side(mesh.grid, 2u);
  Vec3 last = v3(TO_FLOAT(columns - 1u), TO_FLOAT(rows - 1u), TO_FLOAT(layers - 1u));
  Vec3 at = v3_add_scaled(v3_divide(point, mesh.grid.voxel_size), last, 0.5f);
  Vec3 inside = v3_clamp(at, v3_all(0.0f), last);
  uint32_t x = min_uint(TO_UINT(inside.x), columns - 2u);
  uint32_t y = min_uint(TO_UINT(inside.y), rows - 2u);
  uint32_t z = min_uint(TO_UINT(inside.z), layers - 2u);
  Vec3 part = v3_sub(inside, v3(TO_FLOAT(x), TO_FLOAT(y), TO_FLOAT(z)));
  uint32_t word = sdf_first_voxel_word(mesh.grid) + (z * rows + y) * columns + x;
  SdfLayer low = sdf_layer(mesh, word, columns, part);
  SdfLayer high = sdf_layer(mesh, word + rows * columns, columns, part);

  Vec3 slope = v3(mix_float(low.x_slope, high.x_slope, part.z),
                  mix_float(low.y_slope, high.y_slope, part.z), high.distance - low.distance);
  DistanceSample reading = {mix_float(low.distance, high.distance, part.z), v3_unit(slope)};
  if (v3_differs(at, inside)) {
    // Outside the SDF, measure from the surface point that is nearest to the SDF's border.
    Vec3 away = v3_add_scaled(v3_sub(at, inside), reading.normal, reading.distance);
    reading.distance = v3_length(away);
    reading.normal = v3_unit(away);
  }
  reading.distance *= mesh.grid.voxel_size;
  return reading;
}

SHARED uint32_t mesh_sample_count(SdfRef grid) {
  return SHAPE_CLUSTERS * min_uint(grid.cluster_size, MESH_SAMPLES_PER_CLUSTER);
}

SHARED ShapeSample mesh_sample(ShapeGeometry mesh, uint32_t number) {
  uint32_t word =
      sdf_first_particle_word(mesh.grid) + mesh_particle_index(mesh.grid, number) * PARTICLE_WORDS;
  Vec3 point = v3_scale(mesh_vector(mesh, word), mesh.grid.voxel_size);
  ShapeSample found = {point, -CONTACT_SLOP * v3_length(point) / v3_length(mesh.core), 0.0f,
                       rim_none()};
  return found;
}

SHARED float mesh_shape_padding(SdfRef grid) { return MESH_PADDING * grid.voxel_size; }

SHARED uint32_t mesh_shape_cost(SdfRef grid) {
  return grid.cluster_size * SHAPE_CLUSTERS / MESH_PARTICLES_PER_TEST;
}

#endif
