// Samples one field at a point, and adds up the samples of several. The method is that of the
// proximity repulsion fields of Vigilante Racer.
#ifndef JOUNCE_SHADERS_PHYSICS_FIELDS_FIELD_H
#define JOUNCE_SHADERS_PHYSICS_FIELDS_FIELD_H

#include "shaders/physics/fields/track.h"

// m. The step of the central differences that give a function's normal.
#define FUNCTION_STEP 0.02f

// The daemon swaps this line for the operator's functions, and compiles the kernel again.
SHARED float operator_function(uint32_t number, Vec3 point) {
  return UNUSED(number, point) CUSHION_NONE;
}

SHARED float sign_of(float x) { return x < 0.0f ? -1.0f : 1.0f; }

// `beyond` is how far a point is past each face, and `faces` their outward normals.
SHARED SurfaceGap gap_of_faces(Vec3 beyond, Axes faces) {
  float most = v3_max_component(beyond);
  Vec3 outside = v3_max(beyond, v3_all(0.0f));
  SurfaceGap gap = {v3_length(outside), v3_unit(axes_to_world(faces, outside))};
  if (most <= 1e-6f) {
    gap.clearance = most;
    gap.normal = beyond.y == most ? faces.y : (beyond.x == most ? faces.x : faces.z);
  }
  return gap;
}

SHARED SurfaceGap shape_gap(uint32_t kind, Vec3 extent, Vec3 point) {
  Axes faces = {v3(sign_of(point.x), 0.0f, 0.0f), v3(0.0f, sign_of(point.y), 0.0f),
                v3(0.0f, 0.0f, sign_of(point.z))};
  Vec3 beyond = v3_sub(v3_abs(point), extent);
  if (kind == FIELD_FLOOR) {
    faces.y.y = 1.0f;
    beyond = v3(-CUSHION_NONE, point.y, -CUSHION_NONE);
  } else if (kind != FIELD_BOX) {
    Vec3 outward = v3(point.x, kind == FIELD_SPHERE ? point.y : 0.0f, point.z);
    float distance = v3_length(outward);
    faces.x = distance > 1e-6f ? v3_scale(outward, 1.0f / distance) : faces.x;
    beyond =
        v3(distance - extent.x, kind == FIELD_SPHERE ? -CUSHION_NONE : beyond.y, -CUSHION_NONE);
  }
  return gap_of_faces(beyond, faces);
}

// Dividing by the gradient's length scales the function's value to a distance.
SHARED SurfaceGap function_gap(uint32_t number, Vec3 point) {
  Vec3 slope = v3_all(0.0f);
  float sum = 0.0f;
  KEEP_LOOP for (uint32_t i = 0u; i < 6u; i++) {
    float sign = i < 3u ? 1.0f : -1.0f;
    Vec3 direction =
        v3(i % 3u == 0u ? sign : 0.0f, i % 3u == 1u ? sign : 0.0f, i % 3u == 2u ? sign : 0.0f);
    float value = operator_function(number, v3_add_scaled(point, direction, FUNCTION_STEP));
    slope = v3_add_scaled(slope, direction, 0.5f / FUNCTION_STEP * value);
    sum += value;
  }
  float steepness = v3_length(slope);
  SurfaceGap gap = {sum / (6.0f * steepness), v3_unit(slope)};
  return steepness > 1e-3f && is_finite(sum + steepness) ? gap : gap_none();
}

// A coordinate relative to the nearest copy along one axis.
SHARED float fold_copies(float x, float spacing, float last) {
  float copy = spacing > 0.0f ? floorf(x / spacing + 0.5f) : 0.0f;
  return x - spacing * (last < 0.0f ? copy : clamp_float(copy, 0.0f, last));
}

// A point in a field's own axes, from the nearest of its copies.
SHARED Vec3 field_fold(Fields fields, uint32_t number, Vec3 point) {
  Vec3 spacing = FIELD(fields, number).spacing;
  Vec3 last = FIELD(fields, number).last_copy;
  return v3(fold_copies(point.x, spacing.x, last.x), fold_copies(point.y, spacing.y, last.y),
            fold_copies(point.z, spacing.z, last.z));
}

// `gap` is the gap at `position`, in world axes.
SHARED Vec3 field_surface_velocity(Fields fields, uint32_t number, Position position,
                                   SurfaceGap gap) {
  Vec3 to_surface = v3_add_scaled(position_difference(position, FIELD(fields, number).position),
                                  gap.normal, -clamp_float(gap.clearance, -1e4f, 1e4f));
  return v3_add(FIELD(fields, number).velocity,
                v3_cross(FIELD(fields, number).angular_velocity, to_surface));
}

SHARED SurfaceGap terrain_gap(Fields fields, Position position) {
  Ground ground = ground_around(fields.terrain, position);
#ifndef VULKAN
  ground.terrain_pool = fields.terrain_pool;
#endif
  Surface surface = ground_surface(ground, v3_all(0.0f));
  SurfaceGap gap = {-surface.point.y * surface.normal.y, surface.normal};
  return surface.exists ? gap : gap_none();
}

STRUCT(FieldSample) {
  SurfaceGap gap; // In world axes. Far outside a tube, the clearance is -CUSHION_NONE.
  Vec3 velocity;  // of the surface
};

SHARED FieldSample field_sample(Fields fields, uint32_t number, Position position) {
  uint32_t kind = FIELD(fields, number).kind;
  FieldSample result = {gap_none(), v3_all(0.0f)};
  if (kind == FIELD_TERRAIN) {
    result.gap = terrain_gap(fields, position);
    return result;
  }
  Quat orientation = FIELD(fields, number).orientation;
  Vec3 arm = position_difference(position, FIELD(fields, number).position);
  Vec3 point = quat_rotate(quat_inverse(orientation), arm);
  SurfaceGap gap;
  if (kind == FIELD_TUBES || kind == FIELD_RIBBONS) {
    SparseGrid lookup = FIELD(fields, number).grid;
    Int3 cell = {TO_INT(floorf(point.x / lookup.cell_size)),
                 TO_INT(floorf(point.y / lookup.cell_size)),
                 TO_INT(floorf(point.z / lookup.cell_size))};
    gap = track_nearest(fields, FIELD(fields, number).pieces,
                        sparse_grid_find_runs(fields, false, lookup, cell), kind == FIELD_TUBES,
                        point);
  } else {
    point = field_fold(fields, number, point);
    if (kind == FIELD_FUNCTION) {
      gap = function_gap(FIELD(fields, number).function, point);
    } else {
      gap = shape_gap(kind, FIELD(fields, number).extent, point);
    }
  }
  float side = FIELD(fields, number).hollow != 0u ? -1.0f : 1.0f;
  result.gap.clearance = side * gap.clearance;
  result.gap.normal = quat_rotate(orientation, v3_scale(gap.normal, side));
  result.velocity = field_surface_velocity(fields, number, position, result.gap);
  return result;
}

SHARED bool field_is_in_reach(Fields fields, uint32_t number, float clearance) {
  bool encloses = FIELD(fields, number).kind == FIELD_TUBES || FIELD(fields, number).hollow != 0u;
  return clearance < max_float(FIELD(fields, number).range, FIELD_MIN_REACH) &&
         (!encloses || clearance > -FIELD_WALL);
}

// The fields around one point, added up.
STRUCT(FieldSum) {
  EngineSample surfaces; // the two nearest surfaces, and the lift of the rest
  Vec3 push;             // each field's normal, times its strength, fading over its range
  Vec3 down;             // weighted towards the nearest
  float gravity_weight;
  Vec3 velocity; // of the surfaces, each times how firmly it carries
  Vec3 angular_velocity;
  float carry_weight;
  float friction; // of the nearest surface
};

// A cushion's push, in units of a car's pull, is the square of this ratio: the reach over the
// clearance, minus 1. So it is 1 at half the reach, and ever steeper below.
#define CUSHION_MAX_RATIO 7.0f
SHARED float cushion_ratio(Cushion cushion, float clearance) {
  return clamp_float(cushion.reach / max_float(clearance, 1e-3f) - 1.0f, 0.0f, CUSHION_MAX_RATIO);
}

SHARED Vec3 cushion_lift(Cushion cushion) {
  float ratio = cushion_ratio(cushion, cushion.clearance);
  return v3_scale(cushion.normal, cushion.strength * ratio * ratio);
}

SHARED void engine_sample_offer(INOUT(EngineSample) surfaces, Cushion cushion) {
  UNROLL for (uint32_t i = 0u; i < CUSHIONS_PER_ENGINE; i++) {
    Cushion kept = AT(surfaces).nearest[i];
    if (cushion.clearance < kept.clearance) {
      AT(surfaces).nearest[i] = cushion;
      cushion = kept;
    }
  }
  AT(surfaces).other_lift = v3_add(AT(surfaces).other_lift, cushion_lift(cushion));
}

// 1 up to half of `end`, and easing to 0 at `end`.
SHARED float fade_out(float clearance, float end) {
  float x = clamp_float(2.0f - 2.0f * clearance / end, 0.0f, 1.0f);
  return x * x * (3.0f - 2.0f * x);
}

// `moved` is from where the point starts the tick to where the sample was taken.
SHARED void field_sum_add(INOUT(FieldSum) total, Fields fields, uint32_t number, FieldSample found,
                          Vec3 moved, float ride_height) {
  SurfaceGap gap = found.gap;
  float range = FIELD(fields, number).range;
  float strength = FIELD(fields, number).strength;
  float approach = v3_dot(gap.normal, found.velocity);
  Cushion cushion = {gap.normal, gap.clearance - v3_dot(gap.normal, moved), approach,
                     min_float(range, 2.0f * ride_height), strength};
  if (cushion.clearance < AT(total).surfaces.nearest[0].clearance) {
    AT(total).friction = FIELD(fields, number).friction;
  }
  engine_sample_offer(REF(AT(total).surfaces), cushion);

  float outside = max_float(gap.clearance, 0.0f);
  AT(total).push =
      v3_add_scaled(AT(total).push, gap.normal, strength * max_float(1.0f - outside / range, 0.0f));
  float gravity_weight = FIELD(fields, number).gravity * fade_out(outside, range);
  AT(total).gravity_weight += gravity_weight;
  AT(total).down = v3_add_scaled(AT(total).down, gap.normal,
                                 -gravity_weight / ((outside + 0.5f) * (outside + 0.5f)));
  float carry_weight = fade_out(outside, min_float(range, 3.0f * ride_height));
  AT(total).carry_weight += carry_weight;
  AT(total).velocity = v3_add_scaled(AT(total).velocity, found.velocity, carry_weight);
  AT(total).angular_velocity = v3_add_scaled(AT(total).angular_velocity,
                                             FIELD(fields, number).angular_velocity, carry_weight);
}

// Whether a search for the nearest solid surfaces can skip a field: it is not solid, or its
// bounding sphere is out of range, or farther than `nearest`. The search looks `seconds` ahead.
SHARED bool field_is_no_obstacle(Fields fields, uint32_t number, Position start, Vec3 velocity,
                                 float seconds, float nearest) {
  uint32_t kind = FIELD(fields, number).kind;
  bool is_bounded = (kind == FIELD_BOX || kind == FIELD_SPHERE || kind == FIELD_CYLINDER) &&
                    FIELD(fields, number).hollow == 0u &&
                    v3_max_component(FIELD(fields, number).spacing) <= 0.0f;
  float least = v3_length(position_difference(start, FIELD(fields, number).position)) -
                v3_length(FIELD(fields, number).extent) -
                2.0f * seconds * v3_length(v3_sub(velocity, FIELD(fields, number).velocity));
  return FIELD(fields, number).solid == 0u ||
         (is_bounded &&
          least > min_float(max_float(FIELD(fields, number).range, FIELD_MIN_REACH), nearest));
}

// Whether a plane that was sampled ahead of a point has that point behind it, as when the path
// there leads through a thin field. `at_start` is the point's clearance from the plane.
SHARED bool plane_is_past_start(float at_start) {
  return at_start < 0.0f && at_start > -FIELD_MIN_REACH;
}

// Sums the fields for a point that starts the tick at `start`, and moves at `velocity`. Each field
// is sampled `lead_seconds` ahead, so that its plane fits a curve for the whole tick, unless that
// plane would put the start behind it.
//
// A world has at most 1,024 fields. Each is sampled at most twice, which takes up to 11 loop
// iterations each time, and for a track up to 9 for each of its runs nearby. So under lavapipe's
// cap an invocation may sample only one point.
SHARED FieldSum fields_sum(Fields fields, Position start, Vec3 velocity, float lead_seconds,
                           float ride_height) {
  Vec3 zero = v3_all(0.0f);
  Cushion none = {zero, CUSHION_NONE, 0.0f, 0.0f, 0.0f};
  FieldSum total = {{{none, none}, zero}, zero, zero, 0.0f, zero, zero, 0.0f, 0.0f};
  FieldCandidates candidates = field_candidates_at(fields, start);
  bool leads = lead_seconds > 0.0f;
  KEEP_LOOP for (uint32_t i = 0u; i < candidates.count;) {
    uint32_t number = candidate_field(fields, candidates, i);
    Vec3 moved =
        v3_scale(v3_sub(velocity, FIELD(fields, number).velocity), leads ? lead_seconds : 0.0f);
    FieldSample found = field_sample(fields, number, position_move(start, moved));
    float at_start = found.gap.clearance - v3_dot(found.gap.normal, moved);
    bool again = leads && plane_is_past_start(at_start);
    if (!again && field_is_in_reach(fields, number, at_start)) {
      field_sum_add(REF(total), fields, number, found, moved, ride_height);
    }
    leads = !again && lead_seconds > 0.0f;
    i += again ? 0u : 1u;
  }
  return total;
}

SHARED CenterSample field_sum_center(FieldSum total) {
  float scale = 1.0f / max_float(total.carry_weight, 1.0f);
  CenterSample center = {v3_scale(v3_unit(total.down), min_float(total.gravity_weight, 1.0f)),
                         v3_scale(total.velocity, scale), v3_scale(total.angular_velocity, scale),
                         total.friction};
  return center;
}

SHARED FieldAnswer fields_query(Fields fields, Position position) {
  FieldSum total = fields_sum(fields, position, v3_all(0.0f), 0.0f, 1.0f);
  Cushion nearest = total.surfaces.nearest[0];
  FieldAnswer answer = {v3_unit(total.push), v3_length(total.push), field_sum_center(total).down,
                        nearest.clearance < CUSHION_NONE ? nearest.clearance
                                                         : float_of_bits(0x7f800000u),
                        nearest.normal};
  return answer;
}

#endif
