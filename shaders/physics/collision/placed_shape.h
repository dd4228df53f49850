// A shape with a pose, and its operations in the axes that it is placed in.
#ifndef JOUNCE_SHADERS_PHYSICS_COLLISION_PLACED_SHAPE_H
#define JOUNCE_SHADERS_PHYSICS_COLLISION_PLACED_SHAPE_H

#include "shaders/physics/shapes/shape.h"

// A type that only a PlacedShape can have. Its corners are the columns of `axes`, from `center`.
#define SHAPE_TRIANGLE 31u

STRUCT(PlacedShape) {
  ShapeGeometry geometry;
  Axes axes;
  Vec3 center; // of its hull
};

SHARED PlacedShape placed_rounded_box(uint32_t type, Vec3 core, float radius, Axes axes,
                                      Vec3 center) {
  SdfRef no_grid = {0u, 0u, 0u, 1.0f};
  PlacedShape shape = {shape_geometry(type, core, 0.0f, no_grid), axes, center};
  shape.geometry.radius = radius;
  return shape;
}

// A ball, or with a span a capsule, whose ends are at `center` plus and minus `half_span`.
SHARED PlacedShape placed_segment(Vec3 center, Vec3 half_span, float radius) {
  Axes axes = {v3_all(0.0f), v3_unit(half_span), v3_all(0.0f)};
  return placed_rounded_box(SHAPE_CAPSULE, v3(0.0f, v3_length(half_span), 0.0f), radius, axes,
                            center);
}

SHARED PlacedShape placed_triangle(Vec3 a, Vec3 b, Vec3 c) {
  Vec3 middle = v3_divide(v3_add(v3_add(a, b), c), 3.0f);
  Axes corners = {v3_sub(a, middle), v3_sub(b, middle), v3_sub(c, middle)};
  Vec3 extent = v3_max(v3_abs(corners.x), v3_max(v3_abs(corners.y), v3_abs(corners.z)));
  return placed_rounded_box(SHAPE_TRIANGLE, extent, 0.0f, corners, middle);
}

SHARED PlacedShape placed_moved(PlacedShape shape, Vec3 by) {
  shape.center = v3_add(shape.center, by);
  return shape;
}

SHARED Vec3 placed_point(PlacedShape shape, Vec3 local) {
  return v3_add(shape.center, axes_to_world(shape.axes, local));
}

SHARED Vec3 placed_local(PlacedShape shape, Vec3 point) {
  return axes_to_local(shape.axes, v3_sub(point, shape.center));
}

// The radius of a ball around the centre that holds the shape.
SHARED float placed_bounding_radius(PlacedShape shape) {
  return v3_length(shape.geometry.core) + shape.geometry.radius;
}

// The box around `shape` that has the axes of `frame`, in those axes and from its centre.
SHARED Box placed_bounds_in(PlacedShape shape, PlacedShape frame) {
  Vec3 core = shape.geometry.core;
  Vec3 x = v3_abs(axes_to_local(frame.axes, shape.axes.x));
  Vec3 y = v3_abs(axes_to_local(frame.axes, shape.axes.y));
  Vec3 z = v3_abs(axes_to_local(frame.axes, shape.axes.z));
  Axes leans = {x, y, z};
  Vec3 extent =
      shape.geometry.type == SHAPE_TRIANGLE ? v3_max(x, v3_max(y, z)) : axes_to_world(leans, core);
  Box box = {placed_local(frame, shape.center), v3_add(extent, v3_all(shape.geometry.radius))};
  return box;
}

SHARED bool placed_is_compound(PlacedShape shape) {
  return shape_has(shape.geometry.type, TRAIT_CHILDREN);
}

// A shape that is not a compound is its own only child.
SHARED PlacedShape placed_child(PlacedShape shape, uint32_t child) {
  if (placed_is_compound(shape)) {
    CompoundChild found = compound_child(shape.geometry, child);
    shape.geometry = compound_child_geometry(shape.geometry, found);
    shape.center = placed_point(shape, found.center);
    shape.axes = axes_compose(shape.axes, quat_axes(found.orientation));
  }
  return shape;
}

// A walk through the children of `shape` that may come within `margin` of `other`, as that moves by
// `travel`. It accepts any shape.
SHARED ChildWalk placed_walk_begin(PlacedShape shape, PlacedShape other, Vec3 travel,
                                   float margin) {
  Box box = placed_bounds_in(other, shape);
  box.extent = v3_add(box.extent, v3_all(margin));
  ChildWalk walk = child_walk_begin(shape.geometry, box, axes_to_local(shape.axes, travel));
  walk.end_node = placed_is_compound(shape) ? walk.end_node : 0u;
  walk.children_left = placed_is_compound(shape) ? 0u : 1u;
  walk.child = ~0u;
  return walk;
}

// ---- For convex shapes

// The farthest point of the core in a direction of any length.
SHARED Vec3 placed_core_support(PlacedShape shape, Vec3 direction) {
  Vec3 local = axes_to_local(shape.axes, direction);
  ShapeGeometry core = shape.geometry;
  core.radius = 0.0f;
  Vec3 point = shape_support(core, local, CONVEX_SHAPES);
  if (core.type == SHAPE_TRIANGLE) {
    float most = v3_max_component(local);
    point = local.x == most ? v3(1, 0, 0) : (local.y == most ? v3(0, 1, 0) : v3(0, 0, 1));
  }
  return placed_point(shape, point);
}

SHARED Vec3 placed_interior(PlacedShape shape) {
  return placed_point(shape, shape_interior(shape.geometry, CONVEX_SHAPES));
}

// shape_sample for a shape of any kind that has samples.
SHARED uint32_t sample_count(ShapeGeometry shape, uint32_t types) {
  if (shape_selects(shape.type, SHAPE_MESH, types)) {
    return mesh_sample_count(shape.grid);
  }
  return shape_selects(shape.type, SHAPE_COMPOUND, types) ? compound_sample_count(shape.grid)
                                                          : shape_counts(shape, types).samples;
}

SHARED ShapeSample sample_of(ShapeGeometry shape, uint32_t number, uint32_t types) {
  if (shape_selects(shape.type, SHAPE_MESH, types)) {
    return mesh_sample(shape, number);
  }
  if (shape_selects(shape.type, SHAPE_COMPOUND, types)) {
    return compound_sample(shape, number);
  }
  return shape_sample(shape, number, types);
}

// A triangle has none.
SHARED DistanceSample placed_distance(PlacedShape shape, Vec3 point) {
  DistanceSample reading =
      shape_local_distance(shape.geometry, placed_local(shape, point), CONVEX_SHAPES);
  reading.normal = axes_to_world(shape.axes, reading.normal);
  return reading;
}

#define NO_CHILD 0xffffffffu

// The child whose surface is nearest to a point, or NO_CHILD if none is within about `reach`.
SHARED uint32_t placed_child_at(PlacedShape shape, Vec3 point, float reach) {
  ChildWalk walk =
      placed_walk_begin(shape, placed_segment(point, v3_all(0.0f), 0.0f), v3_all(0.0f), reach);
  uint32_t nearest = NO_CHILD;
  float least = 1e30f;
  KEEP_LOOP while (child_walk_next(shape.geometry, REF(walk))) {
    float gap = placed_distance(placed_child(shape, walk.child), point).distance;
    nearest = gap < least ? walk.child : nearest;
    least = min_float(least, gap);
  }
  return nearest;
}

#endif
