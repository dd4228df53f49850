// Splits pairs that are too large for one workgroup into parts, and merges the parts' contacts
// again. Include manifold_reduction.glsl first.
//
// Each part reduces its candidates to a manifold, and adds those points to the pair's bins: a grid
// on each face of the body's hull. A bin keeps its deepest candidate, and
// merge_manifolds.comp reduces the bins to the pair's manifold. So no step loops over the
// parts.
//
// A split pair's work words hold its bins, then the candidates of each part, and then the words
// that the kernel uses for itself.
#include "shaders/kernels/common/job_parts.glsl"

#define BINS_ACROSS 4u
#define BIN_COUNT (6u * BINS_ACROSS * BINS_ACROSS)
#define CONTACT_CANDIDATE_WORDS 8u
// m. Bins tell depths apart most finely within this of the surface.
#define BIN_DEPTH_SCALE 0.05f

shared uvec2 split_allocation; // the first part, and the first work word

bool takes_whole_pairs() { return parameters.first == NARROW_WHOLE_PAIRS; }

// Gives each workgroup its pairs from `list`, or in a later stage its part.
#define FOR_WORKGROUP_JOBS(at, list)                                                               \
  KEEP_LOOP for (uint at = group_part(),                                                           \
                 end_of_##at = takes_whole_pairs() ? counters.lists[list].count : part_count();    \
                 at < end_of_##at; at += MAX_GROUPS * gl_NumWorkGroups.y)

// A whole pair is returned as a single part of `kind` with an empty `range`.
JobPart workgroup_job(uint at, uint list, uint kind) {
  if (takes_whole_pairs()) {
    return JobPart(kind, list_item(list, at), 0, 0, 1, ivec4(0));
  }
  return part_read(at);
}

uint split_kernel_words(JobPart part) {
  return part.job + BIN_COUNT + part.count * PAIR_MAX_POINTS * CONTACT_CANDIDATE_WORDS;
}

// Allocates `count` parts and the pair's work words, with `kernel_words` zeroed words for the
// kernel, and makes `part` the template for the parts. Returns the index at which the caller writes
// the parts, or POOL_NO_ROOM.
uint pair_split(inout JobPart part, uint count, uint kernel_words) {
  part.count = count;
  if (lane() == 0) {
    split_allocation =
        uvec2(pool_allocate(POOL_PARTS, count),
              pool_allocate(POOL_WORK_WORDS, split_kernel_words(part) + kernel_words));
  }
  barrier();
  part.job = split_allocation.y;
  bool is_allocated = split_allocation.x != POOL_NO_ROOM && split_allocation.y != POOL_NO_ROOM;
  KEEP_LOOP for (uint i = lane(); is_allocated && i < BIN_COUNT + kernel_words; i += ITEM_GROUP) {
    WORK_WORD(i < BIN_COUNT ? part.job + i : split_kernel_words(part) + i - BIN_COUNT) = 0;
  }
  return is_allocated ? split_allocation.x : POOL_NO_ROOM;
}

// ---- Keys for atomicMax: a score from 0 to 1, above one of `count` numbers. No key is 0.

uint key_number_bits(uint count) { return max(findMSB(count) + 1, 12); }

uint score_key(float score, uint number, uint count) {
  uint bits = key_number_bits(count);
  return uint(score * float((1u << 32 - bits) - 2)) + 1 << bits | number;
}

uint key_number(uint key, uint count) { return key & (1u << key_number_bits(count)) - 1; }

// ---- Bins

struct BinScore {
  uint number;
  float score;
};

// A contact's bin on the hull of `body`. Of equally deep contacts, the outermost supports it best.
BinScore bin_score(vec3 point, vec3 world_normal, float depth, SweptBox body) {
  vec3 normal = world_normal * body.axes;
  vec3 position = clamp((point - body.center) * body.axes / max(body.extent, 1e-6), -1, 1);
  float most = v3_max_component(abs(normal));
  uint axis = abs(normal.x) == most ? 0 : (abs(normal.y) == most ? 1 : 2);
  vec3 on_face = axis == 0
                     ? vec3(position.yz, normal.x)
                     : (axis == 1 ? vec3(position.zx, normal.y) : vec3(position.xy, normal.z));
  uvec2 cell = min(uvec2((on_face.xy + 1) * (0.5 * BINS_ACROSS)), BINS_ACROSS - 1);
  depth += PROBE_GRAZE * length(on_face.xy);
  return BinScore(((2 * axis + uint(on_face.z > 0)) * BINS_ACROSS + cell.y) * BINS_ACROSS + cell.x,
                  0.5 + 0.5 * depth / (abs(depth) + BIN_DEPTH_SCALE));
}

void bin_add(JobPart part, uint point_index, ReductionEntry contact, SweptBox body) {
  uint number = part.number * PAIR_MAX_POINTS + point_index;
  uint word = part.job + BIN_COUNT + number * CONTACT_CANDIDATE_WORDS;
  vec4 halves[2] =
      vec4[](vec4(contact.point, contact.separation), vec4(contact.normal, contact.closest));
  UNROLL for (uint i = 0; i < CONTACT_CANDIDATE_WORDS; i++) {
    WORK_WORD(word + i) = floatBitsToUint(halves[i / 4][i % 4]);
  }
  BinScore bin = bin_score(contact.point, contact.normal, contact.depth, body);
  atomicMax(WORK_WORD(part.job + bin.number),
            score_key(bin.score, number, part.count * PAIR_MAX_POINTS));
}

ContactCandidate bin_candidate(JobPart part, uint bin) {
  uint key = WORK_WORD(part.job + bin);
  uint word = part.job + BIN_COUNT +
              key_number(key, part.count * PAIR_MAX_POINTS) * CONTACT_CANDIDATE_WORDS;
  vec4 halves[2];
  UNROLL for (uint i = 0; i < CONTACT_CANDIDATE_WORDS; i++) {
    halves[i / 4][i % 4] = uintBitsToFloat(WORK_WORD(word + i));
  }
  return ContactCandidate(key != 0, halves[0].xyz, halves[1].xyz, halves[0].w, halves[1].w);
}

// Reduces the workgroup's candidates. The result becomes a whole pair's manifold points, or goes to
// a split pair's bins.
void reduction_finish(JobPart part, bool is_whole, SweptBox body) {
  uint count = reduction_select(PAIR_MAX_POINTS, 2 * v3_max_component(body.extent));
  if (is_whole) {
    reduction_write_points(part.subject, count);
    if (lane() == 0) {
      pair_finish(part.subject, count);
    }
  } else if (lane() < count) {
    bin_add(part, lane(), reduction_selected(lane()), body);
  }
}
