// Reads rays and the terrain. Shortens each ray to its hit on the terrain. In the first pass an
// invocation handles one ray, and lists the ray if it is long. In the second pass a workgroup
// handles one long ray, and each invocation a stretch of it.
#include "shaders/kernels/query/query.glsl"

#include "shaders/physics/terrain/ground.h"
#include "shaders/kernels/query/cast_path.glsl"
#ifdef SWEEPS
#include "shaders/kernels/query/sweep_triangle.glsl"
#endif

layout(local_size_x = QUERY_GROUP) in;

// What rounding can move a sample by: in metres, and in cells.
#define SEAM 1e-5
#define SEAM_PER_CELL 3e-6

// A longer traversal would keep the workgroup's other invocations waiting.
#define FIRST_PASS_STEPS 128u

shared float distances[QUERY_GROUP];

// The terrain relative to a ray's origin.
struct TerrainView {
  Ground ground;
  vec3 whole;
  vec3 part;
  ivec2 cells;
  vec3 inverse; // of the ray's direction
  float pad;
};

TerrainView view_of(QueryRay ray) {
  TerrainRef terrain = query.terrain;
  Ground ground = ground_around(terrain, ray.origin);
  return TerrainView(ground, position_whole_metres(ray.origin, terrain.origin),
                     ray.origin.offset - terrain.origin.offset,
                     ivec2(terrain.columns, terrain.rows) - 1, inverse_of(ray.direction),
                     query.radius + 2 * (START_SLOP + SEAM_PER_CELL * ground.cell_size));
}

vec2 sample_offset(TerrainView view, ivec2 at) {
  return vec2(ground_offset(view.ground.terrain, at.x, view.whole.x, view.part.x),
              ground_offset(view.ground.terrain, at.y, view.whole.z, view.part.z));
}

vec4 heights_at(Ground ground, uvec4 at) {
  return vec4(ground_height(ground, at.x), ground_height(ground, at.y), ground_height(ground, at.z),
              ground_height(ground, at.w));
}

// The lowest and highest heights of four blocks of 1 << shift cells a side, given by their first
// samples.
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
  low = vec4(-MAX_CAST_DISTANCE);
  high = shift <= TILE_SHIFT ? first : vec4(MAX_CAST_DISTANCE);
  if (shift == 0) {
    mat3x4 rest = mat3x4(heights_at(ground, at + 1), heights_at(ground, at + TILE_SIDE),
                         heights_at(ground, at + TILE_SIDE + 1));
    low = min(min(first, rest[0]), min(rest[1], rest[2]));
    high = max(max(first, rest[0]), max(rest[1], rest[2]));
  }
}

// Which of the 2 x 2 blocks at `first` the ray crosses between two distances. Bit 0 is the block
// that the ray would come to first, and bit 3 the last.
uint blocks_crossed(TerrainView view, ivec2 first, int shift, ivec2 flip, float from, float to) {
  ivec2 near = first + flip << shift;
  ivec2 far = first + 1 - flip << shift;
  ivec4 corners = ivec4(near, far);
  ivec4 inside = min(corners, view.cells.xyxy - 1);
  vec4 low;
  vec4 high;
  bound_blocks(view.ground, inside.xzxz, inside.yyww, shift, low, high);
  low = (low - view.pad) * view.inverse.y;
  high = (high + view.pad) * view.inverse.y;

  // The distances to the three lines that bound the blocks, along x and z, in the ray's order.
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
  uvec4 hit = uvec4(lessThanEqual(entries, exits * (1 + GUIDE_SLOP)));
  return hit.x | hit.y << 1 | hit.z << 2 | hit.w << 3;
}

vec4 cast_cell(TerrainView view, QueryRay ray, ivec2 at, float max_distance, inout uint steps) {
  vec2 offset = sample_offset(view, at);
  uint word = ground_tile(view.ground, at.x, at.y) + tile_sample(at.x, at.y);
  float along =
      max(dot(vec3(offset.x, ground_height(view.ground, word), offset.y), ray.direction), 0);
  Position origin = position_on_ray(ray.origin, ray.direction, along);
  TerrainCell cell = ground_cell(ground_around(query.terrain, origin), at.x, at.y);
  float size = length(max(max(abs(cell.p00), abs(cell.p11)), max(abs(cell.p01), abs(cell.p10))));
  float seam =
      SEAM + SEAM_PER_CELL * view.ground.cell_size + 4e-7 * size * length(ray.direction.xz);
  CastPath path = path_along(ray.direction, -along, query.radius, seam);
#ifdef SWEEPS
  swept_shape = swept_shape_in(mat3(1));
  vec4 hit = vec4(NO_HIT);
  KEEP_LOOP for (uint i = 0; i < 2; i++) {
    hit = nearer_hit(hit, sweep_triangle(cell.p00, cell.p11, i == 0 ? cell.p10 : cell.p01, path,
                                         max_distance - along, steps));
  }
#else
  vec4 hit = nearer_hit(cast_triangle(cell.p00, cell.p10, cell.p11, path),
                        cast_triangle(cell.p00, cell.p11, cell.p01, path));
#endif
  return vec4(hit.xyz, hit.w + along);
}

// The distances between which the ray is over the terrain.
vec2 stretch_over(TerrainView view, QueryRay ray) {
  vec2 one = (sample_offset(view, ivec2(0)) - view.pad) * view.inverse.xz;
  vec2 other = (sample_offset(view, view.cells) + view.pad) * view.inverse.xz;
  return vec2(v3_max_component(vec3(min(one, other), 0)),
              v3_min_component(vec3(max(one, other) * (1 + GUIDE_SLOP), ray.distance)));
}

// A walk through the quadtree of blocks, nearest first.
struct QuadtreeWalk {
  ivec2 root; // the first of the four blocks that the walk starts from
  int top_shift;
  ivec2 flip;
  ivec2 at;
  int shift;        // negative once the walk is over
  uint64_t pending; // the blocks that are yet to be visited: four bits for each size
};

// Starts at the four smallest blocks that hold the stretch.
QuadtreeWalk walk_begin(TerrainView view, QueryRay ray, vec2 stretch) {
  vec2 origin = view.whole.xz + view.part.xz;
  vec2 one = origin + ray.direction.xz * stretch.x;
  vec2 other = origin + ray.direction.xz * stretch.y;
  vec2 slop = view.pad + GUIDE_SLOP * (abs(origin) + abs(other));
  vec2 last_cell = vec2(view.cells - 1);
  ivec2 low = ivec2(clamp((min(one, other) - slop) / view.ground.cell_size, vec2(0), last_cell));
  ivec2 high = ivec2(clamp((max(one, other) + slop) / view.ground.cell_size, vec2(0), last_cell));
  int shift = findMSB(max(max(high.x - low.x, high.y - low.y), 1) - 1) + 1;
  return QuadtreeWalk(low >> shift, shift, ivec2(lessThan(view.inverse.xz, vec2(0))), ivec2(0),
                      stretch.x <= stretch.y ? shift + 1 : -1, 0);
}

void walk_advance(inout QuadtreeWalk walk) {
  uvec2 halves = unpackUint2x32(walk.pending);
  int next = max(halves.x != 0 ? findLSB(halves.x) : 32 + findLSB(halves.y), 0);
  int rise = next >> 2;
  walk.shift = walk.pending != 0 ? walk.shift + rise : -1;
  walk.pending = (walk.pending & (walk.pending - 1)) >> 4 * rise;
  walk.at = (walk.shift == walk.top_shift ? walk.root : walk.at >> rise & ~1) +
            (ivec2(next & 1, next >> 1 & 1) ^ walk.flip);
}

// `steps` is QUERY_MAX_STEPS if the march had to give up.
vec4 march(TerrainView view, QueryRay ray, vec2 stretch, uint max_steps, out uint steps) {
  QuadtreeWalk walk = walk_begin(view, ray, stretch);
  vec4 best = vec4(0, 0, 0, NO_HIT);
  steps = 0;
  KEEP_LOOP while (walk.shift >= 0 && steps < max_steps) {
    KEEP_LOOP for (; walk.shift > 0 && steps < max_steps; steps++) {
      walk.at = --walk.shift == walk.top_shift ? walk.root : 2 * walk.at;
      walk.pending = walk.pending << 4 | blocks_crossed(view, walk.at, walk.shift, walk.flip,
                                                        stretch.x, min(stretch.y, best.w));
      walk_advance(walk);
    }
    if (walk.shift == 0) {
      best = nearer_hit(best, cast_cell(view, ray, walk.at, min(ray.distance, best.w), steps));
      walk_advance(walk);
      steps++;
    }
  }
  steps = walk.shift >= 0 ? QUERY_MAX_STEPS : steps;
  return best;
}

void main() {
  uint lane = gl_LocalInvocationID.x;
  bool is_long = parameters.stage == STAGE_SECOND_PASS;
  uint number = gl_WorkGroupID.x * LONG_RAYS_PER_COLUMN + gl_WorkGroupID.y;
  uint row = is_long ? (number < query.long_count ? listed[number] : query.count) : item_number();
  vec4 hit = vec4(NO_HIT);
  uint steps = 0;
  if (row < query.count && has_steps_left()) {
    QueryRay ray = rays[row];
    TerrainView view = view_of(ray);
    vec2 stretch = stretch_over(view, ray);
    if (is_long) {
      // Stretches that are shorter than a sphere is wide would all test the same cells.
      float across = (stretch.y - stretch.x) * length(ray.direction.xz);
      float parts = clamp(floor(across / (2 * view.pad + view.ground.cell_size)), 1, QUERY_GROUP);
      stretch =
          lane < parts ? mix(stretch.xx, stretch.yy, vec2(lane, lane + 1) / parts) : vec2(1, 0);
    }
    hit = march(view, ray, stretch, is_long ? QUERY_MAX_STEPS : FIRST_PASS_STEPS, steps);
    hit.w = hit.w <= ray.distance ? hit.w : NO_HIT;
    if (!is_long && steps == QUERY_MAX_STEPS) {
      uint list_index = atomicAdd(query.long_count, 1);
      atomicMax(query.long_groups[0], list_index / LONG_RAYS_PER_COLUMN + 1);
      listed[list_index] = row;
    }
  }
  distances[lane] = hit.w;
  barrier();
  bool is_first = hit.w < NO_HIT;
  KEEP_LOOP for (uint other = 0; is_long && is_first && other < QUERY_GROUP; other++) {
    is_first = other < lane ? hit.w < distances[other] : hit.w <= distances[other];
  }
  if (is_first) {
    rays[row].distance = hit.w;
    rays[row].normal = hit.xyz;
    rays[row].body = uint[2](0, 0);
    rays[row].slot = RAY_ON_TERRAIN;
  }
  if (is_long && row < query.count) {
    record_steps(row, steps);
  }
}
