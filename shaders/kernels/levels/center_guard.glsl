// Keeps a fast body's centre from crossing a face. This file is a part of
// collide_level.glsl.
//
// A manifold has few points, chosen by the motion at the start of the tick. A hard hit can reverse
// a body's spin, and the body then turns through the face about those points. That is mended later
// if the centre is still in front of the face, but otherwise the body belongs on the far side. So a
// centre whose path crosses a face gets a speculative contact of its own, which no rotation evades.
//
// A centre that lies in a hollow may rightly cross a face, as when a bucket drops over a post. But
// it is inside the body's convex hull, so it cannot reach a wide face before some probe does. It is
// guarded only if a probe strikes the same surface first.

// m. A centre that approaches a face by less than this is left to the body's other contacts.
#define GUARD_MIN_TRAVEL 0.03f
// In radii of the body: a probe that strikes this near the guard's plane strikes the same surface.
#define GUARD_PLANE_TOLERANCE 0.1f
// The share of a tumbling body's angular reach that is added to its centre's clearance. Otherwise a
// sheet's centre would slide along the guard's plane into the next bump.
#define GUARD_TUMBLE_SHARE 0.1f

// The centre as a probe, in the level's axes. `inner` is what resolve_sides returned.
FaceProbe center_probe(vec3 inner) {
  vec3 travel = HULL_LOOKAHEAD * relative_travel(shape.swept, level_box, body_center());
  return FaceProbe(body_center() * level.axes, vec3(0), 0, inner, travel * level.axes);
}

// The `min_separation` by which a face's contact is ranked, in the level's axes. A hit that the
// centre would pass through may stop or reverse the spin. So there the spin never counts in a
// probe's favour, and all probes count as deeper, which makes the manifold wider.
float ranked_separation(ContactCandidate contact, FaceProbe center) {
  float rate = dot(contact.normal, center.travel);
  float center_height = contact.separation + dot(contact.normal, center.point - contact.point);
  bool is_hard = rate < -max(center_height, GUARD_MIN_TRAVEL);
  return is_hard ? min(contact.min_separation, contact.separation + rate) -
                       2 * shape.swept.angular_reach
                 : contact.min_separation;
}

// The first face that the centre strikes. The parts of a split pair find it in their first stage,
// and share it in work word `word`. A round body needs no guard, since its manifold has room for
// all of its probes.
Deflection center_first_hit(FaceProbe center, uint word) {
  bool is_wanted = !instance_has(shape, TRAIT_ROUND) && parameters.first != NARROW_PARTS &&
                   length(center.travel) > GUARD_MIN_TRAVEL;
  uint64_t near =
      is_wanted ? leaves_near_bone(Bone(center.point, center.point + center.travel)) : 0;
  uint stored = parameters.first == NARROW_PARTS ? WORK_WORD(word) : 0;
  FaceSearch search = face_search_none();
  KEEP_LOOP for (uint taken = 0; near != 0 || stored != 0; stored = 0) {
    uint triangle = stored != 0 ? first_hit_triangle(stored) : leaves_next_triangle(near, taken);
    face_search_triangle(search, level, triangle, center, 0, deflection_none());
  }
  if (parameters.first == NARROW_FIRST_LOOK && lane() == 0) {
    first_hit_store(word, search);
  }
  return search.first_hit.rate < -GUARD_MIN_TRAVEL ? search.first_hit : deflection_none();
}

// Whether the probe's first hit is on the surface that the centre strikes, and is no later.
bool probe_leads_center(FaceProbe probe, Deflection hit, FaceProbe center, Deflection center_hit) {
  float height =
      center_hit.separation +
      dot(center_hit.normal, probe.point + probe.travel * max(hit.time, 0) - center.point);
  return hit.time <= center_hit.time - CONTACT_SLOP / center_hit.rate &&
         dot(hit.normal, center_hit.normal) > PRESSED_COSINE &&
         (hit.time < 0 || abs(height) < GUARD_PLANE_TOLERANCE * length(shape.swept.extent));
}

// The contact is in the level's axes. It keeps the centre as far from the face as the centre is
// deep in the body, and at least `clearance` from it.
ContactCandidate center_guard_contact(FaceProbe center, Deflection center_hit, float clearance) {
  vec3 tumble = cross(shape.swept.rotation, level.axes * center_hit.normal);
  clearance += GUARD_TUMBLE_SHARE * length(tumble) * length(shape.swept.extent);
  float radius = max(center_depth - voxel_size_of(shape) - CONTACT_SLOP, clearance);
  return ContactCandidate(true, center.point, center_hit.normal,
                          max(center_hit.separation - radius, 0), REQUIRED_SEPARATION);
}
