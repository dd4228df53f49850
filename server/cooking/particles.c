#include "server/cooking/particles.h"

#include <stdlib.h>

#include "common/base/memory.h"

// Each member is an array, so that the compiler can use vector instructions.
typedef struct CandidateArrays {
  size_t count;
  float *x;
  float *y;
  float *z;
  float *weight;
  int32_t *score; // the float bits of each weighted squared distance, which sort as the floats do
} CandidateArrays;

// In square voxels. A candidate with a smaller score duplicates a particle.
static const float min_score = 0.01f;
static const float tip_weight = 64;

// The farthest vertices so far. The directions are tilted a little, so that on a flat side a corner
// wins.
typedef struct ParticleTipSearch {
  float directions[3][PARTICLE_TIPS];
  float farthest[PARTICLE_TIPS];
} ParticleTipSearch;

// The directions point to the outer points of a 5 x 5 x 5 lattice.
static ParticleTipSearch start_tip_search(void) {
  const float tilts[] = {0.002f, 0.003f, 0.005f};
  ParticleTipSearch search;
  int count = 0;
  for (int point = 0; point < 125; point++) {
    const int steps[] = {point % 5 - 2, point / 5 % 5 - 2, point / 25 - 2};
    if (max_int(abs(steps[0]), max_int(abs(steps[1]), abs(steps[2]))) == 2) {
      for (int axis = 0; axis < 3; axis++) {
        search.directions[axis][count] = (float)steps[axis] + tilts[axis];
      }
      search.farthest[count++] = -INFINITY;
    }
  }
  return search;
}

// Few vertices are tips, so the first loop only tests, which lets the compiler vectorize it.
static void try_tip(ParticleTipSearch *search, Vec3 vertex, Vec3 *tips) {
  float reaches[PARTICLE_TIPS];
  int is_farther = 0;
  for (int i = 0; i < PARTICLE_TIPS; i++) {
    reaches[i] = search->directions[0][i] * vertex.x + search->directions[1][i] * vertex.y +
                 search->directions[2][i] * vertex.z;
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
  ParticleTipSearch search = start_tip_search();
  bool *seen = memory_zeroed(mesh->vertex_count, sizeof *seen);
  for (uint32_t i = 0; i < mesh->triangle_count; i++) {
    const uint32_t *indices = mesh->triangles[i];
    Vec3 corners[3];
    for (int corner = 0; corner < 3; corner++) {
      corners[corner] = v3_scale(v3_sub(mesh->vertices[indices[corner]], low), scale);
    }
    Vec3 across = v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0]));
    for (int corner = 0; corner < 3 && v3_max_component(v3_abs(across)) > 0; corner++) {
      if (!seen[indices[corner]]) {
        seen[indices[corner]] = true;
        try_tip(&search, corners[corner], tips);
      }
    }
  }
  free(seen);
}

static void add_candidate(CandidateArrays *arrays, Vec3 point, float weight) {
  arrays->x[arrays->count] = point.x;
  arrays->y[arrays->count] = point.y;
  arrays->z[arrays->count] = point.z;
  arrays->weight[arrays->count++] = weight;
}

static CandidateArrays gather(const ParticleCandidate *candidates, size_t count, const Vec3 *tips) {
  size_t most = count + PARTICLE_TIPS;
  float *columns = memory_resize(NULL, 4 * most, sizeof *columns);
  CandidateArrays arrays = {0,
                            columns,
                            columns + most,
                            columns + 2 * most,
                            columns + 3 * most,
                            memory_resize(NULL, most, sizeof *arrays.score)};
  for (size_t i = 0; i < count; i++) {
    if (candidates[i].rank <= RANK_CORNER) {
      add_candidate(&arrays, candidates[i].point, (float)(1U << (2 * candidates[i].rank)));
    }
  }
  // With no candidate the grid has missed the whole surface, and tips alone make no shape.
  for (size_t i = 0; arrays.count > 0 && i < PARTICLE_TIPS; i++) {
    add_candidate(&arrays, tips[i], tip_weight);
  }
  return arrays;
}

static void reset_scores(CandidateArrays *arrays) {
  for (size_t i = 0; i < arrays->count; i++) {
    arrays->score[i] = 0x7f800000; // infinity
  }
}

// Lowers the scores to account for a new particle, and returns the candidate with the highest.
static size_t update_scores(CandidateArrays *arrays, Vec3 particle) {
  int32_t largest = 0;
  for (size_t i = 0; i < arrays->count; i++) {
    float x = arrays->x[i] - particle.x;
    float y = arrays->y[i] - particle.y;
    float z = arrays->z[i] - particle.z;
    float score = (x * x + y * y + z * z) * arrays->weight[i];
    int32_t bits = 0;
    memcpy(&bits, &score, sizeof bits);
    arrays->score[i] = min_int(arrays->score[i], bits);
    largest = max_int(largest, arrays->score[i]);
  }
  size_t best = 0;
  while (best + 1 < arrays->count && arrays->score[best] != largest) {
    best++;
  }
  return best;
}

uint32_t particles_choose(const ParticleCandidate *candidates, size_t count, const Vec3 *tips,
                          uint32_t budget, Vec3 *particles) {
  CandidateArrays arrays = gather(candidates, count, tips);
  uint32_t chosen = 0;
  if (arrays.count > 0) {
    // The first particle is the candidate farthest from an arbitrary one.
    reset_scores(&arrays);
    size_t next = update_scores(&arrays, v3(arrays.x[0], arrays.y[0], arrays.z[0]));
    reset_scores(&arrays);
    while (chosen < budget && float_of_bits((uint32_t)arrays.score[next]) > min_score) {
      particles[chosen] = v3(arrays.x[next], arrays.y[next], arrays.z[next]);
      next = update_scores(&arrays, particles[chosen++]);
    }
  }
  free(arrays.x);
  free(arrays.score);
  return chosen;
}
