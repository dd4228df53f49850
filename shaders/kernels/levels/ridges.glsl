// Probes the ridges of the listed leaves against the body's signed distance. This file is a part of
// collide_level.glsl.

#define LEAF_CORNERS (3u * NODE_MAX_TRIANGLES)

// A bit for each edge of the leaf's triangles that is a ridge, and then one for each such corner.
shared uint leaf_ridges[RUN_NODES];

void add_ridge_contact(ContactCandidate contact) {
  contact.valid = contact.valid && !contact_holds_body_under(contact);
  reduction_add(contact);
}

void find_ridges() {
  KEEP_LOOP for (uint leaf = lane(); leaf < RUN_NODES; leaf += ITEM_GROUP) {
    uint content = (leaf_bits() >> leaf & 1) != 0 ? leaves[leaf].content : 0;
    uint count = (content & NODE_HAS_RIDGES) != 0 ? content & NODE_COUNT_MASK : 0;
    uint bits = 0;
    KEEP_LOOP for (uint i = 0; i < count; i++) {
      UNROLL for (uint number = 0; number < RIDGES_PER_TRIANGLE; number++) {
        bits |= uint(ridge_word((content >> NODE_FIRST_SHIFT) + i, number) != 0)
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
