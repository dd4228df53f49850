// The solid fields that are nearest to a point of a body.
#ifndef JOUNCE_SHADERS_PHYSICS_FIELDS_SOLID_FIELD_H
#define JOUNCE_SHADERS_PHYSICS_FIELDS_SOLID_FIELD_H

#include "shaders/physics/fields/field_seams.h"

#define FIELDS_SKIPPED_EACH 4u

STRUCT(SolidFieldHits) {
  Cushion nearest[CUSHIONS_PER_ENGINE]; // clearances are of the probe's point, without its radius
  float distances[CUSHIONS_PER_ENGINE]; // from the probe's start; the cushions are sorted by these
  float friction;                       // of the nearest surface
  Vec3 velocity;                        // of the nearest surface
};

SHARED SolidFieldHits solid_hits_none(void) {
  Cushion none = {v3_all(0.0f), CUSHION_NONE, 0.0f, 0.0f, 0.0f};
  SolidFieldHits hits = {{none, none}, {CUSHION_NONE, CUSHION_NONE}, 0.0f, v3_all(0.0f)};
  return hits;
}

// `gap` is the gap at the probe's start.
SHARED void solid_hits_offer(INOUT(SolidFieldHits) hits, SolidFieldProbe probe, SurfaceGap gap,
                             float distance, Vec3 velocity, float friction) {
  Cushion cushion = {gap.normal, gap.clearance + v3_dot(gap.normal, probe.to_point),
                     v3_dot(gap.normal, velocity), 0.0f, 0.0f};
  if (distance < AT(hits).distances[0]) {
    AT(hits).nearest[1] = AT(hits).nearest[0];
    AT(hits).distances[1] = AT(hits).distances[0];
    AT(hits).nearest[0] = cushion;
    AT(hits).distances[0] = distance;
    AT(hits).friction = friction;
    AT(hits).velocity = velocity;
  } else if (distance < AT(hits).distances[1]) {
    AT(hits).nearest[1] = cushion;
    AT(hits).distances[1] = distance;
  }
}

SHARED void solid_hits_offer_plane(INOUT(SolidFieldHits) hits, Fields fields, SolidFieldProbe probe,
                                   SharedPlane plane) {
  if (plane.is_shared != 0u) {
    Vec3 velocity = field_surface_velocity(fields, plane.field, probe.start, plane.gap);
    solid_hits_offer(REF(AT(hits)), probe, box_passing_gap(fields, plane.field, probe, plane.gap),
                     plane.gap.clearance, velocity, FIELD(fields, plane.field).friction);
  }
}

// Samples the fields as fields_sum does, half a tick ahead. It skips those that cannot be among the
// nearest, several in an iteration. With the search for seams, that is up to 5 more loop iterations
// for each field.
SHARED SolidFieldHits fields_probe_solid(Fields fields, SolidFieldProbe probe) {
  SolidFieldHits hits = solid_hits_none();
  FieldCandidates candidates = field_candidates_at(fields, probe.start);
  SharedPlanes planes = find_shared_planes(fields, candidates, probe);
  solid_hits_offer_plane(REF(hits), fields, probe, planes.first);
  solid_hits_offer_plane(REF(hits), fields, probe, planes.second);

  float lead_seconds = 0.5f * probe.tick_seconds;
  bool leads = true;
  KEEP_LOOP for (uint32_t i = 0u; i < candidates.count;) {
    KEEP_LOOP for (bool skips = true; skips;) {
      UNROLL for (uint32_t each = 0u; each < FIELDS_SKIPPED_EACH; each++) {
        skips = skips && i + 1u < candidates.count &&
                field_is_no_obstacle(fields, candidate_field(fields, candidates, i), probe.start,
                                     probe.velocity, lead_seconds, hits.distances[1]);
        i += skips ? 1u : 0u;
      }
    }
    uint32_t number = candidate_field(fields, candidates, i);
    bool again = false;
    if (FIELD(fields, number).solid != 0u &&
        !plane_stands_for(fields, planes.first, number, probe) &&
        !plane_stands_for(fields, planes.second, number, probe)) {
      Vec3 moved = v3_scale(v3_sub(probe.velocity, FIELD(fields, number).velocity),
                            leads ? lead_seconds : 0.0f);
      FieldSample found = field_sample(fields, number, position_move(probe.start, moved));
      SurfaceGap gap = {found.gap.clearance - v3_dot(found.gap.normal, moved), found.gap.normal};
      again = leads && plane_is_past_start(gap.clearance);
      if (!again && field_is_in_reach(fields, number, gap.clearance)) {
        solid_hits_offer(REF(hits), probe, box_passing_gap(fields, number, probe, gap),
                         gap.clearance, found.velocity, FIELD(fields, number).friction);
      }
    }
    leads = !again;
    i += again ? 0u : 1u;
  }
  return hits;
}

#endif
