#version 460
// Reads the spots of pairs with a static or kinematic box, and the other such boxes that the mover
// is near. Rewrites the spots that would catch on a seam. An invocation handles one pair.
//
// The narrow phase sees each box alone. So a body that has sunk a little into a floor of boxes, or
// is about to land on it, meets the side of the next box, which its neighbour hides. Such a spot
// is measured again as if the box went on past its hidden faces. The new plane still has the whole
// box behind it, so nothing can pass through.
#define EXACT_ONLY
#include "shaders/store.glsl"

#include "shaders/collide/narrow.glsl"
#include "shaders/list.glsl"

#include "shaders/collide/distance.glsl"
#include "shaders/collide/seam_links.glsl"

layout(local_size_x = LIST_GROUP) in;

// What to ask a box's neighbours about one spot, in the box's axes and from its centre. Along each
// axis one face may be the surface that the body moves along, and one may be hidden.
struct SeamQuery {
  vec3 surfaces;
  vec3 faces;
  vec3 nearest;    // the spot's place on the box
  vec3 under_body; // the same, a little towards the body's centre
  mat3 landings;   // for each surface, where the spot's path comes down on its plane
};

// The answers are two bits for each surface and face: whether the neighbours fill two places just
// under that surface. For another face they lie just outside it, to either side of the spot, so
// that a box that only ends there does not count. For the surface itself they lie around the
// landing.
uint answer_bits(uint surface, uint face) { return 3u << 2 * (3 * surface + face); }

// One more for each surface says whether they cover it, in which case it is none.
uint covered_bit(uint surface) { return 1u << 18 + surface; }

uint ask_box(SeamQuery query, Swept box, Swept neighbour) {
  mat3 turn = transpose(neighbour.axes) * box.axes;
  vec3 shift = (box.center - neighbour.center) * neighbour.axes;
  uint filled = 0;
  UNROLL for (uint surface = 0; surface < 3; surface++) {
    vec3 above = query.under_body;
    above[surface] = query.surfaces[surface] + sign(query.surfaces[surface]) * SEAM_GAP;
    filled |= v3_is_at_most(abs(turn * above + shift), neighbour.extent) ? covered_bit(surface) : 0;
    UNROLL for (uint face = 0; face < 3; face++) {
      vec3 place = face == surface ? query.landings[surface] : query.nearest;
      place[face] = query.faces[face] + sign(query.faces[face]) * SEAM_GAP;
      place[surface] = query.surfaces[surface] - sign(query.surfaces[surface]) * SEAM_STEP;
      vec3 aside = vec3(SEAM_GAP);
      aside[face] = aside[surface] = 0;
      vec3 middle = turn * place + shift;
      aside = turn * aside;
      uint both = uint(v3_is_at_most(abs(middle - aside), neighbour.extent)) |
                  uint(v3_is_at_most(abs(middle + aside), neighbour.extent)) << 1;
      filled |= both << findLSB(answer_bits(surface, face));
    }
  }
  return filled;
}

// Asks all the other boxes that the pair's mover is near. With too many, no place counts as filled.
uint ask_neighbours(SeamQuery query, Swept box, uint pair) {
  uint a = pairs[pair].a;
  uint filled = 0;
  uint link = movers[a].first_fixed_box;
  KEEP_LOOP for (uint left = SEAM_MAX_BOXES; left > 0 && link != 0; left--) {
    uint other = pairs[link - 1].b;
    Swept neighbour = swept_of(bodies[other], FORM_BOX, solids[other].hull, bodies[a].position);
    filled |= link - 1 == pair ? 0 : ask_box(query, box, neighbour);
    link = NEXT_FIXED_BOX(link - 1);
  }
  return link == 0 ? filled : 0;
}

void weld_spot(uint pair, uint number, Swept mover, Swept box, float radius) {
  Spot spot = SPOT(pair, number);
  vec3 core = spot.anchor_a + spot.normal * radius;
  vec3 point = (core - box.center) * box.axes;
  vec3 normal = spot.normal * box.axes;
  vec3 mass_center = -box.center * box.axes;
  bvec3 leans = greaterThan(abs(normal), vec3(SEAM_LEAN));
  vec3 ups = 2 * step(0, mass_center) - 1;
  // A surface is a face that the body's centre is over, and that the normal leans away from.
  vec3 is_surface = step(box.extent, abs(mass_center)) * (vec3(leans).yzx + vec3(leans).zxy);
  if (is_surface == vec3(0)) {
    return;
  }
  vec3 travel = (swept_travel(mover, core) - swept_travel(box, core)) * box.axes;
  vec3 heights = point * ups - box.extent - radius;
  vec3 times = clamp((heights - SEAM_GAP) / max(-travel * ups, 1e-9), 0, 1);
  vec3 inner = max(box.extent - SEAM_GAP - SEAM_STEP, 0);
  vec3 inwards = clamp(mass_center - point, -SEAM_DEPTH, SEAM_DEPTH);
  SeamQuery query =
      SeamQuery(ups * box.extent, (2 * step(0, mix(point, normal, leans)) - 1) * box.extent,
                clamp(point, -inner, inner), clamp(point + inwards, -inner, inner),
                mat3(point + travel * times.x, point + travel * times.y, point + travel * times.z));
  uint filled = ask_neighbours(query, box, pair);
  uint with_own = filled | ask_box(query, box, box);

  // The true surface is the first that the spot lands on, or else the one with the most seams. The
  // others are hidden themselves.
  float best_score = 0;
  Reading best;
  UNROLL for (uint surface = 0; surface < 3; surface++) {
    uvec3 bits = uvec3(answer_bits(surface, 0), answer_bits(surface, 1), answer_bits(surface, 2));
    vec3 hidden = vec3(equal(filled & bits, bits));
    bool lands_on_neighbour = hidden[surface] > 0;
    hidden[surface] = 0;
    bool leans_over_seam = lands_on_neighbour || dot(hidden, vec3(leans)) > 0;
    bool lands = (with_own & bits[surface]) == bits[surface];
    // Only a face that the normal leans to, and that the spot may pass under, stays as a rim.
    vec3 extended = lands || times[surface] == 1 ? vec3(1) : max(hidden, vec3(not(leans)));
    extended[surface] = 0;
    Reading reading = read_rounded_box(box.extent + 1e9 * extended, radius, point);
    float score = lands ? 4 - times[surface] : hidden.x + hidden.y + hidden.z;
    bool is_open = is_surface[surface] > 0 && (filled & covered_bit(surface)) == 0;
    bool is_on_it = reading.distance > -SEAM_DEPTH && reading.normal[surface] * ups[surface] >= 0;
    if (is_open && is_on_it && leans_over_seam && score > best_score) {
      best_score = score;
      best = reading;
    }
  }
  if (best_score > 0) {
    vec3 welded = box.axes * best.normal;
    pair_put(pair, number, core - welded * radius, welded, best.distance);
  }
}

void main() {
  FOR_LISTED(at, LIST_PAIRS) {
    uint pair = list_item(LIST_PAIRS, at);
    if (!pair_has_fixed_box(pair)) {
      continue;
    }
    uint a = pairs[pair].a;
    uint b = pairs[pair].b;
    Swept mover = swept_of(bodies[a], solids[a].form, solids[a].hull, bodies[a].position);
    Swept box = swept_of(bodies[b], FORM_BOX, solids[b].hull, bodies[a].position);
    KEEP_LOOP for (uint i = 0; i < pairs[pair].count; i++) {
      weld_spot(pair, i, mover, box, solids[a].radius);
    }
  }
}
