#include "server/cooking/clusters.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "shaders/physics/records/constants.h"

enum { RING_SAMPLES = 8 };

typedef struct ClusterMember {
  float key; // the current sort key
  uint32_t particle;
} ClusterMember;

// The patch of surface that a particle stands for.
typedef struct SurfacePatch {
  Vec3 normal;
  float cone; // the angle by which the normal varies within the patch
  Vec3 edge;  // half of the straight, sharp edge through the patch; zero if there is none
} SurfacePatch;

static Vec3 most_different_normal(const Vec3 *ring, Vec3 normal) {
  Vec3 least = normal;
  for (int i = 0; i < RING_SAMPLES; i++) {
    least = v3_dot(ring[i], normal) < v3_dot(least, normal) ? ring[i] : least;
  }
  return least;
}

static bool edge_continues(SdfGrid grid, Vec3 point, Vec3 normal, Vec3 to) {
  Vec3 end = v3_add(point, to);
  return fabsf(sdf_grid_sample(grid, end) - sdf_grid_sample(grid, point)) < 0.25f &&
         v3_dot(v3_unit(sdf_grid_gradient(grid, end)), normal) > 0.9f;
}

static SurfacePatch measure_patch(SdfGrid grid, Vec3 point, float radius) {
  Vec3 gradient = sdf_grid_gradient(grid, point);
  if (v3_length(gradient) < MEDIAL_GRADIENT) {
    return (SurfacePatch){v3(0, 1, 0), GLM_PIf, v3_all(0)};
  }
  Vec3 normal = v3_unit(gradient);
  Vec3 u = v3_unit(v3_cross(normal, fabsf(normal.y) < 0.7f ? v3(0, 1, 0) : v3(1, 0, 0)));
  Axes frame = {u, v3_cross(normal, u), normal};
  Vec3 ring[RING_SAMPLES];
  for (int i = 0; i < RING_SAMPLES; i++) {
    float angle = (float)(2 * M_PI * i / RING_SAMPLES);
    Vec3 offset = v3(radius * cosf(angle), radius * sinf(angle), 0.25f);
    ring[i] = v3_unit(sdf_grid_gradient(grid, v3_add(point, axes_to_world(frame, offset))));
  }
  Vec3 one_face = most_different_normal(ring, normal);
  SurfacePatch patch = {normal, acosf(clamp_float(v3_dot(one_face, normal), -1, 1)), v3_all(0)};
  Vec3 along =
      v3_unit(v3_reject(v3_cross(one_face, most_different_normal(ring, one_face)), normal));
  for (int halves = 1; halves <= 2 && patch.cone >= PROBE_SMOOTH; halves++) {
    Vec3 edge = v3_scale(along, 0.5f * radius * (float)halves);
    if (!edge_continues(grid, point, normal, edge) ||
        !edge_continues(grid, point, normal, v3_scale(edge, -1))) {
      break;
    }
    patch.edge = edge;
  }
  return patch;
}

static int compare_members(const void *left, const void *right) {
  const ClusterMember *a = left;
  const ClusterMember *b = right;
  return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                          : (a->particle > b->particle) - (a->particle < b->particle);
}

static Box bound_members(const Vec3 *particles, const ClusterMember *members, uint32_t count) {
  Vec3 low = v3_all(INFINITY);
  Vec3 high = v3_all(-INFINITY);
  for (uint32_t i = 0; i < count; i++) {
    low = v3_min(low, particles[members[i].particle]);
    high = v3_max(high, particles[members[i].particle]);
  }
  return (Box){v3_scale(v3_add(low, high), 0.5f), v3_scale(v3_sub(high, low), 0.5f)};
}

// Sorts along the longest side, so that the two halves are compact.
static void sort_for_halving(const Vec3 *particles, ClusterMember *members, uint32_t count) {
  Vec3 extent = bound_members(particles, members, count).extent;
  int axis = extent.x == v3_max_component(extent) ? 0 : (extent.y >= extent.z ? 1 : 2);
  for (uint32_t i = 0; i < count; i++) {
    members[i].key = particles[members[i].particle].raw[axis];
  }
  qsort(members, count, sizeof *members, compare_members);
}

uint32_t clusters_size(uint32_t particle_count) {
  return (particle_count + SHAPE_CLUSTERS - 1) / SHAPE_CLUSTERS;
}

uint32_t clusters_words(uint32_t particle_count) {
  return SHAPE_CLUSTERS * (CLUSTER_WORDS + clusters_size(particle_count) * PARTICLE_WORDS);
}

static float *write_vector(float *words, Vec3 vector) {
  memcpy(words, vector.raw, sizeof vector.raw);
  return words + 3;
}

void clusters_write(SdfGrid grid, const Vec3 *particles, uint32_t count, float area, float *words,
                    Vec3 *ordered) {
  uint32_t size = clusters_size(count);
  uint32_t total = size * SHAPE_CLUSTERS;
  ClusterMember *members = memory_zeroed(total, sizeof *members);
  for (uint32_t i = 0; i < total; i++) {
    members[i].particle = i % count;
  }
  for (uint32_t run = total; run > size; run /= 2) {
    for (uint32_t first = 0; first < total; first += run) {
      sort_for_halving(particles, members + first, run);
    }
  }
  Vec3 middle = sdf_grid_center(grid);
  float patch_radius = max_float(0.6f * sqrtf(area / (float)count), 1.5f);
  float *probes = words + (size_t)SHAPE_CLUSTERS * CLUSTER_WORDS;
  for (ClusterMember *cluster = members; cluster < members + total; cluster += size) {
    for (uint32_t i = 0; i < size; i++) {
      cluster[i].key = 0;
    }
    qsort(cluster, size, sizeof *cluster, compare_members);
    Vec3 center = bound_members(particles, cluster, size).center;
    float radius = 0;
    for (uint32_t i = 0; i < size; i++) {
      Vec3 point = particles[cluster[i].particle];
      SurfacePatch patch = measure_patch(grid, point, patch_radius);
      *ordered++ = point;
      probes = write_vector(write_vector(probes, v3_sub(point, middle)), patch.normal);
      *probes++ = patch.cone;
      probes = write_vector(probes, patch.edge);
      radius = max_float(radius, v3_length(v3_sub(point, center)) + v3_length(patch.edge));
    }
    words = write_vector(words, v3_sub(center, middle));
    *words++ = radius;
  }
  free(members);
}
