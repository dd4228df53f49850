#version 460
// Reads rays and the terrain. Shortens each ray to where it meets that. On the first try an
// invocation handles one ray, and lists it if it is long. On the second a workgroup handles one of
// those, and each invocation a stretch of it.
#include "shaders/query/query.glsl"

#include "shaders/ground.h"
#include "shaders/query/path.glsl"

layout(local_size_x = QUERY_GROUP) in;

// What rounding can move a sample by: in metres, and in cells.
#define SEAM 1e-5
#define SEAM_PER_CELL 3e-6

// A longer walk would keep all the others waiting.
#define FIRST_TRY_STEPS 128u

shared float distances[QUERY_GROUP];

// The terrain from a ray's origin.
struct View {
  Ground ground;
  vec3 whole;
  vec3 part;
  ivec2 cells;
  vec3 inverse; // of the ray's way
  float pad;
};

View view_of(Ray ray) {
  TerrainRef terrain = query.terrain;
  Ground ground = ground_around(terrain, ray.origin);
  return View(ground, position_whole_metres(ray.origin, terrain.origin),
              ray.origin.offset - terrain.origin.offset, ivec2(terrain.columns, terrain.rows) - 1,
              inverse_of(ray.way),
              query.radius + 2 * (START_SLOP + SEAM_PER_CELL * ground.cell_size));
}

vec2 sample_offset(View view, ivec2 at) {
  return vec2(ground_offset(view.ground.terrain, at.x, view.whole.x, view.part.x),
              ground_offset(view.ground.terrain, at.y, view.whole.z, view.part.z));
}

vec4 heights_at(Ground ground, uvec4 at) {
  return vec4(ground_height(ground, at.x), ground_height(ground, at.y), ground_height(ground, at.z),
              ground_height(ground, at.w));
}

// Heights that four blocks of 1 << shift cells a side stay between, from their first samples.
void bound_blocks(Ground ground, ivec4 columns, ivec4 rows, int shift, out vec4 low,
                  out vec4 high) {
  uvec4 tiles;
  UNROLL for (int i = 0; i < 4; i++) { tiles[i] = ground_tile(ground, columns[i], rows[i]); }
  columns &= TILE_CELLS - 1;
  rows &= TILE_CELLS - 1;
  int level = clamp(shift, PYRAMID_FINEST_SHIFT, TILE_SHIFT);
  uvec4 in_pyramid = pyramid_level(level) + uvec4((rows >> level << TILE_SHIFT) + columns >> level);
  uvec4 at = tiles + (shift == 0 ? uvec4(rows * TILE_SIDE + columns) : in_pyramid);
  vec4 first = heights_at(ground, at);
  low = vec4(-PAST_ALL);
  high = shift <= TILE_SHIFT ? first : vec4(PAST_ALL);
  if (shift == 0) {
    mat3x4 rest = mat3x4(heights_at(ground, at + 1), heights_at(ground, at + TILE_SIDE),
                         heights_at(ground, at + TILE_SIDE + 1));
    low = min(min(first, rest[0]), min(rest[1], rest[2]));
    high = max(max(first, rest[0]), max(rest[1], rest[2]));
  }
}

// Which of four such blocks, from `first`, the ray is in between two distances. Bit 0 is the one
// that it would come to first, and bit 3 the last.
uint blocks_met(View view, ivec2 first, int shift, ivec2 flip, float from, float to) {
  ivec2 near = first + flip << shift;
  ivec2 far = first + 1 - flip << shift;
  ivec4 corners = ivec4(near, far);
  ivec4 inside = min(corners, view.cells.xyxy - 1);
  vec4 low;
  vec4 high;
  bound_blocks(view.ground, inside.xzxz, inside.yyww, shift, low, high);
  low = (low - view.pad) * view.inverse.y;
  high = (high + view.pad) * view.inverse.y;

  // The distances to the three lines that bound them, along x and z, in the ray's order.
  vec2 lines[3];
  UNROLL for (int i = 0; i < 3; i++) {
    ivec2 line = min(first + i + flip * (2 - 2 * i) << shift, view.cells);
    lines[i] = sample_offset(view, line);
  }
  vec4 pad = view.pad * sign(view.inverse.xzxz);
  vec4 entries = (vec4(lines[0], lines[1]) - pad) * view.inverse.xzxz;
  vec4 exits = (vec4(lines[1], lines[2]) + pad) * view.inverse.xzxz;
  exits = mix(vec4(-1), exits, equal(corners, inside));

  entries = max(max(entries.xzxz, entries.yyww), max(min(low, high), from));
  exits = min(min(exits.xzxz, exits.yyww), min(max(low, high), to));
  uvec4 met = uvec4(lessThanEqual(entries, exits * (1 + GUIDE_SLOP)));
  return met.x | met.y << 1 | met.z << 2 | met.w << 3;
}

vec4 meet_cell(View view, Ray ray, ivec2 at) {
  vec2 offset = sample_offset(view, at);
  uint word = ground_tile(view.ground, at.x, at.y) + tile_sample(at.x, at.y);
  float along = max(dot(vec3(offset.x, ground_height(view.ground, word), offset.y), ray.way), 0);
  Position place = place_on_ray(ray.origin, ray.way, along);
  Cell cell = ground_cell(ground_around(query.terrain, place), at.x, at.y);
  float size = length(max(max(abs(cell.p00), abs(cell.p11)), max(abs(cell.p01), abs(cell.p10))));
  float seam = SEAM + SEAM_PER_CELL * view.ground.cell_size + 4e-7 * size * length(ray.way.xz);
  Path path = path_along(ray.way, -along, query.radius, seam);
  vec4 met = sooner(meet_triangle(cell.p00, cell.p10, cell.p11, path),
                    meet_triangle(cell.p00, cell.p11, cell.p01, path));
  return vec4(met.xyz, met.w + along);
}

// The distances between which the ray is over the terrain.
vec2 stretch_over(View view, Ray ray) {
  vec2 one = (sample_offset(view, ivec2(0)) - view.pad) * view.inverse.xz;
  vec2 other = (sample_offset(view, view.cells) + view.pad) * view.inverse.xz;
  return vec2(v3_largest(vec3(min(one, other), 0)),
              v3_smallest(vec3(max(one, other) * (1 + GUIDE_SLOP), ray.distance)));
}

// A walk through the quadtree of blocks, nearest first.
struct Walk {
  ivec2 root; // the first of the four blocks that it starts from
  int top_shift;
  ivec2 flip;
  ivec2 at;
  int shift;        // negative once it is over
  uint64_t waiting; // the blocks that it has yet to visit: four bits for each size
};

// From the four smallest blocks that hold the stretch.
Walk walk_over(View view, Ray ray, vec2 stretch) {
  vec2 origin = view.whole.xz + view.part.xz;
  vec2 one = origin + ray.way.xz * stretch.x;
  vec2 other = origin + ray.way.xz * stretch.y;
  vec2 slop = view.pad + GUIDE_SLOP * (abs(origin) + abs(other));
  vec2 last_cell = vec2(view.cells - 1);
  ivec2 low = ivec2(clamp((min(one, other) - slop) / view.ground.cell_size, vec2(0), last_cell));
  ivec2 high = ivec2(clamp((max(one, other) + slop) / view.ground.cell_size, vec2(0), last_cell));
  int shift = findMSB(max(max(high.x - low.x, high.y - low.y), 1) - 1) + 1;
  return Walk(low >> shift, shift, ivec2(lessThan(view.inverse.xz, vec2(0))), ivec2(0),
              stretch.x <= stretch.y ? shift + 1 : -1, 0);
}

void walk_on(inout Walk walk) {
  uvec2 halves = unpackUint2x32(walk.waiting);
  int next = max(halves.x != 0 ? findLSB(halves.x) : 32 + findLSB(halves.y), 0);
  int rise = next >> 2;
  walk.shift = walk.waiting != 0 ? walk.shift + rise : -1;
  walk.waiting = (walk.waiting & (walk.waiting - 1)) >> 4 * rise;
  walk.at = (walk.shift == walk.top_shift ? walk.root : walk.at >> rise & ~1) +
            (ivec2(next & 1, next >> 1 & 1) ^ walk.flip);
}

// `steps` is QUERY_MAX_STEPS if it had to give up.
vec4 march(View view, Ray ray, vec2 stretch, uint most_steps, out uint steps) {
  Walk walk = walk_over(view, ray, stretch);
  vec4 best = vec4(0, 0, 0, NEVER);
  steps = 0;
  KEEP_LOOP while (walk.shift >= 0 && steps < most_steps) {
    KEEP_LOOP for (; walk.shift > 0 && steps < most_steps; steps++) {
      walk.at = --walk.shift == walk.top_shift ? walk.root : 2 * walk.at;
      walk.waiting = walk.waiting << 4 | blocks_met(view, walk.at, walk.shift, walk.flip, stretch.x,
                                                    min(stretch.y, best.w));
      walk_on(walk);
    }
    if (walk.shift == 0) {
      best = sooner(best, meet_cell(view, ray, walk.at));
      walk_on(walk);
      steps++;
    }
  }
  steps = walk.shift >= 0 ? QUERY_MAX_STEPS : steps;
  return best;
}

void main() {
  uint lane = gl_LocalInvocationID.x;
  bool is_long = parameters.stage == STAGE_SECOND_TRY;
  uint number = gl_WorkGroupID.x * LONG_RAYS_EACH + gl_WorkGroupID.y;
  uint row = is_long ? (number < query.long_count ? listed[number] : query.count) : item_number();
  vec4 met = vec4(NEVER);
  uint steps = 0;
  if (row < query.count && has_steps_left()) {
    Ray ray = rays[row];
    View view = view_of(ray);
    vec2 stretch = stretch_over(view, ray);
    if (is_long) {
      // Stretches that are shorter than a sphere is wide would all test the same cells.
      float across = (stretch.y - stretch.x) * length(ray.way.xz);
      float parts = clamp(floor(across / (2 * view.pad + view.ground.cell_size)), 1, QUERY_GROUP);
      stretch =
          lane < parts ? mix(stretch.xx, stretch.yy, vec2(lane, lane + 1) / parts) : vec2(1, 0);
    }
    met = march(view, ray, stretch, is_long ? QUERY_MAX_STEPS : FIRST_TRY_STEPS, steps);
    met.w = met.w <= ray.distance ? met.w : NEVER;
    if (!is_long && steps == QUERY_MAX_STEPS) {
      uint place = atomicAdd(query.long_count, 1);
      atomicMax(query.long_groups[0], place / LONG_RAYS_EACH + 1);
      listed[place] = row;
    }
  }
  distances[lane] = met.w;
  barrier();
  bool is_first = met.w < NEVER;
  KEEP_LOOP for (uint other = 0; is_long && is_first && other < QUERY_GROUP; other++) {
    is_first = other < lane ? met.w < distances[other] : met.w <= distances[other];
  }
  if (is_first) {
    rays[row].distance = met.w;
    rays[row].normal = met.xyz;
    rays[row].body = uint[2](0, 0);
    rays[row].slot = RAY_ON_TERRAIN;
  }
  if (is_long && row < query.count) {
    account_for(row, steps);
  }
}
