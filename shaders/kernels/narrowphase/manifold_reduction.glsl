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
// - A flat patch gets four points, except in a deep impact, or on a cylinder, whose cap would tip
//   too soon on a square. A pair gets at most PAIR_MAX_POINTS.
// - A point that carried an impulse in the last tick is favoured. Otherwise near ties would give a
//   resting body new points in every tick, and shake it.
// - A round's winner is an atomicMax of keys that end in the entry's index, so the result does not
//   depend on the order in which invocations run.
// - reduction_begin and reduction_select have barriers, so they need uniform control flow.
#include "shaders/kernels/solver/contact_cache.glsl"

layout(local_size_x = ITEM_GROUP) in;

#define ENTRIES_PER_INVOCATION 4u
// m. Being this much shallower than the deepest candidate cancels a spread of one body size.
#define DEPTH_SCALE 0.03f
// In sizes of the body: candidates nearer than this are the same contact.
#define MIN_SPREAD 0.03f
#define MIN_CAP_SPREAD 0.005f

// m. A candidate that matches a cached point counts as this much deeper.
#define CACHED_DEPTH_BONUS 0.002f
// Cosine of the angle within which normals belong to one patch.
#define PATCH_COSINE 0.97f
// In sizes of the body: a candidate this near a patch's plane lies in that plane.
#define RIM_HEIGHT 0.01f

#define SPREAD_REJECTED (-1e9f) // a `spread` that rules the entry out
// A `min_separation` that marks a candidate as required. It is selected last, but for certain.
#define REQUIRED_SEPARATION (-1e3f)

struct ReductionEntry {
  vec3 point;
  vec3 normal;
  float separation;
  float closest;
  float depth; // -min_separation, plus CACHED_DEPTH_BONUS if it matches a cached point
  // The least distance from the outline of the selected points, in position and normal.
  float spread;
  uint patch_point_count;     // how many selected points are in this entry's patch
  float patch_min_separation; // the least separation of the selected points in this entry's patch
};

shared ReductionEntry reduction_entries[ENTRIES_PER_INVOCATION * ITEM_GROUP];
shared uint selected_keys[1 + PAIR_MAX_POINTS];
shared uint cluster_bits[2];
shared vec3 cached_positions[PAIR_MAX_POINTS]; // the points that pushed in the last tick
shared uint max_overlap_bits;                  // the bits of a float
uint reduction_entry_count;
uint cached_position_count;
float cached_match_distance;
// How much nearer the bodies may come than their motion says. Candidates count as that much deeper.
float reduction_depth_bias;
bool is_a_cylinder;

uint lane() { return gl_LocalInvocationID.x; }

// A barrier must come between this and the first reduction_add.
void reduction_begin(uint a, uint b) {
  barrier(); // waits until the workgroup has finished with its previous pair
  reduction_entry_count = 0;
  reduction_depth_bias = 0;
  is_a_cylinder = KERNEL_IS_EXTENDED && body_properties[a].shape_type == SHAPE_CYLINDER;
  if (lane() <= PAIR_MAX_POINTS) {
    selected_keys[lane()] = 0;
    cluster_bits[lane() & 1] = 0;
    max_overlap_bits = 0;
  }
  barrier();
  float scale = cache_arm_scale(a);
  cached_match_distance = 4 * scale / CACHE_ARM_STEPS;
  CachedPair cached =
      cache_find(a, b, PAIR_MAX_POINTS / MANIFOLD_POINTS, tick_states[a].cache_stamp);
  cached_position_count = cached.count;
  if (lane() < cached_position_count) {
    cached_positions[lane()] = cache_arm_unpack(cached_point(cached, lane()).packed_arm, scale);
  }
}

void reduction_add(ContactCandidate contact) {
  bool is_cached = false;
  uint cached_count = contact.valid ? cached_position_count : 0;
  KEEP_LOOP for (uint i = 0; i < cached_count; i++) {
    is_cached = is_cached || distance(cached_positions[i], contact.point) < cached_match_distance;
  }
  contact.min_separation -= reduction_depth_bias;
  float depth = (is_cached ? CACHED_DEPTH_BONUS : 0) - contact.min_separation;
  uint row = reduction_entry_count;
  float worst = depth - PROBE_GRAZE;
  uint rivals =
      contact.valid && reduction_entry_count == ENTRIES_PER_INVOCATION ? ENTRIES_PER_INVOCATION : 0;
  KEEP_LOOP for (uint i = 0; i < rivals; i++) {
    float held = reduction_entries[i * ITEM_GROUP + lane()].depth;
    row = held < worst ? i : row;
    worst = min(worst, held);
  }
  if (contact.valid && row < ENTRIES_PER_INVOCATION) {
    reduction_entries[row * ITEM_GROUP + lane()] =
        ReductionEntry(contact.point, contact.normal, contact.separation, contact.min_separation,
                       depth, 1e30, 0, 0);
    reduction_entry_count += uint(rivals == 0);
    if (contact.separation < -CONTACT_SLOP) {
      atomicMax(max_overlap_bits, floatBitsToUint(-contact.separation));
    }
  }
}

// An integer that orders as `score` does, with an entry's number in its low bits.
uint selection_key(float score, uint entry) {
  uint bits = floatBitsToUint(score);
  return (bits ^ (bits >> 31 == 0 ? 0x80000000u : ~0u)) &
             ~(ENTRIES_PER_INVOCATION * ITEM_GROUP - 1) |
         entry;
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

uint entry_selection_key(uint entry, uint round, bool is_last, ReductionState state, float size) {
  vec3 point = reduction_entries[entry].point;
  vec3 normal = reduction_entries[entry].normal;
  float closest = reduction_entries[entry].closest;
  float spread = min(segment_distance(state.first, state.point, point),
                     segment_distance(state.previous, state.point, point)) /
                     size +
                 0.5 * distance(normal, state.normal);
  uint patch_point_count = 0;
  float patch_min_separation = 0;
  bool same_patch = dot(normal, state.normal) > PATCH_COSINE;
  // A candidate in the plane of a patch but with another normal comes from a rim that merely rests
  // there.
  if (round > 0 && !same_patch && closest > -PROBE_GRAZE &&
      abs(dot(point - state.point, state.normal)) < RIM_HEIGHT * size) {
    spread = reduction_entries[entry].spread = SPREAD_REJECTED;
  }
  if (round > 1) {
    spread = reduction_entries[entry].spread = min(reduction_entries[entry].spread, spread);
    patch_point_count = reduction_entries[entry].patch_point_count += uint(same_patch);
    patch_min_separation = reduction_entries[entry].patch_min_separation =
        min(reduction_entries[entry].patch_min_separation, same_patch ? state.closest : 0);
  }
  float score = spread - (state.deepest - reduction_entries[entry].depth) /
                             (DEPTH_SCALE + max(state.deepest, 0));
  // In an impact a body may rotate within the tick, so a patch may have more than four points.
  bool has_room =
      patch_point_count < MANIFOLD_POINTS || is_a_cylinder || state.deepest > DEPTH_SCALE;
  bool is_eligible = round <= 1 || closest < patch_min_separation - PROBE_GRAZE ||
                     (has_room && spread > (is_a_cylinder ? MIN_CAP_SPREAD : MIN_SPREAD) &&
                      (score > 0 || closest < 0));
  score = round == 0 ? reduction_entries[entry].depth : score;
  score = closest > REQUIRED_SEPARATION ? score : (is_last ? 1e9 : -1e9);
  return is_eligible && reduction_entries[entry].spread != SPREAD_REJECTED
             ? selection_key(score, entry)
             : 0;
}

// `size` is the size of the smaller body. Returns how many candidates it selected.
uint reduction_select(uint max_points, float size) {
  ReductionState state = ReductionState(0, vec3(0), vec3(0), vec3(0), vec3(0), 0);
  uint round = 0;
  KEEP_LOOP for (bool found = true; found && round <= max_points; round += uint(found)) {
    uint key = 0;
    KEEP_LOOP for (uint row = 0; row < reduction_entry_count; row++) {
      key = max(key, entry_selection_key(row * ITEM_GROUP + lane(), round, round == max_points,
                                         state, size));
    }
    atomicMax(selected_keys[round], key);
    barrier();
    found = selected_keys[round] != 0;
    uint entry = selected_keys[round] % (ENTRIES_PER_INVOCATION * ITEM_GROUP);
    vec3 point = reduction_entries[entry].point;
    state =
        ReductionState(round == 0 ? reduction_entries[entry].depth : state.deepest,
                       round <= 1 ? point : state.first, round <= 1 ? point : state.point, point,
                       reduction_entries[entry].normal, reduction_entries[entry].closest);
  }
  return max(round, 1) - 1;
}

ReductionEntry reduction_selected(uint number) {
  return reduction_entries[selected_keys[1 + number] % (ENTRIES_PER_INVOCATION * ITEM_GROUP)];
}

// Writes the selected candidates as the pair's manifold points.
void reduction_write_points(uint pair, uint count) {
  if (lane() < count) {
    ReductionEntry chosen = reduction_selected(lane());
    pair_set_point(pair, lane(), chosen.point, chosen.normal, chosen.separation);
  }
}

// Returns how many manifold points the pair got.
uint reduction_select_and_write(uint pair, uint max_points, float size) {
  uint count = reduction_select(max_points, size);
  reduction_write_points(pair, count);
  return count;
}

// ---- A mesh's particles

// The bounding sphere of the cluster that this invocation tests: its centre and radius.
vec4 invocation_cluster_sphere(ShapeInstance mesh) {
  uint word = mesh.grid.first_word + lane() * CLUSTER_WORDS;
  return vec4(mesh.swept.center + mesh.swept.axes * shape_pool_vec3(word) * mesh.grid.voxel_size,
              shape_pool_float(word + 3) * mesh.grid.voxel_size);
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
CollisionProbe particle_probe(ShapeInstance mesh, uint clusters, uint number, bool with_edge) {
  uint count = max(bitCount(clusters), 1);
  uint particle = nth_bit(clusters, number % count) * mesh.grid.cluster_size + number / count;
  uint word = sdf_first_particle_word(mesh.grid) + particle * PARTICLE_WORDS;
  mat3 scaled = mesh.swept.axes * mesh.grid.voxel_size;
  vec3 edge = with_edge ? scaled * shape_pool_vec3(word + 7) : vec3(0);
  CollisionProbe probe =
      segment_probe(mesh.swept.center + scaled * shape_pool_vec3(word) - edge, 2 * edge, 0,
                    mesh.swept.axes * shape_pool_vec3(word + 3), shape_pool_float(word + 6));
  probe.is_particle = true;
  return probe;
}
