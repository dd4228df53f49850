// Casts a wheel's tread at rough terrain. On smooth terrain a ray in each substep is enough.
#ifndef JOUNCE_SHADERS_PHYSICS_TERRAIN_TERRAIN_WHEEL_CAST_H
#define JOUNCE_SHADERS_PHYSICS_TERRAIN_TERRAIN_WHEEL_CAST_H

#include "shaders/physics/collision/wheel_contact.h"
#include "shaders/physics/terrain/swept_hull.h"

// Terrain is smooth where its slope varies by less than this under a wheel, and it leans from the
// strut by less than the angle of this cosine. The ray is then within about 2% of the radius.
#define SMOOTH_SLOPE_SPREAD 0.12f
#define SMOOTH_COSINE 0.985f
// A wheel over more cells than this counts as on rough terrain, without a test.
#define SMOOTH_MAX_CELLS 256
// About the most cells that a cast visits, at 9 loop iterations each. Under a larger wheel the cast
// takes every second sample, or every third, and so on.
#define CAST_MAX_CELLS 512.0f
// The slope that goes with WHEEL_MIN_COSINE.
#define WALL_SLOPE 2.75f

// The cells under a box, whether or not the terrain has them.
SHARED Footprint cells_under(Ground ground, Vec3 center, Vec3 reach) {
  Footprint area = {
      ground_column(ground, center.x - reach.x), ground_row(ground, center.z - reach.z),
      ground_column(ground, center.x + reach.x), ground_row(ground, center.z + reach.z)};
  return area;
}

SHARED bool cells_are_on_terrain(Ground ground, Footprint area) {
  return area.first_column >= 0 && area.first_row >= 0 &&
         area.last_column < ground.terrain.columns - 1 && area.last_row < ground.terrain.rows - 1;
}

// The AABB of all that a wheel can meet in the tick, however it is steered.
SHARED Box wheel_sweep(WheelModel wheel, BodyState body, Axes axes, float tick_seconds) {
  Vec3 travel = v3_scale(wheel_hub_travel(wheel, body, v3_all(0.0f), tick_seconds), 0.5f);
  Vec3 drop = v3_scale(axes.y, -0.5f * wheel.travel);
  Vec3 reach = v3_all(v3_length(v3(wheel.radius, 0.5f * wheel.width, 0.0f)));
  Box box = {v3_add(axes_to_world(axes, wheel.hub), v3_add(travel, drop)),
             v3_add(reach, v3_add(v3_abs(travel), v3_abs(drop)))};
  return box;
}

SHARED bool leans_on_terrain(Ground ground, BodyState body) {
  Vec3 normal = ground_surface(ground, v3_all(0.0f)).normal;
  return v3_dot(normal, quat_axes(body.orientation).y) < SMOOTH_COSINE;
}

// The quick test. It is false for most vehicles, which stand upright within one tile that nowhere
// bends sharply for wheels of their size. `ground` is centred on the body.
SHARED bool terrain_may_be_rough(Ground ground, ModelRef model, BodyState body,
                                 float tick_seconds) {
  float reach = MODEL(model).wheel_reach;
  reach += (v3_length(body.velocity) + reach * v3_length(body.angular_velocity)) * tick_seconds;
  Footprint area = cells_under(ground, v3_all(0.0f), v3_all(reach));
  int32_t apart = (area.first_column ^ area.last_column) | (area.first_row ^ area.last_row);
  if (!cells_are_on_terrain(ground, area) || apart >= TILE_CELLS) {
    return area.last_column >= 0 && area.last_row >= 0 &&
           area.first_column < ground.terrain.columns && area.first_row < ground.terrain.rows &&
           ground.terrain.columns > 0;
  }
  uint32_t tile = ground_tile(ground, area.first_column, area.first_row);
  float creases = 1.0f + 2.0f * MODEL(model).wheel_radius / ground.cell_size;
  return float_of_bits(POOL_WORD(ground, tile + TILE_BEND)) * creases >= SMOOTH_SLOPE_SPREAD ||
         leans_on_terrain(ground, body);
}

SHARED bool cells_are_smooth(Ground ground, Footprint area) {
  int32_t width = footprint_width(area);
  int32_t count = width * footprint_height(area);
  bool can_tell = cells_are_on_terrain(ground, area) && count <= SMOOTH_MAX_CELLS;
  Vec3 least = v3_all(1e30f);
  Vec3 most = v3_all(-1e30f);
  KEEP_LOOP for (int32_t i = can_tell ? 0 : count; i < count; i++) {
    TerrainCell cell =
        ground_cell(ground, area.first_column + i % width, area.first_row + i / width);
    Vec3 one = v3(cell.p10.y - cell.p00.y, 0.0f, cell.p11.y - cell.p10.y);
    Vec3 other = v3(cell.p11.y - cell.p01.y, 0.0f, cell.p01.y - cell.p00.y);
    least = v3_min(least, v3_min(one, other));
    most = v3_max(most, v3_max(one, other));
  }
  return can_tell && v3_max_component(v3_sub(most, least)) < SMOOTH_SLOPE_SPREAD * ground.cell_size;
}

// Whether the wheel needs a cast of its whole tread, and not just a ray.
SHARED bool terrain_is_rough(Ground ground, WheelModel wheel, BodyState body, float tick_seconds) {
  Box box = wheel_sweep(wheel, body, quat_axes(body.orientation), tick_seconds);
  return !cells_are_smooth(ground, cells_under(ground, box.center, box.extent)) ||
         leans_on_terrain(ground, body);
}

// The edges of a triangle that a wheel may stand on. A wall has none, unless the wheel can reach
// its top: the side of a narrow ridge.
SHARED uint32_t terrain_edges(Ground ground, Tread tread, Vec3 a, Vec3 b, Vec3 c) {
  Vec3 normal = v3_unit(v3_cross(v3_sub(b, a), v3_sub(c, a)));
  if (v3_dot(normal, tread.axes.y) > WHEEL_MIN_COSINE) {
    return ALL_EDGES;
  }
  Vec3 top = a.y > b.y ? a : b;
  top = top.y > c.y ? top : c;
  Vec3 beyond = v3_add_scaled(top, v3_unit(v3(normal.x, 0.0f, normal.z)), -ground.cell_size);
  bool is_crest = ground_depth(ground, beyond) < WALL_SLOPE * ground.cell_size;
  return is_crest && tread_local(tread, top).y < tread.axle_height ? ALL_EDGES : 0u;
}

SHARED void tread_cast_cell(Tread tread, INOUT(TreadHit) best, Ground ground, int32_t column,
                            int32_t row, int32_t stride) {
  Vec3 first = ground_vertex(ground, column, row);
  Vec3 last = ground_vertex(ground, column + stride, row + stride);
  KEEP_LOOP for (int32_t side = 0; side <= stride; side += stride) {
    Vec3 middle = ground_vertex(ground, column + side, row + stride - side);
    // Both triangles face up.
    Vec3 a = side == 0 ? first : last;
    Vec3 c = side == 0 ? last : first;
    tread_cast_triangle(tread, best, a, middle, c, terrain_edges(ground, tread, a, middle, c));
  }
}

// Visits the strip of cells under the tread, row by row.
SHARED TreadHit tread_cast_terrain(Tread tread, Ground ground) {
  Box bounds = tread_bounds(tread);
  Vec3 center = v3_add(tread.hub, axes_to_world(tread.axes, bounds.center));
  Vec3 reach = box_aabb_extent(tread.axes, bounds.extent);
  Footprint area = ground_footprint(ground, v3_sub(center, reach), v3_add(center, reach));
  area.last_column = min_int(area.last_column, ground.terrain.columns - 2);
  area.last_row = min_int(area.last_row, ground.terrain.rows - 2);

  Vec3 across = v3_unit(v3(away_from_zero(tread.axes.x.x), 0.0f, tread.axes.x.z));
  float half_strip = v3_dot(v3_abs(axes_to_local(tread.axes, across)), bounds.extent);
  float half_length =
      v3_dot(v3_abs(axes_to_local(tread.axes, v3(across.z, 0.0f, -across.x))), bounds.extent);
  float cells = 4.0f * max_float(half_strip, 0.125f * half_length) *
                max_float(half_length, 0.125f * half_strip) / (ground.cell_size * ground.cell_size);
  int32_t stride = max_int(TO_INT(ceilf(sqrtf(cells / CAST_MAX_CELLS))), 1);
  float side = TO_FLOAT(stride) * ground.cell_size;
  float half_row = (half_strip + 0.5f * side * fabsf(across.z)) / fabsf(across.x);

  TreadHit best = tread_hit_none(tread);
  KEEP_LOOP for (int32_t row = area.first_row / stride * stride; row <= area.last_row;
                 row += stride) {
    float z = ground.anchor.z + TO_FLOAT(row - ground.row) * ground.cell_size + 0.5f * side;
    float middle = (center.z - z) * across.z / across.x;
    float low = center.x + clamp_float(middle - half_row, -reach.x, reach.x);
    float high = center.x + clamp_float(middle + half_row, -reach.x, reach.x);
    int32_t last = min_int(ground_column(ground, high), area.last_column);
    KEEP_LOOP for (int32_t column =
                       max_int(ground_column(ground, low), area.first_column) / stride * stride;
                   column <= last; column += stride) {
      tread_cast_cell(tread, REF(best), ground, column, row, stride);
    }
  }
  return best;
}

// Returns no contact where the terrain is smooth. `tread` is the wheel at the start of the tick.
SHARED WheelContactKeys wheel_cast_terrain(Ground ground, WheelModel wheel, Tread tread,
                                           BodyState body, float tick_seconds) {
  WheelContactKeys keys = wheel_contact_keys_none();
  uint32_t casts = terrain_is_rough(ground, wheel, body, tick_seconds) ? 2u : 0u;
  KEEP_LOOP for (uint32_t end = 0u; end < casts; end++) {
    Vec3 travel = wheel_hub_travel(wheel, body, v3_all(0.0f), TO_FLOAT(end) * tick_seconds);
    TreadHit hit = tread_cast_terrain(tread_moved(tread, travel), ground);
    uint64_t key = tread_key(tread, hit, quat_axes(body.orientation), WHEEL_CONTACT_TERRAIN);
    keys = wheel_contact_keys_highest(keys, wheel_contact_keys_of(key, end == 1u));
  }
  return keys;
}

#endif
