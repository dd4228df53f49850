#version 460
// Reads rays. Writes the rows of the reply. An invocation handles one ray.
//
// A float cannot tell heights apart from far above them. So a ground query casts twice, and the
// first pass only lowers the ray's origin to just over its hit.
#include "shaders/kernels/query/query.glsl"

#include "shaders/physics/terrain/ground.h"

layout(local_size_x = QUERY_GROUP) in;

#define REPLY_WORD(at) query_exchange[QUERY_HEAD_BYTES / 4 + (at)]

// The workgroup's rows. They cross the bus faster when written in contiguous runs.
shared uint group_rows[QUERY_GROUP * SAMPLE_WORDS];

// m. More than the error of the first pass.
#define HEADROOM 2

// The bits of a float64.
uint64_t write_coordinate(int whole, float part) {
  int64_t steps = (int64_t(whole) << 28) + int(round(part * (1 << 28)));
  uint64_t size = uint64_t(abs(steps));
  uvec2 halves = unpackUint2x32(size);
  int top = halves.y != 0 ? 32 + findMSB(halves.y) : findMSB(halves.x);
  // The leading digit carries into the exponent.
  uint64_t bits = (uint64_t(1022 + top - 28) << 52) + (size << (52 - top));
  return size == 0 ? 0 : bits | uint64_t(steps < 0) << 63;
}

void write_pair(uint word, uvec2 pair) {
  group_rows[word] = pair.x;
  group_rows[word + 1] = pair.y;
}

void write_hit(uint word, QueryRay ray) {
  uvec3 normal = floatBitsToUint(ray.normal);
  write_pair(word,
             uvec2(ray.slot == RAY_MISSED ? 0x7f800000u : floatBitsToUint(ray.distance), normal.x));
  write_pair(word + 2, normal.yz);
  write_pair(word + 4, uvec2(ray.body[0], ray.body[1]));
}

void write_sample(uint word, QueryRay ray) {
  uint64_t height = write_coordinate(ray.origin.cell.y, ray.origin.offset.y - ray.distance);
  float friction = 0;
  if (ray.slot == RAY_ON_TERRAIN) {
    friction = ground_friction(ground_around(query.terrain, ray.origin), vec3(0));
  } else if (ray.slot != RAY_MISSED) {
    friction = ray.friction < 0 ? body_properties[ray.slot].friction : ray.friction;
  }
  write_pair(word, ray.slot == RAY_MISSED ? uvec2(0, 0xfff00000u) : unpackUint2x32(height));
  write_pair(word + 2, floatBitsToUint(ray.normal.xy));
  write_pair(word + 4, floatBitsToUint(vec2(ray.normal.z, friction)));
  write_pair(word + 6, uvec2(ray.body[0], ray.body[1]));
}

void main() {
  uint row = item_number();
  if (row == 0) {
    query.long_groups[0] = query.long_count = 0;
  }
  uint lane = gl_LocalInvocationID.x;
  bool is_cast = query.kind == QUERY_CAST;
  bool lowers_origin = !is_cast && parameters.stage == STAGE_FIRST_PASS;
  if (row < query.count) {
    QueryRay ray = rays[row];
    if (is_cast) {
      write_hit(lane * HIT_WORDS, ray);
      if (query.has_parts != 0) {
        REPLY_WORD(query.count * HIT_WORDS + row) = ray.slot < RAY_MISSED ? ray.part : 0;
      }
    } else if (!lowers_origin) {
      write_sample(lane * SAMPLE_WORDS, ray);
    } else if (ray.slot != RAY_MISSED) {
      ray.origin.cell.y -= max(int(ray.distance) - HEADROOM, 0);
      rays[row] = ray_down_from(ray.origin);
    }
  }
  barrier();
  uint row_words = is_cast ? HIT_WORDS : SAMPLE_WORDS;
  uint end = lowers_origin ? 0 : row_words * min(query.count - (row - lane), QUERY_GROUP);
  KEEP_LOOP for (uint word = lane; word < end; word += QUERY_GROUP) {
    REPLY_WORD((row - lane) * row_words + word) = group_rows[word];
  }
}
