#version 460
// Reads pairs of a body and a level that may touch. Writes their manifold points, from the body's
// corners, round ends or particles against the level's faces, and from the level's ridges against
// the body's signed distance. A workgroup handles one pair, or in the later stages one part of a
// pair that is too large for one workgroup.
#include "shaders/store.glsl"

#include "shaders/collide/narrow.glsl"
#include "shaders/list.glsl"

#include "shaders/collide/probe.glsl"
#include "shaders/collide/team.glsl"

#include "shaders/collide/split.glsl"
#include "shaders/level/faces.h"
#include "shaders/level/passage.glsl"

#include "shaders/level/leaves.glsl"

// A part takes one batch of face probes against up to RUN_NODES leaves, and the part with the first
// batch takes the ridges too. A whole pair has at most WHOLE_PAIR_MAX_LEAVES leaves, divided by its
// batches. At the very worst that is 13,000 loop iterations for a part's face probes and 41,000 for
// its ridges, or 27,000 and 21,000 for a whole pair.
#define BATCH_TIPS 1024u
#define WHOLE_PAIR_MAX_LEAVES 32u

Level level;
Swept level_box;
Figure shape;
float margin;
LevelNode all_leaves;

#include "shaders/level/sides.glsl"

#include "shaders/level/ridges.glsl"
#include "shaders/level/tips.glsl"

// A split pair's kernel words hold its cuts, and then the first hit of each face probe.
void probe_faces(Part part) {
  uint words = split_own_words(part);
  uint first = part.share.y * BATCH_TIPS;
  uint end = takes_whole_pairs() ? tip_count() : min(first + BATCH_TIPS, tip_count());
  end = leaf_bits() != 0 ? end : 0;
  all_leaves = leaves_bound();
  recall_last_push(pairs[part.subject].a, pairs[part.subject].b);
  Bone ahead = way_ahead();
  find_cuts(first, !form_is_round(shape.form) && parameters.first != NARROW_PARTS ? end : 0,
            ahead);
  KEEP_LOOP for (uint i = lane(); i < CUT_COUNT && !takes_whole_pairs(); i += TEAM_SIZE) {
    if (parameters.first == NARROW_PARTS) {
      cuts[i] = WORK_WORD(words + i);
    } else if (cuts[i] != 0) {
      atomicMax(WORK_WORD(words + i), cuts[i]);
    }
  }
  probe_tips(first, end, settle_sides(ahead), words + CUT_COUNT);
}

void main() {
  FOR_TEAM_WORK(at, LIST_LEVELLED) {
    Part part = team_work(at, LIST_LEVELLED, PART_OF_LEVEL);
    if (part.kind != PART_OF_LEVEL) {
      continue;
    }
    uint slot = pairs[part.subject].a;
    uint other = pairs[part.subject].b;
    Position origin = bodies[slot].position;
    level = level_around(other, origin);
    level_box = level_swept(other, origin);
    shape = figure_of(slot, origin);
    margin = level_margin(slot, shape.swept, level_box);
    Passage sweep = passage_of(level, shape, level_box, margin);
    team_begin(slot, other);
    team_threat = level_threat(slot, shape.swept, level_box);
    uint batches = (tip_count() - 1) / BATCH_TIPS + 1;
    if (!takes_whole_pairs()) {
      leaves_list_run(level, sweep, shape.radius, part.share.x);
    } else if (!leaves_list_all(level, sweep, shape.radius, WHOLE_PAIR_MAX_LEAVES / batches)) {
      leaves_split(level, sweep, shape.radius, part, batches, CUT_COUNT + tip_count());
      continue;
    }
    barrier();
    probe_faces(part);
    if (parameters.first != NARROW_FIRST_LOOK) {
      if (part.share.y == 0) {
        probe_ridges(sweep);
      }
      team_finish(part, takes_whole_pairs(), shape.swept);
    }
  }
}
