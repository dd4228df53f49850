#include "geometry/particles.h"

#include <stdlib.h>

#include "base/memory.h"

// Each member is an array, so that the compiler can use vector instructions.
typedef struct Field {
  size_t count;
  float *x;
  float *y;
  float *z;
  float *weight;
  int32_t *claim; // the bits of its weighted squared distance, which order as the number does
} Field;

// In square voxels. A candidate with a smaller claim is a copy of some particle.
static const float least_claim = 0.01f;
static const float tip_weight = 64;

// The farthest vertices so far. The directions lean a little, so that on a flat side a corner wins.
typedef struct TipSearch {
  float ways[3][PARTICLE_TIPS];
  float farthest[PARTICLE_TIPS];
} TipSearch;

// Towards the outer points of a lattice of 5 x 5 x 5.
static TipSearch start_tip_search(void) {
  const float leans[] = {0.002f, 0.003f, 0.005f};
  TipSearch search;
  int count = 0;
  for (int point = 0; point < 125; point++) {
    const int steps[] = {point % 5 - 2, point / 5 % 5 - 2, point / 25 - 2};
    if (max_int(abs(steps[0]), max_int(abs(steps[1]), abs(steps[2]))) == 2) {
      for (int axis = 0; axis < 3; axis++) {
        search.ways[axis][count] = (float)steps[axis] + leans[axis];
      }
      search.farthest[count++] = -INFINITY;
    }
  }
  return search;
}

// Few vertices are tips, so the first loop only asks, and the compiler can vectorize it.
static void try_tip(TipSearch *search, Vec3 vertex, Vec3 *tips) {
  float reaches[PARTICLE_TIPS];
  int is_farther = 0;
  for (int i = 0; i < PARTICLE_TIPS; i++) {
    reaches[i] = search->ways[0][i] * vertex.x + search->ways[1][i] * vertex.y +
                 search->ways[2][i] * vertex.z;
    is_farther |= reaches[i] > search->farthest[i];
  }
  for (int i = 0; is_farther && i < PARTICLE_TIPS; i++) {
    if (reaches[i] > search->farthest[i]) {
      search->farthest[i] = reaches[i];
      tips[i] = vertex;
    }
  }
}

void particles_find_tips(const Mesh *mesh, Vec3 low, float scale, Vec3 *tips) {
  TipSearch search = start_tip_search();
  bool *seen = memory_zeroed(mesh->vertex_count, sizeof *seen);
  for (uint32_t i = 0; i < mesh->triangle_count; i++) {
    const uint32_t *indices = mesh->triangles[i];
    Vec3 corners[3];
    for (int corner = 0; corner < 3; corner++) {
      corners[corner] = v3_scale(v3_sub(mesh->vertices[indices[corner]], low), scale);
    }
    Vec3 across = v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0]));
    for (int corner = 0; corner < 3 && v3_largest(v3_abs(across)) > 0; corner++) {
      if (!seen[indices[corner]]) {
        seen[indices[corner]] = true;
        try_tip(&search, corners[corner], tips);
      }
    }
  }
  free(seen);
}

static void add_candidate(Field *field, Vec3 point, float weight) {
  field->x[field->count] = point.x;
  field->y[field->count] = point.y;
  field->z[field->count] = point.z;
  field->weight[field->count++] = weight;
}

static Field gather(const Candidate *candidates, size_t count, const Vec3 *tips) {
  size_t most = count + PARTICLE_TIPS;
  float *columns = memory_resize(NULL, 4 * most, sizeof *columns);
  Field field = {0,
                 columns,
                 columns + most,
                 columns + 2 * most,
                 columns + 3 * most,
                 memory_resize(NULL, most, sizeof *field.claim)};
  for (size_t i = 0; i < count; i++) {
    if (candidates[i].rank <= RANK_CORNER) {
      add_candidate(&field, candidates[i].point, (float)(1U << (2 * candidates[i].rank)));
    }
  }
  // With no candidate the grid has missed the whole surface, and tips alone make no shape.
  for (size_t i = 0; field.count > 0 && i < PARTICLE_TIPS; i++) {
    add_candidate(&field, tips[i], tip_weight);
  }
  return field;
}

static void forget_claims(Field *field) {
  for (size_t i = 0; i < field->count; i++) {
    field->claim[i] = 0x7f800000; // infinity
  }
}

// Lowers the claims by a new particle, and returns the candidate that has the largest.
static size_t lower_claims(Field *field, Vec3 particle) {
  int32_t largest = 0;
  for (size_t i = 0; i < field->count; i++) {
    float x = field->x[i] - particle.x;
    float y = field->y[i] - particle.y;
    float z = field->z[i] - particle.z;
    float claim = (x * x + y * y + z * z) * field->weight[i];
    int32_t bits = 0;
    memcpy(&bits, &claim, sizeof bits);
    field->claim[i] = min_int(field->claim[i], bits);
    largest = max_int(largest, field->claim[i]);
  }
  size_t best = 0;
  while (best + 1 < field->count && field->claim[best] != largest) {
    best++;
  }
  return best;
}

uint32_t particles_choose(const Candidate *candidates, size_t count, const Vec3 *tips,
                          uint32_t budget, Vec3 *particles) {
  Field field = gather(candidates, count, tips);
  uint32_t chosen = 0;
  if (field.count > 0) {
    // The first is the farthest from any one of them.
    forget_claims(&field);
    size_t next = lower_claims(&field, v3(field.x[0], field.y[0], field.z[0]));
    forget_claims(&field);
    while (chosen < budget && float_of_bits((uint32_t)field.claim[next]) > least_claim) {
      particles[chosen] = v3(field.x[next], field.y[next], field.z[next]);
      next = lower_claims(&field, particles[chosen++]);
    }
  }
  free(field.x);
  free(field.claim);
  return chosen;
}
