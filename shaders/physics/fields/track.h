// The nearest wall of a track of tubes or ribbons.
//
// A point is projected on the chords of the pieces near it, then on the curve by Newton's method.
// The branches are a union: tubes unite their free space, and ribbons their matter. Between two
// branches it is smoothed over a band of fixed width, by an amount that grows from nothing as their
// surfaces part. Adding them instead would leave a wall in each mouth and double the trunk's lift.
#ifndef JOUNCE_SHADERS_PHYSICS_FIELDS_TRACK_H
#define JOUNCE_SHADERS_PHYSICS_FIELDS_TRACK_H

#include "shaders/physics/fields/sparse_grid.h"

// m, to each side of the crease between two branches.
#define TRACK_BLEND 1.0f
#define TRACK_NEWTON_STEPS 3
#define TRACK_MAX_HOPS 4
// Pieces in one loop iteration. So a run takes at most 9 iterations: its own, 4 of pieces and 4
// hops.
#define TRACK_PIECES_EACH 4u

// A point's signed distance from a surface, and the surface's outward normal.
STRUCT(SurfaceGap) {
  float clearance; // CUSHION_NONE if there is no surface
  Vec3 normal;
};

SHARED SurfaceGap gap_none(void) {
  SurfaceGap gap = {CUSHION_NONE, v3(0.0f, 1.0f, 0.0f)};
  return gap;
}

SHARED float track_float(Fields fields, uint32_t word) {
  return float_of_bits(FIELD_WORD(fields, false, word));
}

SHARED Vec3 track_vector(Fields fields, uint32_t word) {
  return v3(track_float(fields, word), track_float(fields, word + 1u),
            track_float(fields, word + 2u));
}

// The word at which each member of a TrackPiece starts.
#define PIECE_CHORD 3u
#define PIECE_LEAN 6u
#define PIECE_SKEW 9u
#define PIECE_UPS 12u
#define PIECE_TWISTS 18u
#define PIECE_SIZE 20u
#define PIECE_PREVIOUS 21u
#define PIECE_NEXT 22u
#define PIECE_BRANCH 23u

SHARED uint32_t run_nearest_piece(Fields fields, uint32_t pieces, uint32_t run, Vec3 point) {
  uint32_t first = run >> RUN_BITS;
  uint32_t end = first + (run & ((1u << RUN_BITS) - 1u));
  uint32_t nearest = first;
  float least = 1e30f;
  Vec3 from = v3_sub(point, track_vector(fields, pieces + first * PIECE_WORDS));
  KEEP_LOOP for (uint32_t next = first; next < end; next += TRACK_PIECES_EACH) {
    UNROLL for (uint32_t each = 0u; each < TRACK_PIECES_EACH; each++) {
      bool exists = next + each < end;
      uint32_t piece = exists ? next + each : next;
      Vec3 chord = track_vector(fields, pieces + piece * PIECE_WORDS + PIECE_CHORD);
      float along = clamp_float(v3_dot(from, chord) / v3_dot(chord, chord), 0.0f, 1.0f);
      Vec3 away = v3_add_scaled(from, chord, -along);
      bool is_nearer = exists && v3_dot(away, away) < least;
      nearest = is_nearer ? piece : nearest;
      least = is_nearer ? v3_dot(away, away) : least;
      from = v3_sub(from, chord);
    }
  }
  return nearest;
}

// The nearest point of a spline.
STRUCT(SplineProjection) {
  uint32_t word; // of its piece
  float t;
  Vec3 away; // from the spline to the point
  Vec3 tangent;
  bool past_open_end;
  bool at_joined_end;
};

SHARED SplineProjection track_project(Fields fields, uint32_t pieces, uint32_t piece, Vec3 point) {
  SplineProjection projection = {0u, 0.0f, point, point, false, false};
  uint32_t came_from = END_OPEN;
  KEEP_LOOP for (int32_t hops = TRACK_MAX_HOPS; hops > 0;) {
    uint32_t word = pieces + piece * PIECE_WORDS;
    Vec3 from = v3_sub(point, track_vector(fields, word));
    Vec3 chord = track_vector(fields, word + PIECE_CHORD);
    Vec3 lean = track_vector(fields, word + PIECE_LEAN);
    Vec3 skew = track_vector(fields, word + PIECE_SKEW);
    float wanted = v3_dot(from, chord) / v3_dot(chord, chord);
    projection.word = word;
    for (int32_t i = 0; i <= TRACK_NEWTON_STEPS; i++) {
      float t = clamp_float(wanted, 0.0f, 1.0f);
      Vec3 bulge = v3_add_scaled(lean, skew, t);
      projection.t = t;
      projection.away = v3_add_scaled(v3_add_scaled(from, chord, -t), bulge, t * (t - 1.0f));
      projection.tangent =
          v3_add_scaled(v3_add_scaled(chord, bulge, 1.0f - 2.0f * t), skew, t * (1.0f - t));
      Vec3 bend = v3_add_scaled(v3_scale(bulge, -2.0f), skew, 2.0f - 4.0f * t);
      float square = v3_dot(projection.tangent, projection.tangent);
      // Near the centre of a bend the slope is small, and a full step would leap.
      wanted = t + v3_dot(projection.away, projection.tangent) /
                       max_float(square - v3_dot(projection.away, bend), 0.1f * square);
    }
    bool leaves =
        (projection.t == 0.0f && wanted < 0.0f) || (projection.t == 1.0f && wanted > 1.0f);
    uint32_t neighbour =
        FIELD_WORD(fields, false, word + (projection.t == 0.0f ? PIECE_PREVIOUS : PIECE_NEXT));
    projection.past_open_end = leaves && neighbour == END_OPEN;
    projection.at_joined_end = leaves && neighbour == END_JOINED;
    hops = leaves && neighbour < END_JOINED && neighbour != came_from ? hops - 1 : 0;
    came_from = piece;
    piece = neighbour;
  }
  projection.tangent = v3_unit(projection.tangent);
  return projection;
}

SHARED SurfaceGap track_gap(Fields fields, SplineProjection projection, bool is_tube) {
  float size = track_float(fields, projection.word + PIECE_SIZE);
  Vec3 first_up = track_vector(fields, projection.word + PIECE_UPS);
  Vec3 up = v3_add_scaled(first_up,
                          v3_sub(track_vector(fields, projection.word + PIECE_UPS + 3u), first_up),
                          projection.t);
  up = v3_unit(v3_reject(up, projection.tangent));
  // Just past its end a branch's normal stays as it was, so that the next one takes over smoothly.
  float beyond = v3_dot(projection.away, projection.tangent);
  float kept =
      projection.at_joined_end ? min_float(4.0f * beyond * beyond / (size * size), 1.0f) : 1.0f;
  Vec3 unbent = v3_scale(projection.tangent, beyond * (kept - 1.0f));
  if (is_tube) {
    float distance = v3_length(projection.away);
    SurfaceGap wall = {projection.past_open_end ? -CUSHION_NONE : size - distance,
                       distance > 1e-3f ? v3_scale(v3_unit(v3_add(projection.away, unbent)), -1.0f)
                                        : up};
    return wall;
  }
  Vec3 side = v3_cross(up, projection.tangent);
  float across = clamp_float(v3_dot(projection.away, side), -size, size);
  Vec3 away = v3_add_scaled(projection.away, side, -across);
  // Off its centre line a twisting ribbon slopes along its length.
  float twist = track_float(fields, projection.word + PIECE_TWISTS) * (1.0f - projection.t) +
                track_float(fields, projection.word + PIECE_TWISTS + 1u) * projection.t;
  float distance = v3_length(away);
  Vec3 out_of = distance > 1e-4f ? v3_unit(v3_add(away, unbent)) : up;
  Vec3 leaning = v3_add_scaled(out_of, projection.tangent, -across * twist * v3_dot(out_of, up));
  SurfaceGap sheet = {distance / v3_length(leaning), v3_unit(leaning)};
  return sheet;
}

// The smaller clearance, smoothed near the crease where they are equal.
SHARED SurfaceGap gaps_blend(SurfaceGap one, SurfaceGap other) {
  float band = TRACK_BLEND * v3_length(v3_sub(one.normal, other.normal));
  float share = clamp_float(
      0.5f + 0.5f * (other.clearance - one.clearance) / max_float(band, 1e-6f), 0.0f, 1.0f);
  if (share == 0.0f || share == 1.0f) {
    return share == 1.0f ? one : other;
  }
  Vec3 normal = v3_add_scaled(v3_scale(one.normal, share), other.normal, 1.0f - share);
  SurfaceGap blend = {share * one.clearance + (1.0f - share) * (other.clearance - band * share),
                      v3_length(normal) > 1e-3f ? v3_unit(normal) : one.normal};
  return blend;
}

SHARED SurfaceGap track_nearest(Fields fields, uint32_t pieces, GridRuns runs, bool is_tube,
                                Vec3 point) {
  // A tube's clearance is negated during the loop, so that both unions take the minimum.
  float sign = is_tube ? -1.0f : 1.0f;
  SurfaceGap blended = gap_none();
  SurfaceGap branch_gap = gap_none();
  uint32_t branch = 0u;
  KEEP_LOOP for (uint32_t i = 0u; i < runs.count; i++) {
    uint32_t run = FIELD_WORD(fields, false, runs.first_word + i);
    SplineProjection projection =
        track_project(fields, pieces, run_nearest_piece(fields, pieces, run, point), point);
    SurfaceGap gap = track_gap(fields, projection, is_tube);
    gap.clearance *= sign;
    uint32_t its_branch = FIELD_WORD(fields, false, projection.word + PIECE_BRANCH);
    if (its_branch != branch) {
      blended = gaps_blend(blended, branch_gap);
      branch_gap = gap_none();
      branch = its_branch;
    }
    branch_gap = gap.clearance < branch_gap.clearance ? gap : branch_gap;
  }
  blended = gaps_blend(blended, branch_gap);
  blended.clearance *= sign;
  return blended;
}

#endif
