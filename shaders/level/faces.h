// A body's corner, round end or particle against the faces of a level, in the level's axes.
#ifndef JOUNCE_SHADERS_LEVEL_FACES_H
#define JOUNCE_SHADERS_LEVEL_FACES_H

#include "shaders/collide/finding.h"
#include "shaders/constants.h"
#include "shaders/level/level.h"

// A point keeps the nearest face of each of three slopes, which are alike within this cosine.
#define SLOPE_COSINE 0.998f
#define SKIM_DEPTH CONTACT_SLOP
#define CORNER_SKIM (0.577f * SKIM_DEPTH)
#define FACING_COSINE 0.25f

STRUCT(Tip) {
  Vec3 point;
  Vec3 normal; // out of its body
  float radius;
  Vec3 inner; // a point inside its body
  Vec3 travel;
};

// The first face that a point strikes, which turns the rest of its path aside. Without that it
// would go on under the surface, and catch on the buried faces between two blocks.
STRUCT(Deflection) {
  float time; // negative if it is through already, by how far back towards the inside
  Vec3 normal;
  float separation;
  float rate;
};

SHARED Deflection deflection_none(void) {
  Deflection none = {2.0f, v3_all(0.0f), 0.0f, 0.0f};
  return none;
}

// A face has two sides. A point is through it only if the way there from inside its body is.
SHARED Finding tip_on_face(Tip tip, Triangle t, float margin, Deflection before,
                           INOUT(Deflection) first) {
  Vec3 facing = triangle_facing(t);
  float height = v3_dot(facing, v3_sub(tip.point, t.a));
  float inner_height = v3_dot(facing, v3_sub(tip.inner, t.a));
  // A point that only skims a face's border passes it.
  Vec3 inset = v3_scale(tip.normal, tip.radius > 0.0f ? 0.0f : -SKIM_DEPTH);
  Vec3 start = v3_add(
      tip.point,
      v3_flatten(v3_add_scaled(inset, before.normal, max_float(-before.separation, 0.0f)), facing));
  float back = height / (height - inner_height);
  bool is_across = height * inner_height < 0.0f;
  bool is_through =
      is_across &&
      triangle_is_under(t, facing, v3_add_scaled(start, v3_sub(tip.inner, tip.point), back),
                        LEVEL_SEAM);
  float side = (is_through || height == 0.0f ? inner_height : height) < 0.0f ? -1.0f : 1.0f;
  Vec3 normal = v3_scale(facing, side);
  float separation = height * side - tip.radius;
  float rate = v3_dot(normal, tip.travel);
  float closest = separation + min_float(rate, 0.0f);
  float time = rate < 0.0f ? clamp_float(separation / -rate, 0.0f, 1.0f) : 0.0f;
  // A deflected point skims what it has struck no lower than a box's corner does, whichever way it
  // faces.
  float skim = max_float(CORNER_SKIM - v3_dot(inset, before.normal) - tip.radius, 0.0f);
  Vec3 lift =
      v3_scale(before.normal,
               max_float(skim - max_float(before.separation, 0.0f) - before.rate * time, 0.0f));
  bool is_over =
      is_through ||
      triangle_is_under(t, facing,
                        v3_add(v3_add_scaled(start, tip.travel, time), v3_flatten(lift, facing)),
                        LEVEL_SEAM) ||
      (separation < CONTACT_SLOP && triangle_is_under(t, facing, start, LEVEL_SEAM));
  // From the side that its body is not on, a face meets only a point that is turned towards it.
  bool valid = is_over && closest < margin &&
               (is_through || !is_across || v3_dot(tip.normal, normal) < -FACING_COSINE);
  if (valid && closest < 0.0f && (is_through ? -back : time) < AT(first).time) {
    Deflection struck = {is_through ? -back : time, normal, separation, rate};
    AT(first) = struck;
  }
  Finding finding = {valid, v3_sub(tip.point, v3_scale(normal, tip.radius)), normal, separation,
                     closest};
  return finding;
}

// Keeps the deeper of the two, and passes on the other unless they are alike.
SHARED void sift_slope(INOUT(Finding) held, INOUT(Finding) finding) {
  if (AT(finding).valid && (!AT(held).valid || AT(finding).closest < AT(held).closest)) {
    Finding other = AT(held);
    AT(held) = AT(finding);
    AT(finding) = other;
  }
  AT(finding).valid =
      AT(finding).valid && v3_dot(AT(finding).normal, AT(held).normal) < SLOPE_COSINE;
}

STRUCT(Slopes) {
  Finding first;
  Finding second;
  Finding third;
};

// One look of a tip at the faces around it.
STRUCT(TipSearch) {
  Slopes slopes;
  Deflection struck;
  uint32_t struck_triangle;
};

SHARED TipSearch tip_search_none(void) {
  Finding none = {false, v3_all(0.0f), v3(0.0f, 1.0f, 0.0f), 0.0f, 0.0f};
  TipSearch search = {{none, none, none}, deflection_none(), 0u};
  return search;
}

// Whether the node may have a face on the tip's path, or on the way to it from inside its body.
SHARED bool tip_meets_node(Tip tip, float margin, Deflection before, LevelNode node) {
  Vec3 end = v3_add(tip.point, tip.travel);
  Vec3 deflected =
      v3_add_scaled(end, before.normal, max_float(-before.separation - before.rate, 0.0f));
  Vec3 reach = v3_all(tip.radius + margin);
  return (v3_is_at_most(v3_sub(node.low, reach), v3_max(tip.point, v3_max(end, deflected))) &&
          v3_is_at_most(v3_min(tip.point, v3_min(end, deflected)), v3_add(node.high, reach))) ||
         node_meets_path(node, tip.point, v3_sub(tip.inner, tip.point), 1.0f,
                         2.0f * SKIM_DEPTH + max_float(-before.separation, 0.0f));
}

SHARED void tip_search_triangle(INOUT(TipSearch) search, Level level, uint32_t number, Tip tip,
                                float margin, Deflection before) {
  float time = AT(search).struck.time;
  Finding finding =
      tip_on_face(tip, level_triangle(level, number), margin, before, REF(AT(search).struck));
  AT(search).struck_triangle = AT(search).struck.time < time ? number : AT(search).struck_triangle;
  sift_slope(REF(AT(search).slopes.first), REF(finding));
  sift_slope(REF(AT(search).slopes.second), REF(finding));
  sift_slope(REF(AT(search).slopes.third), REF(finding));
}

// A tip that strikes one face and finds others looks again, along its deflected path.
SHARED bool tip_needs_second_look(TipSearch search) {
  return search.slopes.second.valid && search.struck.time <= 1.0f;
}

#ifndef VULKAN
// Walks the whole tree, which no kernel may: see level/leaves.glsl.
SHARED Slopes level_meet_tip(Level level, Tip tip, float margin) {
  TipSearch search = tip_search_none();
  for (int32_t looks = 2; looks > 0; looks = tip_needs_second_look(search) ? looks - 1 : 0) {
    Deflection before = search.struck;
    search = tip_search_none();
    for (uint32_t at = 0u; at < level.node_count;) {
      LevelNode node = level_node(level, at);
      bool meets = tip_meets_node(tip, margin, before, node);
      at = meets ? at + 1u : node.skip;
      for (uint32_t i = 0u; meets && i < (node.content & NODE_COUNT_MASK); i++) {
        tip_search_triangle(&search, level, (node.content >> NODE_FIRST_SHIFT) + i, tip, margin,
                            before);
      }
    }
  }
  return search.slopes;
}
#endif

#endif
