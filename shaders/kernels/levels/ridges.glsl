// Probes the ridges of the listed leaves against the body's signed distance. This file is a part of
// collide_level.glsl.

#define EDGE_MAX_PIECES 6u
#define LEAF_CORNERS (3u * NODE_MAX_TRIANGLES)

// A bit for each edge of the leaf's triangles that is a ridge, and then one for each such corner.
shared uint leaf_ridges[RUN_NODES];

// An edge is clipped to the sweep and probed in pieces, so that a face that lies on the edge is
// supported at both sides.
void probe_ridge(SweepVolume sweep, uint triangle, uint number) {
  uint word = triangle_word(level, triangle);
  uint ridge = shape_pool[word + 9 + number];
  vec3 start = level_point(level, word + number % 3 * 3);
  vec3 span = number < 3 ? level_point(level, word + (number + 1) % 3 * 3) - start : vec3(0);
  vec3 from = sweep_local(sweep, start);
  vec3 local_span = span * sweep.axes;
  local_span = mix(local_span, vec3(1e-12), lessThan(abs(local_span), vec3(1e-12)));
  vec3 border = sign(local_span) * sweep.extent;
  vec2 kept = vec2(max(v3_max_component((-border - from) / local_span), 0),
                   min(-v3_max_component((from - border) / local_span), 1));
  start = level.axes * (start + span * kept.x);
  span = level.axes * span * (kept.y - kept.x);
  // A flat mesh has no thickness, but its SDF does.
  float fine = 0.5 * max(-v3_max_component(-shape.swept.extent), 0.5 * voxel_size_of(shape));
  uint pieces = instance_has(shape, TRAIT_ISOTROPIC)
                    ? 1
                    : uint(min(length(span) / fine + 1, EDGE_MAX_PIECES));
  pieces = kept.x <= kept.y ? pieces : 0;
  KEEP_LOOP for (uint piece = 0; piece < pieces; piece++) {
    vec2 ends = piece_ends(piece, pieces) / float(pieces);
    CollisionProbe probe = segment_probe(start + span * ends.x, span * (ends.y - ends.x), 0,
                                         level.axes * ridge_direction(ridge), ridge_cone(ridge));
    vec3 travel = relative_travel(level_box, shape.swept, probe.point + 0.5 * probe.span);
    ContactCandidate contact = probe_collide(probe, shape, travel, margin, ANY_DEPTH, false);
    contact.valid = contact.valid && !contact_holds_body_under(contact);
    reduction_add(contact);
  }
}

void find_ridges() {
  KEEP_LOOP for (uint leaf = lane(); leaf < RUN_NODES; leaf += ITEM_GROUP) {
    uint content = (leaf_bits() >> leaf & 1) != 0 ? leaves[leaf].content : 0;
    uint count = (content & NODE_HAS_RIDGES) != 0 ? content & NODE_COUNT_MASK : 0;
    uint bits = 0;
    KEEP_LOOP for (uint i = 0; i < count; i++) {
      uint word = triangle_word(level, (content >> NODE_FIRST_SHIFT) + i) + 9;
      UNROLL for (uint number = 0; number < RIDGES_PER_TRIANGLE; number++) {
        bits |= uint(shape_pool[word + number] != 0)
                << number / 3 * LEAF_CORNERS + 3 * i + number % 3;
      }
    }
    leaf_ridges[leaf] = bits;
  }
}

// The invocations take the ridges in turn: first the edges, and then the corners, which cost far
// less. An edge takes at most EDGE_MAX_PIECES marches of about 270 loop iterations.
void probe_ridges(SweepVolume sweep) {
  find_ridges();
  barrier();
  KEEP_LOOP for (uint kind = 0; kind < 2; kind++) {
    uint64_t left = leaf_bits();
    KEEP_LOOP for (uint skipped = lane(); left != 0; skipped += ITEM_GROUP) {
      uint bits = 0;
      KEEP_LOOP for (; left != 0; left &= left - 1) {
        bits = bitfieldExtract(leaf_ridges[lowest_bit(left)], int(kind * LEAF_CORNERS),
                               int(LEAF_CORNERS));
        if (skipped < bitCount(bits)) {
          break;
        }
        skipped -= bitCount(bits);
      }
      if (left != 0) {
        uint corner = nth_bit(bits, skipped);
        probe_ridge(sweep, (leaves[lowest_bit(left)].content >> NODE_FIRST_SHIFT) + corner / 3,
                    3 * kind + corner % 3);
      }
    }
  }
}
