// A workgroup that probes one pair together, and keeps the few findings that hold it best.
//
// Each invocation keeps its first findings, and swaps them only for deeper ones. Particles come in
// their order of merit, so the first ones are spread over the whole patch. The pair then gets the
// deepest, and in turn whichever is farthest from those before, in place and in normal, less a
// price for being shallow.

layout(local_size_x = TEAM_SIZE) in;

#define KEPT_EACH 4u
// m. A finding this much shallower than the deepest is worth nothing at the far side of the body.
#define DEPTH_WORTH 0.03f
// In sizes of the body: nearer findings than this are the same contact.
#define LEAST_SPREAD 0.03f

struct Kept {
  vec3 point;
  vec3 normal;
  float separation;
  float closest;
  float spread;
};

shared Kept kept[KEPT_EACH * TEAM_SIZE];
shared uint winners[PAIR_MAX_SPOTS];
shared uint cluster_bits[2];
uint kept_count;

uint lane() { return gl_LocalInvocationID.x; }

void team_begin() {
  barrier(); // against the pair before
  kept_count = 0;
  if (lane() < PAIR_MAX_SPOTS) {
    winners[lane()] = 0;
    cluster_bits[lane() & 1] = 0;
  }
  barrier();
}

void team_offer(Finding finding) {
  uint row = kept_count;
  float worst = finding.closest + PROBE_GRAZE;
  uint rivals = finding.valid && kept_count == KEPT_EACH ? KEPT_EACH : 0;
  KEEP_LOOP for (uint i = 0; i < rivals; i++) {
    float closest = kept[i * TEAM_SIZE + lane()].closest;
    row = closest > worst ? i : row;
    worst = max(worst, closest);
  }
  if (finding.valid && row < KEPT_EACH) {
    kept[row * TEAM_SIZE + lane()] =
        Kept(finding.point, finding.normal, finding.separation, finding.closest, 1e30);
    kept_count += uint(rivals == 0);
  }
}

// An integer that orders as `score` does, with an entry's number in its low bits.
uint ballot_for(float score, uint entry) {
  uint bits = floatBitsToUint(score);
  return (bits ^ (bits >> 31 == 0 ? 0x80000000u : ~0u)) & ~(KEPT_EACH * TEAM_SIZE - 1) | entry;
}

// `size` is the smaller body's. Returns how many spots the pair got.
uint team_choose(uint pair, uint most, float size) {
  Kept last = Kept(vec3(0), vec3(0), 0, 0, 0);
  float deepest = 0;
  uint count = 0;
  KEEP_LOOP for (bool found = true; found && count < most; count += uint(found)) {
    uint ballot = 0;
    KEEP_LOOP for (uint row = 0; row < kept_count; row++) {
      uint entry = row * TEAM_SIZE + lane();
      float closest = kept[entry].closest;
      float score = -closest;
      bool worthy = true;
      if (count > 0) {
        float spread = min(kept[entry].spread, distance(kept[entry].point, last.point) / size +
                                                   0.5 * distance(kept[entry].normal, last.normal));
        kept[entry].spread = spread;
        score = spread - (closest - deepest) / (DEPTH_WORTH + max(-deepest, 0));
        worthy = spread > LEAST_SPREAD && (score > 0 || closest < 0);
      }
      ballot = max(ballot, worthy ? ballot_for(score, entry) : 0);
    }
    atomicMax(winners[count], ballot);
    barrier();
    found = winners[count] != 0;
    uint entry = winners[count] % (KEPT_EACH * TEAM_SIZE);
    last =
        Kept(kept[entry].point, kept[entry].normal, kept[entry].separation, kept[entry].closest, 0);
    deepest = count == 0 ? last.closest : deepest;
    if (found && lane() == 0) {
      pair_put(pair, count, last.point, last.normal, last.separation);
    }
  }
  return count;
}

// ---- A mesh's particles

// The ball around the cluster that this invocation tests: its centre and radius.
vec4 own_cluster(Figure mesh) {
  uint word = mesh.grid.first_word + lane() * CLUSTER_WORDS;
  return vec4(mesh.swept.center + mesh.swept.axes * pool_vector(word) * mesh.grid.voxel_size,
              shape_pool[word + 3] * mesh.grid.voxel_size);
}

// The place of the set bit that has `skipped` others below it.
uint nth_bit(uint bits, uint skipped) {
  uint place = 0;
  [[unroll]] for (uint half_width = 16; half_width > 0; half_width /= 2) {
    uint below = bitCount(bits >> place & (1u << half_width) - 1);
    place += skipped >= below ? half_width : 0;
    skipped -= skipped >= below ? below : 0;
  }
  return place;
}

// Counts through the particles of some clusters: the best of each, then the second best.
Probe particle_probe(Figure mesh, uint clusters, uint number) {
  uint count = max(bitCount(clusters), 1);
  uint particle = nth_bit(clusters, number % count) * mesh.grid.cluster_size + number / count;
  uint word = grid_particles(mesh.grid) + particle * PARTICLE_WORDS;
  return point_probe(mesh.swept.center + mesh.swept.axes * pool_vector(word) * mesh.grid.voxel_size,
                     0, mesh.swept.axes * pool_vector(word + 3), shape_pool[word + 6]);
}
