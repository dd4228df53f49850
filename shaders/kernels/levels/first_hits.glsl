// The parts of a split pair agree on the first face that a probe strikes through a work word, which
// is 0 if it strikes none. This file is a part of collide_level.glsl.

uint level_max_triangles() { return NODE_MAX_TRIANGLES * (level.node_count + 1) / 2; }

void first_hit_store(uint word, FaceSearch search) {
  if (search.first_hit.time <= 1) {
    atomicMax(WORK_WORD(word), score_key(0.5 - 0.5 * search.first_hit.time,
                                         search.first_hit_triangle, level_max_triangles()));
  }
}

uint first_hit_triangle(uint stored) { return key_number(stored, level_max_triangles()); }
