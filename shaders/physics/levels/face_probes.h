// Face probes: a body's corner, round end or particle against the triangles of a level, in the
// level's axes.
#ifndef JOUNCE_SHADERS_PHYSICS_LEVELS_FACE_PROBES_H
#define JOUNCE_SHADERS_PHYSICS_LEVELS_FACE_PROBES_H

#include "shaders/physics/collision/contact_candidate.h"
#include "shaders/physics/levels/level.h"
#include "shaders/physics/records/constants.h"

// A probe keeps its deepest contact for each of up to three normals. Normals within this cosine
// count as one.
#define SLOPE_COSINE 0.998f
#define SKIM_DEPTH CONTACT_SLOP
#define CORNER_SKIM (0.577f * SKIM_DEPTH)
#define FACING_COSINE 0.25f

STRUCT(FaceProbe) {
  Vec3 point;
  Vec3 normal; // out of its body
  float radius;
  Vec3 inner; // a point inside its body
  Vec3 travel;
};

// The first face that a probe strikes, which deflects the rest of its path. Otherwise the path
// would go on under the surface, and catch on the internal faces between two blocks.
STRUCT(Deflection) {
  // Fraction of the tick. Negative if the probe is already through the face: minus the fraction of
  // the way back to its `inner` point.
  float time;
  Vec3 normal;
  float separation;
  float rate;
};

SHARED Deflection deflection_none(void) {
  Deflection none = {2.0f, v3_all(0.0f), 0.0f, 0.0f};
  return none;
}

// Faces are two-sided. A probe is through a face only if the segment from its `inner` point to the
// probe crosses the face.
SHARED ContactCandidate face_probe_collide(FaceProbe probe, Triangle t, float margin,
                                           Deflection before, INOUT(Deflection) first) {
  Vec3 face_normal = triangle_unit_normal(t);
  float height = v3_dot(face_normal, v3_sub(probe.point, t.a));
  float inner_height = v3_dot(face_normal, v3_sub(probe.inner, t.a));
  // A probe that only skims a face's border passes the face.
  Vec3 inset = v3_scale(probe.normal, probe.radius > 0.0f ? 0.0f : -SKIM_DEPTH);
  Vec3 start =
      v3_add(probe.point,
             v3_reject(v3_add_scaled(inset, before.normal, max_float(-before.separation, 0.0f)),
                       face_normal));
  float back = height / (height - inner_height);
  bool is_across = height * inner_height < 0.0f;
  bool is_through =
      is_across &&
      triangle_contains_projection(
          t, face_normal, v3_add_scaled(start, v3_sub(probe.inner, probe.point), back), LEVEL_SEAM);
  float side = (is_through || height == 0.0f ? inner_height : height) < 0.0f ? -1.0f : 1.0f;
  Vec3 normal = v3_scale(face_normal, side);
  float separation = height * side - probe.radius;
  float rate = v3_dot(normal, probe.travel);
  float closest = separation + min_float(rate, 0.0f);
  float time = rate < 0.0f ? clamp_float(separation / -rate, 0.0f, 1.0f) : 0.0f;
  // A deflected probe skims the face that it struck no lower than a box's corner does, whichever
  // way the probe faces.
  float skim = max_float(CORNER_SKIM - v3_dot(inset, before.normal) - probe.radius, 0.0f);
  Vec3 lift =
      v3_scale(before.normal,
               max_float(skim - max_float(before.separation, 0.0f) - before.rate * time, 0.0f));
  bool is_over = is_through ||
                 triangle_contains_projection(
                     t, face_normal,
                     v3_add(v3_add_scaled(start, probe.travel, time), v3_reject(lift, face_normal)),
                     LEVEL_SEAM) ||
                 (separation < CONTACT_SLOP &&
                  triangle_contains_projection(t, face_normal, start, LEVEL_SEAM));
  // From the side that the body is not on, a face meets only a probe that is turned towards the
  // face.
  bool valid = is_over && closest < margin &&
               (is_through || !is_across || v3_dot(probe.normal, normal) < -FACING_COSINE);
  if (valid && closest < 0.0f && (is_through ? -back : time) < AT(first).time) {
    Deflection struck = {is_through ? -back : time, normal, separation, rate};
    AT(first) = struck;
  }
  ContactCandidate contact = {valid, v3_sub(probe.point, v3_scale(normal, probe.radius)), normal,
                              separation, closest};
  return contact;
}

// Leaves the deeper of two contacts in `kept_contact` and the other in `contact`, which becomes
// invalid if their normals are alike.
SHARED void keep_deeper_contact(INOUT(ContactCandidate) kept_contact,
                                INOUT(ContactCandidate) contact) {
  if (AT(contact).valid &&
      (!AT(kept_contact).valid || AT(contact).min_separation < AT(kept_contact).min_separation)) {
    ContactCandidate other = AT(kept_contact);
    AT(kept_contact) = AT(contact);
    AT(contact) = other;
  }
  AT(contact).valid =
      AT(contact).valid && v3_dot(AT(contact).normal, AT(kept_contact).normal) < SLOPE_COSINE;
}

STRUCT(FaceContacts) {
  ContactCandidate first;
  ContactCandidate second;
  ContactCandidate third;
};

// The result of one pass of a probe over the faces around it.
STRUCT(FaceSearch) {
  FaceContacts contacts;
  Deflection first_hit;
  uint32_t first_hit_triangle;
};

SHARED FaceSearch face_search_none(void) {
  ContactCandidate none = {false, v3_all(0.0f), v3(0.0f, 1.0f, 0.0f), 0.0f, 0.0f};
  FaceSearch search = {{none, none, none}, deflection_none(), 0u};
  return search;
}

// Whether the node may have a face on the probe's path, or between the probe and its `inner` point.
SHARED bool face_probe_overlaps_node(FaceProbe probe, float margin, Deflection before,
                                     LevelNode node) {
  Vec3 end = v3_add(probe.point, probe.travel);
  Vec3 deflected =
      v3_add_scaled(end, before.normal, max_float(-before.separation - before.rate, 0.0f));
  Vec3 reach = v3_all(probe.radius + margin);
  return (v3_is_at_most(v3_sub(node.low, reach), v3_max(probe.point, v3_max(end, deflected))) &&
          v3_is_at_most(v3_min(probe.point, v3_min(end, deflected)), v3_add(node.high, reach))) ||
         node_overlaps_path(node, probe.point, v3_sub(probe.inner, probe.point), 1.0f,
                            2.0f * SKIM_DEPTH + max_float(-before.separation, 0.0f));
}

SHARED void face_search_triangle(INOUT(FaceSearch) search, Level level, uint32_t number,
                                 FaceProbe probe, float margin, Deflection before) {
  float time = AT(search).first_hit.time;
  ContactCandidate contact = face_probe_collide(probe, level_triangle(level, number), margin,
                                                before, REF(AT(search).first_hit));
  AT(search).first_hit_triangle =
      AT(search).first_hit.time < time ? number : AT(search).first_hit_triangle;
  keep_deeper_contact(REF(AT(search).contacts.first), REF(contact));
  keep_deeper_contact(REF(AT(search).contacts.second), REF(contact));
  keep_deeper_contact(REF(AT(search).contacts.third), REF(contact));
}

// A probe that strikes one face and finds others is tested again, along its deflected path.
SHARED bool face_search_needs_second_pass(FaceSearch search) {
  return search.contacts.second.valid && search.first_hit.time <= 1.0f;
}

#ifndef VULKAN
// Traverses the whole BVH, which no kernel may do: see kernels/levels/bvh_leaves.glsl.
SHARED FaceContacts level_collide_face_probe(Level level, FaceProbe probe, float margin) {
  FaceSearch search = face_search_none();
  for (int32_t passes = 2; passes > 0;
       passes = face_search_needs_second_pass(search) ? passes - 1 : 0) {
    Deflection before = search.first_hit;
    search = face_search_none();
    for (uint32_t at = 0u; at < level.node_count;) {
      LevelNode node = level_node(level, at);
      bool meets = face_probe_overlaps_node(probe, margin, before, node);
      at = meets ? at + 1u : node.skip;
      for (uint32_t i = 0u; meets && i < (node.content & NODE_COUNT_MASK); i++) {
        face_search_triangle(&search, level, (node.content >> NODE_FIRST_SHIFT) + i, probe, margin,
                             before);
      }
    }
  }
  return search.contacts;
}
#endif

#endif
