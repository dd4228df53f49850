#version 460
// Reads the manifold points of the pairs of children. Reduces them to those of their bodies' pair,
// so that the solver's work does not grow with the children. A workgroup handles one pair of
// bodies.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/narrowphase/narrow_phase.glsl"
#include "shaders/kernels/common/list.glsl"

#include "shaders/kernels/narrowphase/probe.glsl"
#include "shaders/kernels/narrowphase/manifold_reduction.glsl"

#include "shaders/kernels/compounds/child_pairs.glsl"
#include "shaders/kernels/compounds/child_seams.glsl"
#include "shaders/kernels/narrowphase/pair_splitting.glsl"

#define MAX_CANDIDATES (ENTRIES_PER_INVOCATION * ITEM_GROUP)

// Points are numbered with PAIR_MAX_POINTS for each pair of children. If the reduction has room for
// all, this lists them. Otherwise it has the key of the best in each bin of the smaller body's
// hull.
shared uint candidates[MAX_CANDIDATES];

uint first_pair;
uint pair_stride;
ShapeInstance a;
ShapeInstance b; // at rest, for the terrain

uint child_pair_of(uint number) { return first_pair + number / PAIR_MAX_POINTS * pair_stride; }

ContactCandidate with_min_separation(ContactCandidate contact) {
  float rate = dot(contact.normal, relative_travel(a.swept, b.swept, contact.point));
  contact.min_separation = contact.separation + min(rate, 0);
  return contact;
}

ContactCandidate candidate_of(uint number) {
  ManifoldPoint point = PAIR_POINT(child_pair_of(number), number % PAIR_MAX_POINTS);
  return with_min_separation(
      ContactCandidate(true, point.anchor_a, point.normal, point.clearance, 0));
}

// Fills `candidates`, and returns how many points there are.
uint gather_candidates(uint child_pairs, SweptBox smaller) {
  uint count = 0;
  KEEP_LOOP for (uint i = lane(); i < child_pairs; i += ITEM_GROUP) {
    count += pairs[first_pair + i * pair_stride].point_count;
  }
  UNROLL for (uint row = 0; row < ENTRIES_PER_INVOCATION; row++) {
    candidates[row * ITEM_GROUP + lane()] = 0;
  }
  uvec2 sums = group_prefix_sum(count);
  uint numbers = child_pairs * PAIR_MAX_POINTS;
  KEEP_LOOP for (uint i = lane(); i < child_pairs; i += ITEM_GROUP) {
    uint end = i * PAIR_MAX_POINTS + pairs[first_pair + i * pair_stride].point_count;
    KEEP_LOOP for (uint number = i * PAIR_MAX_POINTS; number < end; number++) {
      if (sums.y <= MAX_CANDIDATES) {
        candidates[sums.x++] = score_key(0, number, numbers);
      } else {
        ContactCandidate contact = candidate_of(number);
        BinScore bin = bin_score(contact.point, contact.normal, -contact.min_separation, smaller);
        atomicMax(candidates[bin.number], score_key(bin.score, number, numbers));
      }
    }
  }
  barrier();
  return sums.y;
}

// A hard hit may turn a body about its few contact points, until its centre is through a thin wall.
// So a centre whose path runs into b's children gets a point of its own.
ContactCandidate guard_center() {
  vec3 center = a.swept.mass_center;
  vec3 travel = relative_travel(a.swept, b.swept, center);
  float radius =
      length(travel) > CONTACT_SLOP ? -shape_distance(a, center).distance - CONTACT_SLOP : -1;
  ContactCandidate guard = NO_CONTACT;
  if (radius > -CONTACT_SLOP) {
    radius = max(radius, 0);
    guard = probe_collide(point_probe(center, radius, v3_unit(travel), ANY_DIRECTION), b, travel, 0,
                          ANY_DEPTH, true);
    guard.valid = guard.valid && guard.separation > 0;
    guard.point += guard.normal * radius;
    guard.min_separation = REQUIRED_SEPARATION;
  }
  return guard;
}

void main() {
  FOR_LISTED_PER_GROUP(at, LIST_COMPOUNDS) {
    uint pair = list_item(LIST_COMPOUNDS, at);
    uint child_pairs = CHILD_PAIR_COUNT(pair);
    if (child_pairs == 0) {
      continue;
    }
    first_pair = FIRST_CHILD_PAIR(pair);
    pair_stride = pairs[first_pair].manifold_count;
    uint slot = pairs[pair].a;
    uint other = pairs[pair].b;
    a = shape_instance_of(slot, bodies[slot].position);
    b = shape_instance_of(other == SLOT_TERRAIN ? slot : other, bodies[slot].position);
    if (other == SLOT_TERRAIN) {
      b.shape_type = SHAPE_BOX;
      b.swept.translation = b.swept.rotation = vec3(0);
    }
    SweptBox smaller = length(a.swept.extent) <= length(b.swept.extent) ? a.swept : b.swept;
    reduction_begin(slot, other);
    // Half of the closing motion counts as depth, since a hit at one end throws the other forward.
    reduction_depth_bias = 0.5 * length(relative_travel(a.swept, b.swept, smaller.center)) +
                           pair_push_distance(slot, other == SLOT_TERRAIN ? slot : other);
    uint count = min(gather_candidates(child_pairs, smaller), MAX_CANDIDATES);
    KEEP_LOOP for (uint i = lane(); i < count; i += ITEM_GROUP) {
      uint number = key_number(candidates[i], child_pairs * PAIR_MAX_POINTS);
      ContactCandidate contact = candidate_of(number);
      contact.valid = candidates[i] != 0;
      reduction_add(with_min_separation(weld_child_point(
          contact, child_pair_of(number), a, b, relative_travel(a.swept, b.swept, contact.point))));
    }
    if (lane() == ITEM_GROUP - 1 && instance_has(b, TRAIT_CHILDREN)) {
      reduction_add(guard_center());
    }
    count = reduction_select_and_write(pair, PAIR_MAX_POINTS, 2 * v3_max_component(smaller.extent));
    if (lane() == 0) {
      pair_finish(pair, count);
    }
  }
}
