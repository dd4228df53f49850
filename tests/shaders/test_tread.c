// The casts of a wheel's tread, against a search of every point of the shape.
#include <criterion/criterion.h>

#include "shaders/physics/collision/tread_search.h"
#include "shaders/physics/fields/field.h"
#include "tests/support/random.h"

enum { CASES = 100, SEARCHES = 3000, SAMPLES = 300 };

// A block, and a rail that is narrower than the tread.
static const Vec3 extents[] = {{{0.3f, 0.5f, 0.3f}}, {{0.02f, 0.5f, 0.3f}}};

// A wheel about a box's highest corner, which it may or may not reach.
static Tread random_tread(Random *random, Vec3 extent) {
  Quat steered = quat_turn(quat_of(v3_all(0), 1), v3(0, random_between(random, -1.5f, 1.5f), 0));
  Axes axes = quat_axes(quat_turn(steered, random_vector(random, 0.15f)));
  Vec3 aside = v3_mul(random_vector(random, 0.25f), v3(1, 0, 1));
  return (Tread){
      axes, v3_add_scaled(v3_add(extent, aside), axes.y, 0.5f), 0.35f, 0.1f, 0.3f, -0.05f, 0.25f};
}

// The highest that any point of the box's top holds the wheel's centre.
static float height_by_sampling(Tread tread, Vec3 extent) {
  float best = -tread.travel;
  for (int i = 0; i < SAMPLES * SAMPLES; i++) {
    int row = i / SAMPLES;
    Vec3 inset = v3_scale(v3((float)(i % SAMPLES), 0, (float)row), 2.0f / (SAMPLES - 1));
    Vec3 point = tread_local(tread, v3_sub(extent, v3_mul(inset, extent)));
    if (fabsf(point.x) <= tread.half_width && fabsf(point.z) <= TREAD_ARC * tread.radius) {
      float depth = sqrtf(tread.radius * tread.radius - point.z * point.z);
      best = fmaxf(best, point.y + depth - TREAD_CROWN * fabsf(point.x));
    }
  }
  return best;
}

static TreadHit search_box(Tread tread, Vec3 extent) {
  TreadSearch search = tread_search_begin(tread);
  while (search.stage != SEARCH_DONE) {
    SurfaceGap gap = shape_gap(FIELD_BOX, extent, tread_search_point(search, tread));
    tread_search_advance(&search, tread, false, gap.clearance, gap.normal);
  }
  return search.best;
}

// Samples are 2 mm apart, and the rim is steep near the ends of its arc.
Test(tread, rests_on_the_point_of_a_box_that_holds_it_highest) {
  Random random = random_seeded(1);
  int hits = 0;
  for (int i = 0; i < CASES; i++) {
    Vec3 extent = extents[i % 2];
    Tread tread = random_tread(&random, extent);
    float expected = height_by_sampling(tread, extent);
    hits += expected > -tread.travel;
    cr_expect_float_eq(tread_cast_box(tread, extent).height, expected, 0.005, "case %d", i);
  }
  cr_assert_gt(hits, CASES / 3);
}

Test(tread, a_search_of_the_boxs_distances_finds_nearly_the_same) {
  Random random = random_seeded(2);
  int close = 0;
  for (int i = 0; i < SEARCHES; i++) {
    Vec3 extent = extents[i % 2];
    Tread tread = random_tread(&random, extent);
    close +=
        fabsf(search_box(tread, extent).height - tread_cast_box(tread, extent).height) < 0.005f;
  }
  cr_assert_gt(close, SEARCHES * 99 / 100, "%d", close);
}
