// Reads pairs of a body and a level that may touch. Writes their manifold points, from the body's
// corners, round ends or particles against the level's faces, and from the level's ridges against
// the body's signed distance. A workgroup handles one pair, or in the later stages one part of a
// pair that is too large for one workgroup.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/narrowphase/narrow_phase.glsl"
#include "shaders/kernels/common/list.glsl"

#include "shaders/kernels/narrowphase/probe.glsl"
#include "shaders/kernels/narrowphase/manifold_reduction.glsl"

#include "shaders/kernels/narrowphase/pair_splitting.glsl"
#include "shaders/physics/levels/face_probes.h"
#include "shaders/kernels/levels/sweep_volume.glsl"

#include "shaders/kernels/levels/bvh_leaves.glsl"

// A part takes one batch of face probes against up to RUN_NODES leaves, and the part with the first
// batch takes the ridges too. A whole pair has at most WHOLE_PAIR_MAX_LEAVES leaves, divided by its
// batches. At the very worst that is 13,000 loop iterations for a part's face probes and 41,000 for
// its ridges, or 27,000 and 21,000 for a whole pair.
#define FACE_PROBES_PER_BATCH 1024u
#define WHOLE_PAIR_MAX_LEAVES 32u

#include "shaders/kernels/levels/level_pair.glsl"

void add_contact(ContactCandidate contact) { reduction_add(contact); }

#include "shaders/kernels/levels/face_sides.glsl"

#include "shaders/kernels/levels/first_hits.glsl"

#include "shaders/kernels/levels/center_guard.glsl"
#include "shaders/kernels/levels/ridges.glsl"
#include "shaders/kernels/levels/face_probes.glsl"

// A split pair's kernel words hold its cuts, and then the first hit of each face probe and of
// the centre.
void probe_faces(JobPart part) {
  uint words = split_kernel_words(part);
  uint first = part.range.y * FACE_PROBES_PER_BATCH;
  uint end = takes_whole_pairs() ? face_probe_count()
                                 : min(first + FACE_PROBES_PER_BATCH, face_probe_count());
  end = leaf_bits() != 0 ? end : 0;
  all_leaves = leaves_aabb();
  load_last_push(pairs[part.subject].a, pairs[part.subject].b);
  Bone ahead = segment_ahead();
  find_cuts(first, !instance_has(shape, TRAIT_ROUND) && parameters.first != NARROW_PARTS ? end : 0,
            ahead);
  KEEP_LOOP for (uint i = lane(); i < CUT_COUNT && !takes_whole_pairs(); i += ITEM_GROUP) {
    if (parameters.first == NARROW_PARTS) {
      cuts[i] = WORK_WORD(words + i);
    } else if (cuts[i] != 0) {
      atomicMax(WORK_WORD(words + i), cuts[i]);
    }
  }
  collide_face_probes(first, end, resolve_sides(ahead), words + CUT_COUNT);
}

void main() {
  FOR_WORKGROUP_JOBS(at, LIST_LEVELS_NEAR) {
    JobPart part = workgroup_job(at, LIST_LEVELS_NEAR, PART_OF_LEVEL);
    if (part.kind != PART_OF_LEVEL || !kernel_takes_pair(part.subject)) {
      continue;
    }
    uint slot = pairs[part.subject].a;
    uint other = pairs[part.subject].b;
    SweepVolume sweep = begin_level_pair(part.subject);
    reduction_begin(slot, other);
    reduction_depth_bias = level_depth_bias(slot, shape.swept, level_box);
    uint batches = (face_probe_count() - 1) / FACE_PROBES_PER_BATCH + 1;
    if (!takes_whole_pairs()) {
      leaves_list_run(level, sweep, shape.radius, part.range.x);
    } else if (!leaves_list_all(level, sweep, shape.radius, WHOLE_PAIR_MAX_LEAVES / batches)) {
      leaves_split(level, sweep, shape.radius, part, batches, CUT_COUNT + face_probe_count() + 1);
      continue;
    }
    barrier();
    probe_faces(part);
    if (parameters.first != NARROW_FIRST_LOOK) {
      if (part.range.y == 0) {
        probe_ridges(sweep);
      }
      reduction_finish(part, takes_whole_pairs(), shape.swept);
    }
  }
}
