// Manifold reduction: one workgroup collects a pair's contact candidates, and selects the few that
// support the pair best. It extends the usual rule, deepest point first and then the widest outline
// (Dirk Gregorius, "Robust Contact Creation for Physics Simulations"), to contacts with several
// normals.
//
// 1. reduction_begin loads the pair's points of the last tick from the contact cache.
// 2. Each invocation calls reduction_add for its probes. It keeps its first ENTRIES_PER_INVOCATION
//    candidates, and replaces them only with deeper ones. A mesh's particles are ordered best
//    first, so the first candidates are spread over the whole patch.
// 3. reduction_select picks one point in each round: the candidate farthest from the outline of the
//    points so far, in position and in normal, less a penalty for being shallow.
// 4. reduction_write_points stores the selected points in the pair's manifolds.
//
// Invariants:
// - A flat patch gets four points, except in a deep impact. A pair gets at most PAIR_MAX_SPOTS.
// - A point that carried an impulse in the last tick is favoured. Otherwise near ties would give a
//   resting body new points in every tick, and shake it.
// - A round's winner is an atomicMax of keys that end in the entry's index, so the result does not
//   depend on the order in which invocations run.
// - reduction_begin and reduction_select have barriers, so they need uniform control flow.
#include "shaders/solve/contact_cache.glsl"

layout(local_size_x = TEAM_SIZE) in;

#define KEPT_EACH 4u
// m. Being this much shallower than the deepest candidate cancels a spread of one body size.
#define DEPTH_SCALE 0.03f
// In sizes of the body: candidates nearer than this are the same contact.
#define MIN_SPREAD 0.03f

// m. A candidate that matches a cached point counts as this much deeper.
#define CACHED_DEPTH_BONUS 0.002f
// Cosine of the angle within which normals belong to one patch.
#define PATCH_COSINE 0.97f
// In sizes of the body: a candidate this near a patch's plane lies in that plane.
#define RIM_HEIGHT 0.01f

#define STRUCK_OUT (-1e9f) // a `spread` that rules the entry out

struct Kept {
  vec3 point;
  vec3 normal;
  float separation;
  float closest;
  float depth; // -min_separation, plus CACHED_DEPTH_BONUS if it matches a cached point
  // The least distance from the outline of the selected points, in position and normal.
  float spread;
  uint patch_point_count; // how many selected points are in this entry's patch
  float patch_min_separation; // the least separation of the selected points in this entry's patch
};

shared Kept kept[KEPT_EACH * TEAM_SIZE];
shared uint selected_keys[1 + PAIR_MAX_SPOTS];
shared uint cluster_bits[2];
shared vec3 cached_positions[PAIR_MAX_SPOTS]; // the points that pushed in the last tick
shared uint most_overlap;           // the bits of a float
uint kept_count;
uint habit_count;
float cached_match_distance;
// How much nearer the bodies may come than their motion says. Candidates count as that much deeper.
float team_threat;

uint lane() { return gl_LocalInvocationID.x; }

// A barrier must come between this and the first reduction_add.
void team_begin(uint a, uint b) {
  barrier(); // waits until the workgroup has finished with its previous pair
  kept_count = 0;
  team_threat = 0;
  if (lane() <= PAIR_MAX_SPOTS) {
    selected_keys[lane()] = 0;
    cluster_bits[lane() & 1] = 0;
    most_overlap = 0;
  }
  barrier();
  float scale = place_scale(a);
  cached_match_distance = 4 * scale / PLACE_STEPS;
  CachedPair cached = cache_find(a, b, PAIR_MAX_SPOTS / MANIFOLD_SPOTS, standings[a].cache_stamp);
  habit_count = cached.count;
  if (lane() < habit_count) {
    cached_positions[lane()] = place_unpack(cached_point(cached, lane()).place, scale);
  }
}

void team_offer(Finding contact) {
  bool is_cached = false;
  uint cached_count = contact.valid ? habit_count : 0;
  KEEP_LOOP for (uint i = 0; i < cached_count; i++) {
    is_cached = is_cached || distance(cached_positions[i], contact.point) < cached_match_distance;
  }
  contact.closest -= team_threat;
  float depth = (is_cached ? CACHED_DEPTH_BONUS : 0) - contact.closest;
  uint row = kept_count;
  float worst = depth - PROBE_GRAZE;
  uint rivals = contact.valid && kept_count == KEPT_EACH ? KEPT_EACH : 0;
  KEEP_LOOP for (uint i = 0; i < rivals; i++) {
    float held = kept[i * TEAM_SIZE + lane()].depth;
    row = held < worst ? i : row;
    worst = min(worst, held);
  }
  if (contact.valid && row < KEPT_EACH) {
    kept[row * TEAM_SIZE + lane()] =
        Kept(contact.point, contact.normal, contact.separation, contact.closest, depth, 1e30, 0, 0);
    kept_count += uint(rivals == 0);
    if (contact.separation < -CONTACT_SLOP) {
      atomicMax(most_overlap, floatBitsToUint(-contact.separation));
    }
  }
}

// An integer that orders as `score` does, with an entry's number in its low bits.
uint selection_key(float score, uint entry) {
  uint bits = floatBitsToUint(score);
  return (bits ^ (bits >> 31 == 0 ? 0x80000000u : ~0u)) & ~(KEPT_EACH * TEAM_SIZE - 1) | entry;
}

float distance_to_segment(vec3 point, vec3 start, vec3 end) {
  vec3 span = end - start;
  return distance(
      point, start + span * clamp(dot(point - start, span) / max(dot(span, span), 1e-12), 0, 1));
}

// What the rounds have selected so far. Round 0 finds the deepest candidate, only to measure from.
struct ReductionState {
  float deepest;
  vec3 first;
  vec3 previous;
  vec3 point;
  vec3 normal;
  float closest;
};

uint entry_selection_key(uint entry, uint round, ReductionState state, float size) {
  vec3 point = kept[entry].point;
  vec3 normal = kept[entry].normal;
  float closest = kept[entry].closest;
  float spread = min(distance_to_segment(point, state.first, state.point),
                     distance_to_segment(point, state.previous, state.point)) /
                     size +
                 0.5 * distance(normal, state.normal);
  uint patch_point_count = 0;
  float patch_min_separation = 0;
  bool same_patch = dot(normal, state.normal) > PATCH_COSINE;
  // A candidate in the plane of a patch but with another normal comes from a rim that merely rests
  // there.
  if (round > 0 && !same_patch && closest > -PROBE_GRAZE &&
      abs(dot(point - state.point, state.normal)) < RIM_HEIGHT * size) {
    spread = kept[entry].spread = STRUCK_OUT;
  }
  if (round > 1) {
    spread = kept[entry].spread = min(kept[entry].spread, spread);
    patch_point_count = kept[entry].patch_point_count += uint(same_patch);
    patch_min_separation = kept[entry].patch_min_separation = min(kept[entry].patch_min_separation, same_patch ? state.closest : 0);
  }
  float score =
      spread - (state.deepest - kept[entry].depth) / (DEPTH_SCALE + max(state.deepest, 0));
  // In an impact a body may rotate within the tick, so a patch may have more than four points.
  bool has_room = patch_point_count < MANIFOLD_SPOTS || state.deepest > DEPTH_SCALE;
  bool is_eligible = round <= 1 || closest < patch_min_separation - PROBE_GRAZE ||
                (has_room && spread > MIN_SPREAD && (score > 0 || closest < 0));
  return is_eligible && kept[entry].spread != STRUCK_OUT
             ? selection_key(round == 0 ? kept[entry].depth : score, entry)
             : 0;
}

// `size` is the size of the smaller body. Returns how many candidates it selected.
uint team_reduce(uint max_points, float size) {
  ReductionState state = ReductionState(0, vec3(0), vec3(0), vec3(0), vec3(0), 0);
  uint round = 0;
  KEEP_LOOP for (bool found = true; found && round <= max_points; round += uint(found)) {
    uint key = 0;
    KEEP_LOOP for (uint row = 0; row < kept_count; row++) {
      key = max(key, entry_selection_key(row * TEAM_SIZE + lane(), round, state, size));
    }
    atomicMax(selected_keys[round], key);
    barrier();
    found = selected_keys[round] != 0;
    uint entry = selected_keys[round] % (KEPT_EACH * TEAM_SIZE);
    vec3 point = kept[entry].point;
    state =
        ReductionState(round == 0 ? kept[entry].depth : state.deepest, round <= 1 ? point : state.first,
               round <= 1 ? point : state.point, point, kept[entry].normal, kept[entry].closest);
  }
  return max(round, 1) - 1;
}

Kept team_chosen(uint number) { return kept[selected_keys[1 + number] % (KEPT_EACH * TEAM_SIZE)]; }

// Writes the selected candidates as the pair's manifold points.
void team_put(uint pair, uint count) {
  if (lane() < count) {
    Kept chosen = team_chosen(lane());
    pair_put(pair, lane(), chosen.point, chosen.normal, chosen.separation);
  }
}

// Returns how many manifold points the pair got.
uint team_choose(uint pair, uint max_points, float size) {
  uint count = team_reduce(max_points, size);
  team_put(pair, count);
  return count;
}

// ---- A mesh's particles

// The bounding sphere of the cluster that this invocation tests: its centre and radius.
vec4 own_cluster(Figure mesh) {
  uint word = mesh.grid.first_word + lane() * CLUSTER_WORDS;
  return vec4(mesh.swept.center + mesh.swept.axes * pool_vector(word) * mesh.grid.voxel_size,
              pool_float(word + 3) * mesh.grid.voxel_size);
}

// The position of the set bit that has `skipped` set bits below it.
uint nth_bit(uint bits, uint skipped) {
  uint position = 0;
  [[unroll]] for (uint half_width = 16; half_width > 0; half_width /= 2) {
    uint below = bitCount(bits >> position & (1u << half_width) - 1);
    position += skipped >= below ? half_width : 0;
    skipped -= skipped >= below ? below : 0;
  }
  return position;
}

// Particle `number` of the clusters in the mask `clusters`. The numbering takes the best particle
// of each cluster, then the second best of each, and so on.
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
