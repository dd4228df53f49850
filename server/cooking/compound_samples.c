#include "server/cooking/compound_samples.h"

#include "common/base/array.h"

// The directions go to the points of a grid on a cube, of this many a side.
enum { DIRECTIONS_ACROSS = 4 };

typedef struct SampleCandidate {
  CompoundSample sample;
  float spacing; // from the nearest that is chosen
} SampleCandidate;

typedef ARRAY(SampleCandidate) SampleCandidates;

static float reach_of(const CompoundSample *sample, Vec3 direction) {
  Rim rim = {sample->rim_axis, sample->rim_radius};
  Vec3 point = v3_add(sample->point, rim_offset(rim, v3_negate(direction)));
  return rim_meets_plane(rim, direction, v3_all(0)) ? v3_dot(point, direction) + sample->radius
                                                    : -INFINITY;
}

// Returns the new count, which is the old one if an equal sample is there.
static uint32_t choose(SampleCandidates *candidates, size_t index, CompoundSample *chosen,
                       uint32_t count) {
  if (candidates->items[index].spacing == 0) {
    return count;
  }
  chosen[count] = candidates->items[index].sample;
  for (SampleCandidate *other = candidates->items; other < candidates->items + candidates->count;
       other++) {
    float apart = v3_length(v3_sub(other->sample.point, chosen[count].point)) +
                  fabsf(other->sample.radius - chosen[count].radius) +
                  fabsf(other->sample.rim_radius - chosen[count].rim_radius);
    other->spacing = fminf(other->spacing, apart);
  }
  return count + 1;
}

// With a direction of zero, it is the one that is farthest from all that are chosen.
static size_t find_farthest(const SampleCandidates *candidates, Vec3 direction) {
  size_t best = 0;
  float farthest = -INFINITY;
  for (size_t i = 0; i < candidates->count; i++) {
    const SampleCandidate *candidate = &candidates->items[i];
    float reach = v3_differs(direction, v3_all(0)) ? reach_of(&candidate->sample, direction)
                                                   : candidate->spacing;
    best = reach > farthest ? i : best;
    farthest = fmaxf(farthest, reach);
  }
  return best;
}

uint32_t compound_samples_choose(const PlacedShape *children, uint32_t count,
                                 CompoundSample *chosen) {
  SampleCandidates candidates = {0};
  for (const PlacedShape *child = children; child < children + count; child++) {
    for (uint32_t i = 0; i < shape_counts(child->geometry, CONVEX_SHAPES).samples; i++) {
      ShapeSample own = shape_sample(child->geometry, i, CONVEX_SHAPES);
      SampleCandidate candidate = {{placed_point(*child, own.point), own.radius,
                                    axes_to_world(child->axes, own.rim.axis), own.rim.radius},
                                   INFINITY};
      array_push(&candidates, candidate);
    }
  }
  uint32_t found = 0;
  for (int code = 0; code < DIRECTIONS_ACROSS * DIRECTIONS_ACROSS * DIRECTIONS_ACROSS; code++) {
    const int steps[] = {code % DIRECTIONS_ACROSS, code / DIRECTIONS_ACROSS % DIRECTIONS_ACROSS,
                         code / (DIRECTIONS_ACROSS * DIRECTIONS_ACROSS)};
    Vec3 direction = v3_sub(v3((float)steps[0], (float)steps[1], (float)steps[2]),
                            v3_all((DIRECTIONS_ACROSS - 1) / 2.0f));
    found = choose(&candidates, find_farthest(&candidates, v3_unit(direction)), chosen, found);
  }
  for (uint32_t before = 0; found > before && found < COOKED_MAX_SAMPLES;) {
    before = found;
    found = choose(&candidates, find_farthest(&candidates, v3_all(0)), chosen, found);
  }
  array_free(&candidates);
  return found;
}
