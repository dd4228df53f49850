// Pairs that a team kernel splits into parts, and how their contacts come together again. It needs
// team.glsl.
//
// Each part reduces its findings to a manifold, and enters those in the pair's bins: a grid on each
// face of the body's hull. A bin keeps its deepest finding, and merge.comp reduces the bins to the
// pair's own manifold. So no step loops over the parts.
//
// A split pair's work words are its bins, the findings of each part, and then the kernel's own.
#include "shaders/collide/parts.glsl"

#define BINS_ACROSS 4u
#define BIN_COUNT (6u * BINS_ACROSS * BINS_ACROSS)
#define FINDING_WORDS 8u
// m. Bins tell depths apart most finely within this of the surface.
#define BIN_DEPTH_SCALE 0.05f

shared uvec2 split_room; // the first part, and the first work word

bool takes_whole_pairs() { return parameters.first == NARROW_WHOLE_PAIRS; }

// Gives each workgroup its pairs from `list`, or in a later stage its part.
#define FOR_TEAM_WORK(at, list)                                                                    \
  KEEP_LOOP for (uint at = group_part(),                                                           \
                 end_of_##at = takes_whole_pairs() ? counters.lists[list].count : part_count();    \
                 at < end_of_##at; at += MAX_GROUPS * gl_NumWorkGroups.y)

// A whole pair comes as a part of the `kind` with no share.
Part team_work(uint at, uint list, uint kind) {
  if (takes_whole_pairs()) {
    return Part(kind, list_item(list, at), 0, 0, 1, ivec4(0));
  }
  return part_read(at);
}

uint split_own_words(Part part) {
  return part.job + BIN_COUNT + part.count * PAIR_MAX_SPOTS * FINDING_WORDS;
}

// Makes `part` the pattern of `count` parts, with `own_words` of zeros for the kernel. Returns
// where the caller is to write them, or NO_ROOM.
uint team_split(inout Part part, uint count, uint own_words) {
  part.count = count;
  if (lane() == 0) {
    split_room = uvec2(pool_take(POOL_PARTS, count),
                       pool_take(POOL_WORK_WORDS, split_own_words(part) + own_words));
  }
  barrier();
  part.job = split_room.y;
  bool has_room = split_room.x != NO_ROOM && split_room.y != NO_ROOM;
  KEEP_LOOP for (uint i = lane(); has_room && i < BIN_COUNT + own_words; i += TEAM_SIZE) {
    WORK_WORD(i < BIN_COUNT ? part.job + i : split_own_words(part) + i - BIN_COUNT) = 0;
  }
  return has_room ? split_room.x : NO_ROOM;
}

// ---- Keys for atomicMax: a merit from 0 to 1, over one of `count` numbers. No key is 0.

uint key_number_bits(uint count) { return max(findMSB(count) + 1, 12); }

uint merit_key(float merit, uint number, uint count) {
  uint bits = key_number_bits(count);
  return uint(merit * float((1u << 32 - bits) - 2)) + 1 << bits | number;
}

uint key_number(uint key, uint count) { return key & (1u << key_number_bits(count)) - 1; }

// ---- Bins

void bin_offer(Part part, uint spot, Kept finding, Swept body) {
  uint number = part.number * PAIR_MAX_SPOTS + spot;
  uint word = part.job + BIN_COUNT + number * FINDING_WORDS;
  vec4 halves[2] =
      vec4[](vec4(finding.point, finding.separation), vec4(finding.normal, finding.closest));
  UNROLL for (uint i = 0; i < FINDING_WORDS; i++) {
    WORK_WORD(word + i) = floatBitsToUint(halves[i / 4][i % 4]);
  }

  vec3 normal = finding.normal * body.axes;
  vec3 place = clamp((finding.point - body.center) * body.axes / max(body.extent, 1e-6), -1, 1);
  float most = v3_largest(abs(normal));
  uint axis = abs(normal.x) == most ? 0 : (abs(normal.y) == most ? 1 : 2);
  vec3 on_face = axis == 0 ? vec3(place.yz, normal.x)
                           : (axis == 1 ? vec3(place.zx, normal.y) : vec3(place.xy, normal.z));
  uvec2 cell = min(uvec2((on_face.xy + 1) * (0.5 * BINS_ACROSS)), BINS_ACROSS - 1);
  uint bin = ((2 * axis + uint(on_face.z > 0)) * BINS_ACROSS + cell.y) * BINS_ACROSS + cell.x;
  // Of equally deep findings the outermost holds the body best.
  float depth = finding.depth + PROBE_GRAZE * length(on_face.xy);
  float merit = 0.5 + 0.5 * depth / (abs(depth) + BIN_DEPTH_SCALE);
  atomicMax(WORK_WORD(part.job + bin), merit_key(merit, number, part.count * PAIR_MAX_SPOTS));
}

Finding bin_finding(Part part, uint bin) {
  uint key = WORK_WORD(part.job + bin);
  uint word = part.job + BIN_COUNT + key_number(key, part.count * PAIR_MAX_SPOTS) * FINDING_WORDS;
  vec4 halves[2];
  UNROLL for (uint i = 0; i < FINDING_WORDS; i++) {
    halves[i / 4][i % 4] = uintBitsToFloat(WORK_WORD(word + i));
  }
  return Finding(key != 0, halves[0].xyz, halves[1].xyz, halves[0].w, halves[1].w);
}

// Reduces what the team has found. A whole pair gets its spots, and a part's go to the bins.
void team_finish(Part part, bool is_whole, Swept body) {
  uint count = team_reduce(PAIR_MAX_SPOTS, 2 * v3_largest(body.extent));
  if (is_whole) {
    team_put(part.subject, count);
    if (lane() == 0) {
      pair_close(part.subject, count);
    }
  } else if (lane() < count) {
    bin_offer(part, lane(), team_chosen(lane()), body);
  }
}
