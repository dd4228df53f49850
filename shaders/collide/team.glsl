// A workgroup that probes one pair together, and keeps the few findings that hold it best.
//
// Each invocation keeps its first findings, and swaps them only for deeper ones. Particles come in
// their order of merit, so the first ones are spread over the whole patch.
//
// The pair then gets, in turn, whichever finding lies farthest from the outline of those before, in
// place and in normal, less a price for being shallow. A flat patch gets four. A spot that pressed
// in the last tick is favoured, or near ties would give a resting body new spots in every tick, and
// shake it.
#include "shaders/solve/contact_cache.glsl"

layout(local_size_x = TEAM_SIZE) in;

#define KEPT_EACH 4u
// m. A finding this much shallower than the deepest is worth nothing at the far side of the body.
#define DEPTH_WORTH 0.03f
// In sizes of the body: nearer findings than this are the same contact.
#define LEAST_SPREAD 0.03f

// m. A remembered spot counts as this much deeper.
#define HABIT_DEPTH 0.002f
// Cosine of the angle within which normals belong to one patch.
#define PATCH_COSINE 0.97f
// In sizes of the body: a finding this near a patch's plane lies in it.
#define RIM_HEIGHT 0.01f

#define STRUCK_OUT (-1e9f) // as a spread

struct Kept {
  vec3 point;
  vec3 normal;
  float separation;
  float closest;
  float depth; // what it counts as: `closest`, negated, with its habit
  // Against the spots that have been chosen:
  float spread;
  uint alike;  // those of its patch,
  float floor; // and the least `closest` of them
};

shared Kept kept[KEPT_EACH * TEAM_SIZE];
shared uint winners[1 + PAIR_MAX_SPOTS];
shared uint cluster_bits[2];
shared vec3 habits[PAIR_MAX_SPOTS]; // the spots that pressed in the last tick
shared uint most_overlap;           // the bits of a float
uint kept_count;
uint habit_count;
float habit_reach;
// How much nearer than their motion says the bodies may come. Findings count as that much deeper.
float team_threat;

uint lane() { return gl_LocalInvocationID.x; }

// A barrier must come between this and the first offer.
void team_begin(uint a, uint b) {
  barrier(); // against the pair before
  kept_count = 0;
  team_threat = 0;
  if (lane() <= PAIR_MAX_SPOTS) {
    winners[lane()] = 0;
    cluster_bits[lane() & 1] = 0;
    most_overlap = 0;
  }
  barrier();
  float scale = place_scale(a);
  habit_reach = 4 * scale / PLACE_STEPS;
  CachedPair cached = cache_find(a, b, PAIR_MAX_SPOTS / MANIFOLD_SPOTS, standings[a].cache_stamp);
  habit_count = cached.count;
  if (lane() < habit_count) {
    habits[lane()] = place_unpack(cached_point(cached, lane()).place, scale);
  }
}

void team_offer(Finding finding) {
  bool habit = false;
  uint habits_left = finding.valid ? habit_count : 0;
  KEEP_LOOP for (uint i = 0; i < habits_left; i++) {
    habit = habit || distance(habits[i], finding.point) < habit_reach;
  }
  finding.closest -= team_threat;
  float depth = (habit ? HABIT_DEPTH : 0) - finding.closest;
  uint row = kept_count;
  float worst = depth - PROBE_GRAZE;
  uint rivals = finding.valid && kept_count == KEPT_EACH ? KEPT_EACH : 0;
  KEEP_LOOP for (uint i = 0; i < rivals; i++) {
    float held = kept[i * TEAM_SIZE + lane()].depth;
    row = held < worst ? i : row;
    worst = min(worst, held);
  }
  if (finding.valid && row < KEPT_EACH) {
    kept[row * TEAM_SIZE + lane()] =
        Kept(finding.point, finding.normal, finding.separation, finding.closest, depth, 1e30, 0, 0);
    kept_count += uint(rivals == 0);
    if (finding.separation < -CONTACT_SLOP) {
      atomicMax(most_overlap, floatBitsToUint(-finding.separation));
    }
  }
}

// An integer that orders as `score` does, with an entry's number in its low bits.
uint ballot_for(float score, uint entry) {
  uint bits = floatBitsToUint(score);
  return (bits ^ (bits >> 31 == 0 ? 0x80000000u : ~0u)) & ~(KEPT_EACH * TEAM_SIZE - 1) | entry;
}

float distance_to_segment(vec3 point, vec3 start, vec3 end) {
  vec3 span = end - start;
  return distance(
      point, start + span * clamp(dot(point - start, span) / max(dot(span, span), 1e-12), 0, 1));
}

// What the rounds have chosen so far. Round 0 finds the deepest, only to measure from.
struct Choice {
  float deepest;
  vec3 first;
  vec3 previous;
  vec3 point;
  vec3 normal;
  float closest;
};

uint entry_ballot(uint entry, uint round, Choice choice, float size) {
  vec3 point = kept[entry].point;
  vec3 normal = kept[entry].normal;
  float closest = kept[entry].closest;
  float spread = min(distance_to_segment(point, choice.first, choice.point),
                     distance_to_segment(point, choice.previous, choice.point)) /
                     size +
                 0.5 * distance(normal, choice.normal);
  uint alike = 0;
  float floor = 0;
  bool same_patch = dot(normal, choice.normal) > PATCH_COSINE;
  // In the plane of a patch, another normal comes from a rim that merely rests there.
  if (round > 0 && !same_patch && closest > -PROBE_GRAZE &&
      abs(dot(point - choice.point, choice.normal)) < RIM_HEIGHT * size) {
    spread = kept[entry].spread = STRUCK_OUT;
  }
  if (round > 1) {
    spread = kept[entry].spread = min(kept[entry].spread, spread);
    alike = kept[entry].alike += uint(same_patch);
    floor = kept[entry].floor = min(kept[entry].floor, same_patch ? choice.closest : 0);
  }
  float score =
      spread - (choice.deepest - kept[entry].depth) / (DEPTH_WORTH + max(choice.deepest, 0));
  // In an impact a body may turn within the tick, so a patch takes what it can get.
  bool has_room = alike < MANIFOLD_SPOTS || choice.deepest > DEPTH_WORTH;
  bool worthy = round <= 1 || closest < floor - PROBE_GRAZE ||
                (has_room && spread > LEAST_SPREAD && (score > 0 || closest < 0));
  return worthy && kept[entry].spread != STRUCK_OUT
             ? ballot_for(round == 0 ? kept[entry].depth : score, entry)
             : 0;
}

// `size` is the smaller body's. Returns how many findings it chose.
uint team_reduce(uint most, float size) {
  Choice choice = Choice(0, vec3(0), vec3(0), vec3(0), vec3(0), 0);
  uint round = 0;
  KEEP_LOOP for (bool found = true; found && round <= most; round += uint(found)) {
    uint ballot = 0;
    KEEP_LOOP for (uint row = 0; row < kept_count; row++) {
      ballot = max(ballot, entry_ballot(row * TEAM_SIZE + lane(), round, choice, size));
    }
    atomicMax(winners[round], ballot);
    barrier();
    found = winners[round] != 0;
    uint entry = winners[round] % (KEPT_EACH * TEAM_SIZE);
    vec3 point = kept[entry].point;
    choice =
        Choice(round == 0 ? kept[entry].depth : choice.deepest, round <= 1 ? point : choice.first,
               round <= 1 ? point : choice.point, point, kept[entry].normal, kept[entry].closest);
  }
  return max(round, 1) - 1;
}

Kept team_chosen(uint number) { return kept[winners[1 + number] % (KEPT_EACH * TEAM_SIZE)]; }

// Makes the chosen findings the pair's spots.
void team_put(uint pair, uint count) {
  if (lane() < count) {
    Kept chosen = team_chosen(lane());
    pair_put(pair, lane(), chosen.point, chosen.normal, chosen.separation);
  }
}

// Returns how many spots the pair got.
uint team_choose(uint pair, uint most, float size) {
  uint count = team_reduce(most, size);
  team_put(pair, count);
  return count;
}

// ---- A mesh's particles

// The ball around the cluster that this invocation tests: its centre and radius.
vec4 own_cluster(Figure mesh) {
  uint word = mesh.grid.first_word + lane() * CLUSTER_WORDS;
  return vec4(mesh.swept.center + mesh.swept.axes * pool_vector(word) * mesh.grid.voxel_size,
              pool_float(word + 3) * mesh.grid.voxel_size);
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
Probe particle_probe(Figure mesh, uint clusters, uint number, bool with_edge) {
  uint count = max(bitCount(clusters), 1);
  uint particle = nth_bit(clusters, number % count) * mesh.grid.cluster_size + number / count;
  uint word = grid_particles(mesh.grid) + particle * PARTICLE_WORDS;
  mat3 scaled = mesh.swept.axes * mesh.grid.voxel_size;
  vec3 edge = with_edge ? scaled * pool_vector(word + 7) : vec3(0);
  Probe probe = segment_probe(mesh.swept.center + scaled * pool_vector(word) - edge, 2 * edge, 0,
                              mesh.swept.axes * pool_vector(word + 3), pool_float(word + 6));
  probe.is_particle = true;
  return probe;
}
