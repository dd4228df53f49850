// The manifold of a sphere or capsule, which one invocation builds. Such a body has few contacts,
// so it keeps them all. Only a contact that repeats another is dropped, or the shallowest if there
// is no room. The kernel defines ROUND_MANIFOLD_POINTS.

// Contacts are the same if their points, in radii, and their normals together differ by less.
#define ROUND_SAME_CONTACT 0.06f

// A ContactCandidate without its bool, which NVIDIA's compiler may crash on in an array.
struct RoundContact {
  vec3 point;
  vec3 normal;
  float separation;
  float min_separation;
};

RoundContact round_contacts[ROUND_MANIFOLD_POINTS];
uint round_contact_count;

void round_manifold_add(ContactCandidate contact, float radius) {
  uint count = contact.valid ? round_contact_count : 0;
  uint same = count;
  uint shallowest = 0;
  KEEP_LOOP for (uint i = 0; i < count; i++) {
    RoundContact kept = round_contacts[i];
    float difference =
        distance(kept.point, contact.point) / radius + distance(kept.normal, contact.normal);
    same = difference < ROUND_SAME_CONTACT ? i : same;
    shallowest = kept.min_separation > round_contacts[shallowest].min_separation ? i : shallowest;
  }
  uint at = same < ROUND_MANIFOLD_POINTS ? same : shallowest;
  if (contact.valid &&
      (at == count || contact.min_separation < round_contacts[at].min_separation)) {
    round_contacts[at] =
        RoundContact(contact.point, contact.normal, contact.separation, contact.min_separation);
    round_contact_count = max(count, at + 1);
  }
}

void round_manifold_write(uint pair) {
  KEEP_LOOP for (uint i = 0; i < round_contact_count; i++) {
    RoundContact contact = round_contacts[i];
    pair_set_point(pair, i, contact.point, contact.normal, contact.separation);
  }
  pair_finish(pair, round_contact_count);
}
