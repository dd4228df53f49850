// What a field answers at a point, and how the answers of several add up. The method is that of
// the proximity repulsion fields of Vigilante Racer.
#ifndef JOUNCE_SHADERS_FIELD_FIELD_H
#define JOUNCE_SHADERS_FIELD_FIELD_H

#include "shaders/field/track.h"

// m. The step of the differences that give a function's normal.
#define FUNCTION_STEP 0.02f

// The daemon swaps this line for the operator's functions, and compiles the kernel again.
SHARED float operator_function(uint32_t number, Vec3 point) {
  return UNUSED(number, point) CUSHION_NONE;
}

SHARED float sign_of(float x) { return x < 0.0f ? -1.0f : 1.0f; }

// `beyond` is how far a point is past each face, and `faces` their outward normals.
SHARED Gap gap_of_faces(Vec3 beyond, Axes faces) {
  float most = v3_largest(beyond);
  Vec3 outside = v3_max(beyond, v3_all(0.0f));
  Gap gap = {v3_length(outside), v3_unit(axes_to_world(faces, outside))};
  if (most <= 1e-6f) {
    gap.clearance = most;
    gap.normal = beyond.y == most ? faces.y : (beyond.x == most ? faces.x : faces.z);
  }
  return gap;
}

SHARED Gap shape_gap(uint32_t kind, Vec3 extent, Vec3 point) {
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

// The slope scales the function's value to a distance.
SHARED Gap function_gap(uint32_t number, Vec3 point) {
  Vec3 slope = v3_all(0.0f);
  float sum = 0.0f;
  KEEP_LOOP for (uint32_t i = 0u; i < 6u; i++) {
    float sign = i < 3u ? 1.0f : -1.0f;
    Vec3 way =
        v3(i % 3u == 0u ? sign : 0.0f, i % 3u == 1u ? sign : 0.0f, i % 3u == 2u ? sign : 0.0f);
    float value = operator_function(number, v3_add_scaled(point, way, FUNCTION_STEP));
    slope = v3_add_scaled(slope, way, 0.5f / FUNCTION_STEP * value);
    sum += value;
  }
  float steepness = v3_length(slope);
  Gap gap = {sum / (6.0f * steepness), v3_unit(slope)};
  return steepness > 1e-3f && is_finite(sum + steepness) ? gap : gap_none();
}

// From the nearest copy along one axis.
SHARED float fold_copies(float x, float spacing, float last) {
  float copy = spacing > 0.0f ? floorf(x / spacing + 0.5f) : 0.0f;
  return x - spacing * (last < 0.0f ? copy : clamp_float(copy, 0.0f, last));
}

// A point in a field's own axes, from the nearest of its copies.
SHARED Vec3 field_fold(Fields fields, uint32_t number, Vec3 point) {
  Vec3 spacing = FIELD(fields, number).spacing;
  Vec3 last = FIELD(fields, number).last;
  return v3(fold_copies(point.x, spacing.x, last.x), fold_copies(point.y, spacing.y, last.y),
            fold_copies(point.z, spacing.z, last.z));
}

// `gap` is that of `place`, in world axes.
SHARED Vec3 field_surface_velocity(Fields fields, uint32_t number, Position place, Gap gap) {
  Vec3 to_surface = v3_add_scaled(position_difference(place, FIELD(fields, number).position),
                                  gap.normal, -clamp_float(gap.clearance, -1e4f, 1e4f));
  return v3_add(FIELD(fields, number).velocity,
                v3_cross(FIELD(fields, number).angular_velocity, to_surface));
}

SHARED Gap terrain_gap(Fields fields, Position place) {
  Ground ground = ground_around(fields.terrain, place);
#ifndef VULKAN
  ground.pool = fields.pool;
#endif
  Surface surface = ground_surface(ground, v3_all(0.0f));
  Gap gap = {-surface.point.y * surface.normal.y, surface.normal};
  return surface.exists ? gap : gap_none();
}

STRUCT(Sample) {
  Gap gap;       // in world axes. Its clearance may be -CUSHION_NONE too, far outside a tube
  Vec3 velocity; // of the surface
};

SHARED Sample field_sample(Fields fields, uint32_t number, Position place) {
  uint32_t kind = FIELD(fields, number).kind;
  Sample result = {gap_none(), v3_all(0.0f)};
  if (kind == FIELD_TERRAIN) {
    result.gap = terrain_gap(fields, place);
    return result;
  }
  Quat orientation = FIELD(fields, number).orientation;
  Vec3 arm = position_difference(place, FIELD(fields, number).position);
  Vec3 point = quat_rotate(quat_inverse(orientation), arm);
  Gap gap;
  if (kind == FIELD_TUBES || kind == FIELD_RIBBONS) {
    Lookup lookup = FIELD(fields, number).lookup;
    Int3 cell = {TO_INT(floorf(point.x / lookup.cell_size)),
                 TO_INT(floorf(point.y / lookup.cell_size)),
                 TO_INT(floorf(point.z / lookup.cell_size))};
    gap = track_nearest(fields, FIELD(fields, number).pieces,
                        lookup_runs(fields, false, lookup, cell), kind == FIELD_TUBES, point);
  } else {
    point = field_fold(fields, number, point);
    if (kind == FIELD_FUNCTION) {
      gap = function_gap(FIELD(fields, number).function, point);
    } else {
      gap = shape_gap(kind, FIELD(fields, number).extent, point);
    }
  }
  float turned = FIELD(fields, number).hollow != 0u ? -1.0f : 1.0f;
  result.gap.clearance = turned * gap.clearance;
  result.gap.normal = quat_rotate(orientation, v3_scale(gap.normal, turned));
  result.velocity = field_surface_velocity(fields, number, place, result.gap);
  return result;
}

SHARED bool field_is_felt(Fields fields, uint32_t number, float clearance) {
  bool encloses = FIELD(fields, number).kind == FIELD_TUBES || FIELD(fields, number).hollow != 0u;
  return clearance < max_float(FIELD(fields, number).range, FIELD_LEAST_REACH) &&
         (!encloses || clearance > -FIELD_WALL);
}

// The fields around one point, added up.
STRUCT(Feel) {
  EngineSense sense; // the two nearest surfaces, and the lift of the rest
  Vec3 push;         // each field's normal, times its strength, fading over its range
  Vec3 down;         // weighted towards the nearest
  float say;
  Vec3 velocity; // of the surfaces, each times how firmly it carries
  Vec3 angular_velocity;
  float carry;
  float friction; // of the nearest surface
};

// The push of a cushion at a clearance, in units of a car's pull: 1 halfway to its reach, and ever
// steeper below. `ratio` is the reach over the clearance, less 1.
#define CUSHION_MAX_RATIO 7.0f
SHARED float cushion_ratio(Cushion cushion, float clearance) {
  return clamp_float(cushion.reach / max_float(clearance, 1e-3f) - 1.0f, 0.0f, CUSHION_MAX_RATIO);
}

SHARED Vec3 cushion_lift(Cushion cushion) {
  float ratio = cushion_ratio(cushion, cushion.clearance);
  return v3_scale(cushion.normal, cushion.strength * ratio * ratio);
}

SHARED void sense_offer(INOUT(EngineSense) sense, Cushion cushion) {
  UNROLL for (uint32_t i = 0u; i < CUSHIONS_EACH; i++) {
    Cushion held = AT(sense).nearest[i];
    if (cushion.clearance < held.clearance) {
      AT(sense).nearest[i] = cushion;
      cushion = held;
    }
  }
  AT(sense).other_lift = v3_add(AT(sense).other_lift, cushion_lift(cushion));
}

// 1 up to half of `end`, and easing to 0 there.
SHARED float fade_out(float clearance, float end) {
  float x = clamp_float(2.0f - 2.0f * clearance / end, 0.0f, 1.0f);
  return x * x * (3.0f - 2.0f * x);
}

// `moved` is from where the point starts the tick to where the sample was taken.
SHARED void feel_add(INOUT(Feel) feel, Fields fields, uint32_t number, Sample found, Vec3 moved,
                     float ride_height) {
  Gap gap = found.gap;
  float range = FIELD(fields, number).range;
  float strength = FIELD(fields, number).strength;
  float approach = v3_dot(gap.normal, found.velocity);
  Cushion cushion = {gap.normal, gap.clearance - v3_dot(gap.normal, moved), approach,
                     min_float(range, 2.0f * ride_height), strength};
  if (cushion.clearance < AT(feel).sense.nearest[0].clearance) {
    AT(feel).friction = FIELD(fields, number).friction;
  }
  sense_offer(REF(AT(feel).sense), cushion);

  float outside = max_float(gap.clearance, 0.0f);
  AT(feel).push =
      v3_add_scaled(AT(feel).push, gap.normal, strength * max_float(1.0f - outside / range, 0.0f));
  float say = FIELD(fields, number).gravity * fade_out(outside, range);
  AT(feel).say += say;
  AT(feel).down =
      v3_add_scaled(AT(feel).down, gap.normal, -say / ((outside + 0.5f) * (outside + 0.5f)));
  float carry = fade_out(outside, min_float(range, 3.0f * ride_height));
  AT(feel).carry += carry;
  AT(feel).velocity = v3_add_scaled(AT(feel).velocity, found.velocity, carry);
  AT(feel).angular_velocity =
      v3_add_scaled(AT(feel).angular_velocity, FIELD(fields, number).angular_velocity, carry);
}

// Whether a search for the nearest solid surfaces can do without a field: it is not solid, or the
// ball around it is out of range, or farther than `nearest`. The search looks `seconds` ahead.
SHARED bool field_is_no_obstacle(Fields fields, uint32_t number, Position start, Vec3 velocity,
                                 float seconds, float nearest) {
  uint32_t kind = FIELD(fields, number).kind;
  bool is_bounded = (kind == FIELD_BOX || kind == FIELD_SPHERE || kind == FIELD_CYLINDER) &&
                    FIELD(fields, number).hollow == 0u &&
                    v3_largest(FIELD(fields, number).spacing) <= 0.0f;
  float least = v3_length(position_difference(start, FIELD(fields, number).position)) -
                v3_length(FIELD(fields, number).extent) -
                2.0f * seconds * v3_length(v3_sub(velocity, FIELD(fields, number).velocity));
  return FIELD(fields, number).solid == 0u ||
         (is_bounded &&
          least > min_float(max_float(FIELD(fields, number).range, FIELD_LEAST_REACH), nearest));
}

// Whether a plane that was found ahead of a point has that point behind it, as when the way there
// leads through a thin field. `at_start` is the point's clearance from the plane.
SHARED bool plane_misleads(float at_start) {
  return at_start < 0.0f && at_start > -FIELD_LEAST_REACH;
}

// Feels the fields for a point that starts the tick at `start`, and moves at `velocity`. Each is
// asked `lead_seconds` ahead, so that its plane fits a curve for the whole tick, unless that plane
// would put the start behind it.
//
// A world has at most 1,024 fields. Each is asked at most twice, which takes up to 11 rounds of
// loops each time, and for a track up to 9 for each of its runs nearby. So a kernel may ask only
// one point in an invocation.
SHARED Feel fields_feel(Fields fields, Position start, Vec3 velocity, float lead_seconds,
                        float ride_height) {
  Vec3 zero = v3_all(0.0f);
  Cushion none = {zero, CUSHION_NONE, 0.0f, 0.0f, 0.0f};
  Feel feel = {{{none, none}, zero}, zero, zero, 0.0f, zero, zero, 0.0f, 0.0f};
  Candidates candidates = candidates_at(fields, start);
  bool leads = lead_seconds > 0.0f;
  KEEP_LOOP for (uint32_t i = 0u; i < candidates.count;) {
    uint32_t number = candidate_field(fields, candidates, i);
    Vec3 moved =
        v3_scale(v3_sub(velocity, FIELD(fields, number).velocity), leads ? lead_seconds : 0.0f);
    Sample found = field_sample(fields, number, position_move(start, moved));
    float at_start = found.gap.clearance - v3_dot(found.gap.normal, moved);
    bool again = leads && plane_misleads(at_start);
    if (!again && field_is_felt(fields, number, at_start)) {
      feel_add(REF(feel), fields, number, found, moved, ride_height);
    }
    leads = !again && lead_seconds > 0.0f;
    i += again ? 0u : 1u;
  }
  return feel;
}

SHARED CenterSense feel_center(Feel feel) {
  float scale = 1.0f / max_float(feel.carry, 1.0f);
  CenterSense center = {v3_scale(v3_unit(feel.down), min_float(feel.say, 1.0f)),
                        v3_scale(feel.velocity, scale), v3_scale(feel.angular_velocity, scale),
                        feel.friction};
  return center;
}

SHARED FieldAnswer fields_answer(Fields fields, Position place) {
  Feel feel = fields_feel(fields, place, v3_all(0.0f), 0.0f, 1.0f);
  Cushion nearest = feel.sense.nearest[0];
  FieldAnswer answer = {v3_unit(feel.push), v3_length(feel.push), feel_center(feel).down,
                        nearest.clearance < CUSHION_NONE ? nearest.clearance
                                                         : float_of_bits(0x7f800000u),
                        nearest.normal};
  return answer;
}

#endif
