// Tests one probe against the faces of the listed leaves. This file is a part of
// level_pair.glsl.

// That of the probe that corner_face_probe made last, in the level's axes.
Rim probe_rim;

// The probe is in the level's axes. So is `center`, the inner point of a convex body. `point` is
// the corner in world axes. The caller sets the probe's travel.
FaceProbe corner_face_probe(uint number, vec3 center, out vec3 point) {
  SweptBox own = shape.swept;
  ShapeCorner corner = shape_corner(geometry_of(shape), number, KERNEL_SHAPES);
  point = own.center + own.axes * corner.point;
  probe_rim = Rim(own.axes * corner.rim.axis * level.axes, corner.rim.radius);
  return FaceProbe(point * level.axes, own.axes * corner.normal * level.axes, shape.radius, center,
                   vec3(0));
}

vec3 face_probe_travel(vec3 point) {
  return HULL_LOOKAHEAD * relative_travel(shape.swept, level_box, point) * level.axes;
}

// A cylinder's disc meets each triangle with the point of its rim that is nearest.
void search_triangle(inout FaceSearch search, uint number, FaceProbe probe, Deflection before) {
  bool counts = true;
  if (KERNEL_IS_EXTENDED) {
    Triangle triangle = level_triangle(level, number);
    vec3 normal = triangle_unit_normal(triangle);
    vec3 offset =
        rim_offset(probe_rim, dot(normal, probe.inner - triangle.a) < 0 ? -normal : normal);
    probe.point += offset;
    probe.normal =
        probe_rim.radius > 0 ? normalize(probe.normal + offset / probe_rim.radius) : probe.normal;
    // The guard of its middle stops a cylinder that falls on its cap.
    counts = rim_meets_plane(probe_rim, normal, vec3(0));
  }
  if (counts) {
    face_search_triangle(search, level, number, probe, margin, before);
  }
}

FaceSearch search_leaves(FaceProbe probe, Deflection before) {
  uint64_t near = 0;
  float reach = margin + (KERNEL_IS_EXTENDED ? probe_rim.radius : 0);
  KEEP_LOOP for (uint64_t left =
                     face_probe_overlaps_node(probe, reach, before, all_leaves) ? leaf_bits() : 0;
                 left != 0; left &= left - 1) {
    uint leaf = lowest_bit(left);
    near |= uint64_t(face_probe_overlaps_node(probe, reach, before, leaves[leaf])) << leaf;
  }
  FaceSearch search = face_search_none();
  KEEP_LOOP for (uint taken = 0; near != 0;) {
    search_triangle(search, leaves_next_triangle(near, taken), probe, before);
  }
  return search;
}

// Goes on from the first hit of `search`, and again if the probe's path is deflected.
FaceSearch search_in_passes(FaceProbe probe, FaceSearch search, int passes) {
  KEEP_LOOP for (; passes > 0; passes = face_search_needs_second_pass(search) ? passes - 1 : 0) {
    search = search_leaves(probe, search.first_hit);
  }
  return search;
}

void add_face_contact(ContactCandidate contact) {
  add_contact(ContactCandidate(contact.valid, level.axes * contact.point,
                               level.axes * contact.normal, contact.separation,
                               contact.min_separation));
}
