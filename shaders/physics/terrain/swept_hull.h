// A box hull swept over one tick, its six quads, and the tests that rule terrain out early.
// Coordinates are in world axes, from the body's centre of mass at the start of the tick.
#ifndef JOUNCE_SHADERS_PHYSICS_TERRAIN_SWEPT_HULL_H
#define JOUNCE_SHADERS_PHYSICS_TERRAIN_SWEPT_HULL_H

#include "shaders/physics/records/constants.h"
#include "shaders/physics/terrain/ground.h"

// A larger footprint skips the test of each cell and goes straight to the gatherers, which spread
// it over many invocations.
#define CULL_MAX_CELLS 256

STRUCT(SweptHull) {
  Axes axes;
  Vec3 center;
  Vec3 extent;      // half the size
  Vec3 translation; // of the centre of mass, if nothing stops it
  Vec3 rotation;
  float margin;
};

// One face of a hull: `frame.z` points out of it, and `frame.x` and `frame.y` lie in it.
STRUCT(HullQuad) {
  Axes frame;
  Vec3 extent; // the hull's, along the frame
  Vec3 center;
};

SHARED SweptHull hull_sweep(Box box, BodyState body, Vec3 gravity, float seconds) {
  SweptHull hull;
  hull.axes = quat_axes(body.orientation);
  hull.center = axes_to_world(hull.axes, box.center);
  hull.extent = box.extent;
  hull.translation =
      v3_scale(v3_add_scaled(body.velocity, gravity, seconds), HULL_LOOKAHEAD * seconds);
  hull.rotation = v3_clamp_length(v3_scale(body.angular_velocity, seconds), 1.0f);
  // Points are swept along tangents, which miss their arcs by this much.
  float sag = 0.5f * v3_dot(hull.rotation, hull.rotation) * v3_length(hull.extent);
  hull.margin = HULL_MARGIN + HULL_MARGIN_PER_MOVE * v3_length(hull.translation) + sag;
  return hull;
}

SHARED Box model_hull(ModelRef model) {
  Box box = {MODEL(model).hull_center, MODEL(model).hull_half};
  return box;
}

// How far the hull carries one of its points in the tick.
SHARED Vec3 hull_travel(SweptHull hull, Vec3 point) {
  return v3_add(hull.translation, v3_cross(hull.rotation, point));
}

SHARED Vec3 hull_local(SweptHull hull, Vec3 point) {
  return axes_to_local(hull.axes, v3_sub(point, hull.center));
}

SHARED HullQuad hull_quad(SweptHull hull, uint32_t index) {
  HullQuad quad = {hull.axes, hull.extent, hull.center};
  if (index < 2u) {
    Axes frame = {hull.axes.y, hull.axes.z, hull.axes.x};
    quad.frame = frame;
    quad.extent = v3(hull.extent.y, hull.extent.z, hull.extent.x);
  } else if (index < 4u) {
    Axes frame = {hull.axes.z, hull.axes.x, hull.axes.y};
    quad.frame = frame;
    quad.extent = v3(hull.extent.z, hull.extent.x, hull.extent.y);
  }
  quad.frame.z = v3_scale(quad.frame.z, (index & 1u) == 0u ? -1.0f : 1.0f);
  quad.center = v3_add_scaled(hull.center, quad.frame.z, quad.extent.z);
  return quad;
}

// Corners 0 to 3 go round the quad.
SHARED Vec3 quad_corner(HullQuad quad, uint32_t corner) {
  float x = ((corner + 1u) & 2u) == 0u ? -quad.extent.x : quad.extent.x;
  float y = (corner & 2u) == 0u ? -quad.extent.y : quad.extent.y;
  return v3_add_scaled(v3_add_scaled(quad.center, quad.frame.x, x), quad.frame.y, y);
}

// The terrain that a quad can meet. The footprint reaches back to the hull's centre, so that it
// still includes a wall that the quad has already sunk through.
SHARED Footprint quad_footprint(SweptHull hull, HullQuad quad, Ground ground) {
  Vec3 low = v3(hull.center.x, 1e30f, hull.center.z);
  Vec3 high = hull.center;
  for (uint32_t corner = 0u; corner < 4u; corner++) {
    Vec3 start = quad_corner(quad, corner);
    Vec3 end = v3_add(start, hull_travel(hull, start));
    low = v3_min(low, v3_min(start, end));
    high = v3_max(high, v3_max(start, end));
  }
  return ground_footprint(ground, v3_sub(low, v3_all(hull.margin)),
                          v3_add(high, v3_all(hull.margin)));
}

SHARED Vec3 box_aabb_extent(Axes axes, Vec3 extent) {
  Axes sizes = {v3_abs(axes.x), v3_abs(axes.y), v3_abs(axes.z)};
  return axes_to_world(sizes, extent);
}

SHARED Footprint hull_footprint(SweptHull hull, Ground ground) {
  Axes turned = {v3_add(hull.axes.x, v3_cross(hull.rotation, hull.axes.x)),
                 v3_add(hull.axes.y, v3_cross(hull.rotation, hull.axes.y)),
                 v3_add(hull.axes.z, v3_cross(hull.rotation, hull.axes.z))};
  Vec3 reach =
      v3_add(v3_max(box_aabb_extent(hull.axes, hull.extent), box_aabb_extent(turned, hull.extent)),
             v3_all(hull.margin));
  Vec3 end = v3_add(hull.center, hull_travel(hull, hull.center));
  return ground_footprint(ground, v3_sub(v3_min(hull.center, end), reach),
                          v3_add(v3_max(hull.center, end), reach));
}

// Grows a box, in the hull's frame, by the path that a terrain point takes past the hull.
SHARED void hull_bound_path(SweptHull hull, Vec3 point, INOUT(Vec3) low, INOUT(Vec3) high) {
  Vec3 start = hull_local(hull, point);
  Vec3 end = v3_sub(start, axes_to_local(hull.axes, hull_travel(hull, point)));
  AT(low) = v3_min(AT(low), v3_min(start, end));
  AT(high) = v3_max(AT(high), v3_max(start, end));
}

// Whether the cell stays beyond one face of the hull for the whole tick. On a slope this rules out
// what the pyramid cannot: ground that is higher than the hull's lowest corner, yet under the hull.
SHARED bool hull_clears_cell(SweptHull hull, TerrainCell cell) {
  Vec3 low = v3_all(1e30f);
  Vec3 high = v3_all(-1e30f);
  hull_bound_path(hull, cell.p00, REF(low), REF(high));
  hull_bound_path(hull, cell.p10, REF(low), REF(high));
  hull_bound_path(hull, cell.p01, REF(low), REF(high));
  hull_bound_path(hull, cell.p11, REF(low), REF(high));
  return v3_max_component(v3_sub(v3_max(low, v3_scale(high, -1.0f)), hull.extent)) > hull.margin;
}

// Whether the hull may touch the ground in this tick, or is under it.
SHARED bool hull_is_near_ground(SweptHull hull, Ground ground) {
  Footprint area = hull_footprint(hull, ground);
  bool is_near = footprint_width(area) * footprint_height(area) > CULL_MAX_CELLS ||
                 ground_depth(ground, hull.center) >= 0.0f;
  for (int32_t row = area.first_row; row <= area.last_row && !is_near; row++) {
    for (int32_t column = area.first_column; column <= area.last_column && !is_near; column++) {
      is_near = !hull_clears_cell(hull, ground_cell(ground, column, row));
    }
  }
  return is_near;
}

#endif
