// Keeps a point of a body from catching on the edges of solid fields (ghost collisions).
//
// Each field is sampled alone, and gives the plane at its nearest point. For the next box of a
// floor that is a slanted plane through its edge, which stands in the body's way. So flush fields
// share the one plane that has them all behind it. A box that is flush with something else, such as
// the terrain, gives the face that the point slides along.
#ifndef JOUNCE_SHADERS_PHYSICS_FIELDS_FIELD_SEAMS_H
#define JOUNCE_SHADERS_PHYSICS_FIELDS_FIELD_SEAMS_H

#include "shaders/physics/fields/field.h"

// A point of a body's surface or core, in one tick.
STRUCT(SolidFieldProbe) {
  Position start; // where the fields are sampled: a nearby point that has not passed through any
  Vec3 to_point;
  float radius;
  Vec3 velocity; // of the body
  Vec3 travel;   // of the point, with the body's spin
  float tick_seconds;
};

// The plane of one field at a probe's start, which may stand for the fields that are flush with it.
STRUCT(SharedPlane) {
  uint32_t field; // or FIELD_NONE
  SurfaceGap gap;
  uint32_t is_shared;
};

// Two are enough for a floor and a wall, and a probe keeps no more cushions.
STRUCT(SharedPlanes) {
  SharedPlane first;
  SharedPlane second;
};

SHARED bool field_has_flat_faces(Fields fields, uint32_t number) {
  uint32_t kind = FIELD(fields, number).kind;
  return (kind == FIELD_FLOOR || kind == FIELD_BOX || kind == FIELD_CYLINDER) &&
         FIELD(fields, number).solid != 0u && FIELD(fields, number).hollow == 0u;
}

SHARED Vec3 probe_travel_past(Fields fields, uint32_t number, SolidFieldProbe probe) {
  Vec3 arm = position_difference(probe.start, FIELD(fields, number).position);
  Vec3 velocity =
      v3_add(FIELD(fields, number).velocity, v3_cross(FIELD(fields, number).angular_velocity, arm));
  return v3_add_scaled(probe.travel, velocity, -probe.tick_seconds);
}

// In a field's own axes, from its nearest copy.
SHARED Vec3 probe_start_in_field(Fields fields, uint32_t number, SolidFieldProbe probe) {
  Vec3 arm = position_difference(probe.start, FIELD(fields, number).position);
  return field_fold(fields, number,
                    quat_rotate(quat_inverse(FIELD(fields, number).orientation), arm));
}

// Over a narrow gap between two boxes, the normal is that of their faces.
SHARED SurfaceGap flat_field_gap(Fields fields, uint32_t number, SolidFieldProbe probe) {
  uint32_t kind = FIELD(fields, number).kind;
  Vec3 point = probe_start_in_field(fields, number, probe);
  Vec3 extent = FIELD(fields, number).extent;
  Vec3 beyond = v3_sub(v3_abs(point), extent);
  if (kind == FIELD_BOX && v3_max_component(beyond) > SEAM_GAP) {
    extent = v3_add(extent, v3(beyond.x <= SEAM_GAP ? SEAM_GAP : 0.0f,
                               beyond.y <= SEAM_GAP ? SEAM_GAP : 0.0f,
                               beyond.z <= SEAM_GAP ? SEAM_GAP : 0.0f));
  }
  SurfaceGap gap = shape_gap(kind, extent, point);
  gap.normal = quat_rotate(FIELD(fields, number).orientation, gap.normal);
  return gap;
}

// Whether a field with flat faces reaches up to a plane, and no further, all through the tick.
SHARED bool field_is_flush(Fields fields, uint32_t number, SharedPlane plane,
                           SolidFieldProbe probe) {
  if (plane.field == FIELD_NONE) {
    return false;
  }
  uint32_t kind = FIELD(fields, number).kind;
  Vec3 normal = quat_rotate(quat_inverse(FIELD(fields, number).orientation), plane.gap.normal);
  Vec3 extent = FIELD(fields, number).extent;
  Vec3 point = probe_start_in_field(fields, number, probe);
  float across = v3_length(v3(normal.x, 0.0f, normal.z));
  float height = v3_dot(v3_abs(normal), extent);
  if (kind == FIELD_CYLINDER) {
    height = across * extent.x + fabsf(normal.y) * extent.y;
  } else if (kind == FIELD_FLOOR) {
    height = across < SEAM_LEAN && normal.y > 0.0f ? 0.0f : CUSHION_NONE;
  }
  float step = height - v3_dot(normal, point) + plane.gap.clearance;
  float rise = v3_dot(plane.gap.normal, v3_sub(probe_travel_past(fields, plane.field, probe),
                                               probe_travel_past(fields, number, probe)));
  bool copies_rise = v3_dot(v3_abs(normal), FIELD(fields, number).spacing) > SEAM_STEP;
  return fabsf(step) < SEAM_STEP && fabsf(step + rise) < SEAM_STEP && !copies_rise;
}

// Whether a field's copies touch one another.
SHARED bool field_has_own_seams(Fields fields, uint32_t number) {
  Vec3 spacing = FIELD(fields, number).spacing;
  Vec3 gaps = v3_add_scaled(spacing, FIELD(fields, number).extent, -2.0f);
  return (spacing.x > 0.0f && gaps.x < SEAM_GAP) || (spacing.y > 0.0f && gaps.y < SEAM_GAP) ||
         (spacing.z > 0.0f && gaps.z < SEAM_GAP);
}

// Takes the nearest field's plane, and then that of the nearest which is not flush with it. Each
// pass over the candidates tells whether the last plane is shared, so there are at most three.
SHARED SharedPlanes find_shared_planes(Fields fields, FieldCandidates candidates,
                                       SolidFieldProbe probe) {
  SharedPlane none = {FIELD_NONE, gap_none(), 0u};
  SharedPlanes planes = {none, none};
  float reach = v3_length(probe.to_point) + probe.radius + SOLID_INSET;
  KEEP_LOOP for (uint32_t pass = 0u; pass < 3u;) {
    SharedPlane nearest = none;
    uint32_t others = 0u;
    KEEP_LOOP for (uint32_t i = 0u; i < candidates.count; i++) {
      uint32_t number = candidate_field(fields, candidates, i);
      if (!field_has_flat_faces(fields, number) || number == planes.first.field ||
          number == planes.second.field) {
        continue;
      }
      SurfaceGap gap = flat_field_gap(fields, number, probe);
      if (gap.clearance > reach + v3_length(probe_travel_past(fields, number, probe))) {
        continue;
      }
      if (field_is_flush(fields, number, planes.first, probe)) {
        planes.first.is_shared = 1u;
      } else if (field_is_flush(fields, number, planes.second, probe)) {
        planes.second.is_shared = 1u;
      } else {
        SharedPlane own = {number, gap, field_has_own_seams(fields, number) ? 1u : 0u};
        nearest = gap.clearance < nearest.gap.clearance ? own : nearest;
        others++;
      }
    }
    planes.first = pass == 0u ? nearest : planes.first;
    planes.second = pass == 1u ? nearest : planes.second;
    pass = others > 1u ? pass + 1u : 3u;
  }
  return planes;
}

SHARED bool plane_stands_for(Fields fields, SharedPlane plane, uint32_t number,
                             SolidFieldProbe probe) {
  return plane.is_shared != 0u && field_has_flat_faces(fields, number) &&
         (number == plane.field || field_is_flush(fields, number, plane, probe));
}

// The least clearance of a probe's point from a plane in the tick. `gap` is the gap at the probe's
// start.
SHARED float probe_least_clearance(SolidFieldProbe probe, SurfaceGap gap, Vec3 travel) {
  return gap.clearance + v3_dot(gap.normal, probe.to_point) - probe.radius +
         min_float(v3_dot(gap.normal, travel), 0.0f);
}

// Returns `gap`, unless its plane would stop a probe that stays outside one of a box's faces. Then
// it returns that face's.
SHARED SurfaceGap box_passing_gap(Fields fields, uint32_t number, SolidFieldProbe probe,
                                  SurfaceGap gap) {
  Vec3 travel = probe_travel_past(fields, number, probe);
  // The solver looks a substep past the end of the tick, and that may be a whole tick more.
  Vec3 ahead = v3_scale(travel, 2.0f);
  float best = probe_least_clearance(probe, gap, ahead);
  if (FIELD(fields, number).kind != FIELD_BOX || FIELD(fields, number).hollow != 0u ||
      best > PAIR_MARGIN) {
    return gap;
  }
  Vec3 point = probe_start_in_field(fields, number, probe);
  Vec3 sides = v3(sign_of(point.x), sign_of(point.y), sign_of(point.z));
  Vec3 beyond = v3_sub(v3_abs(point), FIELD(fields, number).extent);
  UNROLL for (uint32_t i = 0u; i < 3u; i++) {
    Vec3 axis = v3(i == 0u ? 1.0f : 0.0f, i == 1u ? 1.0f : 0.0f, i == 2u ? 1.0f : 0.0f);
    SurfaceGap face = {v3_dot(beyond, axis),
                       quat_rotate(FIELD(fields, number).orientation, v3_mul(axis, sides))};
    float least = probe_least_clearance(probe, face, ahead);
    bool passes = probe_least_clearance(probe, face, travel) > -CONTACT_SLOP;
    if (face.clearance > 0.0f && passes && least > best) {
      best = least;
      gap = face;
    }
  }
  return gap;
}

#endif
