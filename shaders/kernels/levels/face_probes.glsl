// Tests the body's corners, round ends or particles against the faces of the listed leaves. This
// file is a part of collide_level.glsl.

// m. The least distance that a particle keeps between its skeleton node and a face. A resting
// contact overlaps a little, and must not carry a sheet with no thickness through the floor.
#define NODE_CLEARANCE 0.002f
// In voxels: the limit of that clearance, which is what the SDF pads a thin part by.
#define NODE_MAX_CLEARANCE 0.75f

uint face_probe_count() {
  return instance_has(shape, TRAIT_PARTICLES) ? SHAPE_CLUSTERS * shape.grid.cluster_size
                                              : instance_counts(shape).corners;
}

// The caller sets the probe's travel.
FaceProbe particle_face_probe(CollisionProbe particle, uint number) {
  vec3 point = particle.point * level.axes;
  vec3 node = bone_of(number).node;
  float voxel = shape.grid.voxel_size;
  vec3 inner = node_in_front(node);
  // A particle whose node is behind a cut must not be held by the back of any face.
  return FaceProbe(point, inner == node ? particle.normal * level.axes : v3_unit(node - inner),
                   max(min(NODE_CLEARANCE, NODE_MAX_CLEARANCE * voxel) - distance(point, node), 0),
                   inner, vec3(0));
}

FaceProbe face_probe_of(uint number, vec3 center) {
  vec3 point;
  FaceProbe probe = corner_face_probe(number, center, point);
  if (instance_has(shape, TRAIT_PARTICLES)) {
    CollisionProbe particle = particle_probe(shape, ~0u, number, false);
    point = particle.point;
    probe = particle_face_probe(particle, number);
  }
  probe.travel = face_probe_travel(point);
  return probe;
}

// Adds a probe's contacts, and then the centre's guard if that is valid. NVIDIA's compiler crashes
// if these calls are made in a loop.
void add_face_contacts(FaceContacts contacts, FaceProbe center, ContactCandidate guard) {
  contacts.first.min_separation = ranked_separation(contacts.first, center);
  contacts.second.min_separation = ranked_separation(contacts.second, center);
  contacts.third.min_separation = ranked_separation(contacts.third, center);
  add_face_contact(contacts.first);
  add_face_contact(contacts.second);
  add_face_contact(contacts.third);
  add_face_contact(guard);
}

void collide_face_probes(uint first, uint end, vec3 inner, uint first_hits) {
  FaceProbe center = center_probe(inner);
  Deflection center_hit = center_first_hit(center, first_hits + face_probe_count());
  ContactCandidate guard = center_guard_contact(center, center_hit, NODE_CLEARANCE);
  bool may_guard = center_hit.time <= 1;
  KEEP_LOOP for (uint number = first + lane(); number < end; number += ITEM_GROUP) {
    FaceProbe probe = face_probe_of(number, inner);
    FaceSearch search = face_search_none();
    uint first_hit = parameters.first == NARROW_PARTS ? WORK_WORD(first_hits + number) : 0;
    if (first_hit != 0) {
      search_triangle(search, first_hit_triangle(first_hit), probe, deflection_none());
    }
    search = search_in_passes(probe, search, takes_whole_pairs() ? 2 : 1);
    if (parameters.first != NARROW_FIRST_LOOK) {
      guard.valid = may_guard && (center_depth > 0 ? number == 0
                                                   : probe_leads_center(probe, search.first_hit,
                                                                        center, center_hit));
      may_guard = may_guard && !guard.valid;
      add_face_contacts(search.contacts, center, guard);
    } else {
      first_hit_store(first_hits + number, search);
    }
  }
}
