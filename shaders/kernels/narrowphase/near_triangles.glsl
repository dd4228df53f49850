// Lists the triangles of a level or of the terrain that a body may reach, for a workgroup. Their
// order does not depend on the order in which invocations run.
#include "shaders/kernels/levels/level.glsl"
#include "shaders/kernels/terrain/terrain_probes.glsl"

// The most triangles around a body's bounding sphere, and the most nodes visited to find them.
#define MAX_CANDIDATE_TRIANGLES 2048u
#define MAX_CANDIDATE_VISITS 2048u
// A level's are listed, and must fit the 16 KiB of shared memory that every device has.
#define MAX_LEVEL_CANDIDATES 896u
// The most of those that are near the body itself.
#define MAX_NEAR_TRIANGLES 1024u

struct TriangleSource {
  bool is_level;
  Level level;
  Displacement level_moved; // since the start of the tick
  Ground ground;
  Footprint area;
  uint count; // of candidates. Over MAX_CANDIDATE_TRIANGLES if there are too many to list.
};

shared uint level_candidates[MAX_LEVEL_CANDIDATES];
shared uint level_candidate_count;
shared uint near_counts[ITEM_GROUP];
shared uint near_triangles[MAX_NEAR_TRIANGLES]; // numbers of candidates

// `center` is in the level's axes.
void list_level_candidates(Level level, vec3 center, float radius) {
  uint count = 0;
  uint at = 0;
  KEEP_LOOP for (uint visits = 0; at < level.node_count && visits < MAX_CANDIDATE_VISITS &&
                                  count <= MAX_LEVEL_CANDIDATES;
                 visits++) {
    LevelNode node = level_node(level, at);
    bool overlaps = distance(center, clamp(center, node.low, node.high)) <= radius;
    at = overlaps ? at + 1 : node.skip;
    KEEP_LOOP for (uint i = 0; overlaps && i < (node.content & NODE_COUNT_MASK); i++, count++) {
      if (count < MAX_LEVEL_CANDIDATES) {
        level_candidates[count] = (node.content >> NODE_FIRST_SHIFT) + i;
      }
    }
  }
  level_candidate_count =
      at < level.node_count || count > MAX_LEVEL_CANDIDATES ? MAX_CANDIDATE_TRIANGLES + 1 : count;
}

// The triangles that may enter a sphere. There are none if b is a body of another shape. It needs
// uniform control flow.
TriangleSource triangles_around(uint a, uint b, vec3 center, float radius) {
  Position origin = bodies[a].position;
  uint slot = b == SLOT_TERRAIN ? a : b;
  TriangleSource source;
  source.is_level = shape_has(body_properties[slot].shape_type, TRAIT_TRIANGLES);
  source.level = level_around(slot, origin);
  float moves = float(is_moving_kinematic(slot));
  source.level_moved = motion_at(Motion(position_difference(bodies[slot].position, origin),
                                        bodies[slot].velocity * moves,
                                        bodies[slot].angular_velocity * moves, vec3(0)),
                                 parameters.elapsed);
  source.ground = ground_around(worlds[tick_states[a].world].terrain, origin);
  source.area = Footprint(0, 0, -1, -1);
  if (b == SLOT_TERRAIN) {
    source.area = ground_footprint(source.ground, center - radius, center + radius);
  }
  barrier();
  if (lane() == 0 && source.is_level) {
    list_level_candidates(source.level,
                          displace_back(source.level_moved, center) * source.level.axes, radius);
  }
  barrier();
  source.count = source.is_level ? level_candidate_count
                                 : 2 * footprint_width(source.area) * footprint_height(source.area);
  return source;
}

// The column and row of a candidate of the terrain.
ivec2 candidate_cell(TriangleSource source, uint number) {
  int width = max(footprint_width(source.area), 1);
  return ivec2(source.area.first_column + int(number) / 2 % width,
               source.area.first_row + int(number) / 2 / width);
}

// In world axes, at the start of the substep. A triangle of the terrain faces up.
Triangle candidate_triangle(TriangleSource source, uint number) {
  Triangle triangle;
  if (source.is_level) {
    Triangle own = level_triangle(source.level, level_candidates[number]);
    triangle = Triangle(displace(source.level_moved, source.level.axes * own.a),
                        displace(source.level_moved, source.level.axes * own.b),
                        displace(source.level_moved, source.level.axes * own.c));
  } else {
    ivec2 at = candidate_cell(source, number);
    TerrainCell cell = ground_cell(source.ground, at.x, at.y);
    bool by_column = number % 2 == 0;
    triangle = Triangle(cell.p00, by_column ? cell.p11 : cell.p01, by_column ? cell.p10 : cell.p11);
  }
  return triangle;
}

// One of the RIDGES_PER_TRIANGLE edges and vertices of a candidate, which is `triangle`. The
// probe's cone is negative unless the feature is convex, and is this candidate's to test.
CollisionProbe candidate_ridge(TriangleSource source, uint number, Triangle triangle,
                               uint feature) {
  if (!source.is_level) {
    ivec2 at = candidate_cell(source, number);
    CollisionProbe probe = terrain_probe(source.ground, at.x, at.y, number % 2 + feature % 2 * 2);
    probe.cone = feature < 2 ? probe.cone : -1;
    return probe;
  }
  uint ridge = shape_pool[triangle_word(source.level, level_candidates[number]) + 9 + feature];
  mat3 corners = mat3(triangle.a, triangle.b, triangle.c);
  vec3 start = column_of(corners, feature % 3);
  vec3 span = feature < 3 ? column_of(corners, (feature + 1) % 3) - start : vec3(0);
  vec3 normal = quat_rotate(source.level_moved.turn, source.level.axes * ridge_direction(ridge));
  return segment_probe(start, span, 0, normal, ridge != 0 ? ridge_cone(ridge) : -1);
}

// Fills near_triangles with the candidates that may come within `reach` of a shape, and returns how
// many. It needs uniform control flow.
uint list_near_triangles(TriangleSource source, ShapeInstance shape, float reach) {
  uint64_t near = 0;
  uint count = 0;
  uint candidates = min(source.count, MAX_CANDIDATE_TRIANGLES);
  KEEP_LOOP for (uint number = lane(); number < candidates; number += ITEM_GROUP) {
    Triangle t = candidate_triangle(source, number);
    vec3 middle = (t.a + t.b + t.c) / 3;
    float radius = max(distance(middle, t.a), max(distance(middle, t.b), distance(middle, t.c)));
    float gap = rounded_box_distance(shape.swept.extent, 0,
                                     (middle - shape.swept.center) * shape.swept.axes)
                    .distance;
    bool is_near = gap < radius + reach;
    near |= uint64_t(is_near) << number / ITEM_GROUP;
    count += uint(is_near);
  }
  near_counts[lane()] = count;
  barrier();
  uint at = 0;
  uint total = 0;
  KEEP_LOOP for (uint i = 0; i < ITEM_GROUP; i++) {
    at += i < lane() ? near_counts[i] : 0;
    total += near_counts[i];
  }
  KEEP_LOOP for (uint number = lane(); near != 0; number += ITEM_GROUP, near >>= 1) {
    if ((near & 1) != 0 && at < MAX_NEAR_TRIANGLES) {
      near_triangles[at++] = number;
    }
  }
  barrier();
  return min(total, MAX_NEAR_TRIANGLES);
}
