#version 460
// Reads the pairs of a sphere or capsule and a level. Writes their manifold points, by the same
// probes as collide_level.glsl. It lists a pair for that kernel instead if the body is near many
// triangles, or has sunk in. An invocation handles one pair.
#define KERNEL_SHAPES shapes_with(TRAIT_ROUND, 0)
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/narrowphase/narrow_phase.glsl"
#include "shaders/kernels/common/list.glsl"

#include "shaders/kernels/narrowphase/probe.glsl"
#include "shaders/physics/levels/face_probes.h"
#include "shaders/kernels/levels/sweep_volume.glsl"

layout(local_size_x = LIST_GROUP) in;

#define ROUND_MAX_LEAVES 16u
// At the very worst these take 39,000 loop iterations.
#define ROUND_MAX_RIDGES 24u
#define ROUND_MANIFOLD_POINTS PAIR_MAX_POINTS

LevelNode leaves[ROUND_MAX_LEAVES];
uint leaf_count;
uint near_ridges[ROUND_MAX_RIDGES]; // triangle * RIDGES_PER_TRIANGLE + edge or corner
uint ridge_count;

uint64_t leaf_bits() { return uint64_t((1u << leaf_count) - 1); }

#include "shaders/kernels/levels/listed_leaves.glsl"

#include "shaders/kernels/levels/level_pair.glsl"
#include "shaders/kernels/narrowphase/round_manifold.glsl"

void add_contact(ContactCandidate contact) { round_manifold_add(contact, shape.radius); }

void add_ridge_contact(ContactCandidate contact) { add_contact(contact); }

// Whether the face is so near the centre that a load may have pressed the centre through it.
bool may_be_pressed_through(Triangle triangle, vec3 center) {
  vec3 normal = triangle_unit_normal(triangle);
  float reach = pressed_reach(shape.radius);
  float height = dot(normal, center - triangle.a);
  return abs(height) < reach &&
         triangle_contains_projection(triangle, normal, center,
                                      sqrt(reach * reach - height * height) + LEVEL_SEAM);
}

// Lists the leaves and ridges that are near. Returns whether this kernel can take the pair.
bool list_near_features(SweepVolume sweep, vec3 center) {
  bool is_simple =
      leaves_walk(level, sweep, shape.radius, ROUND_MAX_LEAVES, EVERY_LEAF, leaf_count);
  ridge_count = 0;
  uint64_t left = is_simple ? leaf_bits() : 0;
  KEEP_LOOP for (uint taken = 0; left != 0;) {
    uint number = leaves_next_triangle(left, taken);
    Triangle triangle = level_triangle(level, number);
    is_simple = is_simple && !may_be_pressed_through(triangle, center);
    uint features = sweep_overlaps_triangle(sweep, triangle) ? RIDGES_PER_TRIANGLE : 0;
    KEEP_LOOP for (uint i = 0; i < features; i++) {
      if (ridge_word(number, i) != 0 && clip_ridge(sweep, number, i).is_near) {
        near_ridges[min(ridge_count++, ROUND_MAX_RIDGES - 1)] = number * RIDGES_PER_TRIANGLE + i;
      }
    }
  }
  return is_simple && ridge_count <= ROUND_MAX_RIDGES;
}

void collide_ends(vec3 center) {
  all_leaves = leaves_aabb();
  KEEP_LOOP for (uint end = 0; end < instance_counts(shape).corners; end++) {
    vec3 point;
    FaceProbe probe = corner_face_probe(end, center, point);
    probe.travel = face_probe_travel(point);
    FaceContacts contacts = search_in_passes(probe, face_search_none(), 2).contacts;
    add_face_contact(contacts.first);
    add_face_contact(contacts.second);
    add_face_contact(contacts.third);
  }
}

void main() {
  FOR_LISTED(at, LIST_LEVELS) {
    uint pair = list_item(LIST_LEVELS, at);
    if (!is_round_level_pair(pair)) {
      continue;
    }
    SweepVolume sweep = begin_level_pair(pair);
    vec3 center = shape.swept.center * level.axes;
    if (!list_near_features(sweep, center)) {
      list_append(LIST_LEVELS_NEAR, pair);
    } else if (leaf_count > 0) {
      round_contact_count = 0;
      collide_ends(center);
      KEEP_LOOP for (uint i = 0; i < ridge_count; i++) {
        probe_ridge(sweep, near_ridges[i] / RIDGES_PER_TRIANGLE,
                    near_ridges[i] % RIDGES_PER_TRIANGLE);
      }
      round_manifold_write(pair);
    }
  }
}
