// A body's shape in world axes, and the signed distance to its surface. A kernel that meets only
// some types of shape defines KERNEL_SHAPES as their set.
//
// Cylinders, convex hulls and compounds take much code, which would cost every other shape
// registers on a GPU and time on lavapipe. So several kernels are built twice, for BASIC_SHAPES and
// for the rest. Both go through the same list, and each skips the other's items. The choice depends
// on the item alone, since the two builds may round differently.
#include "shaders/physics/collision/placed_shape.h"

#define BASIC_SHAPES shapes_with(0, TRAIT_EXTENDED)
#define CONVEX_OR_COMPOUND (CONVEX_SHAPES | SHAPE_SET(SHAPE_COMPOUND))
#ifndef KERNEL_SHAPES
#define KERNEL_SHAPES ANY_SHAPE
#endif
#define KERNEL_IS_EXTENDED ((KERNEL_SHAPES & shapes_with(TRAIT_EXTENDED, 0)) != 0)

bool kernel_takes_pair(uint pair) {
  return ((pairs[pair].flags & PAIR_IS_EXTENDED) != 0) == KERNEL_IS_EXTENDED;
}

struct ShapeInstance {
  SweptBox swept; // the body's hull
  uint shape_type;
  float radius;
  SdfRef grid;
};

ShapeInstance shape_instance_of(uint slot, Position origin) {
  uint shape_type = body_properties[slot].shape_type;
  return ShapeInstance(swept_box_of(bodies[slot], shape_type, body_properties[slot].hull, origin),
                       shape_type, body_properties[slot].radius, body_properties[slot].sdf);
}

ShapeGeometry geometry_of(ShapeInstance shape) {
  return shape_geometry(shape.shape_type, shape.swept.extent, shape.radius, shape.grid);
}

bool instance_has(ShapeInstance shape, uint trait) {
  return shape_is_in(shape.shape_type, KERNEL_SHAPES & shapes_with(trait, 0));
}

// It is 0 unless the shape has an SDF.
float voxel_size_of(ShapeInstance shape) {
  return instance_has(shape, TRAIT_PARTICLES) ? shape.grid.voxel_size : 0;
}

PlacedShape placed_of(ShapeInstance shape) {
  mat3 axes = shape.swept.axes;
  return PlacedShape(geometry_of(shape), Axes(axes[0], axes[1], axes[2]), shape.swept.center);
}

// One of a compound's children, which moves with the body. Any other shape is its own only child.
ShapeInstance child_instance(ShapeInstance shape, uint child) {
  if (instance_has(shape, TRAIT_CHILDREN)) {
    PlacedShape placed = placed_child(placed_of(shape), child);
    SweptBox swept = shape.swept;
    swept.axes = mat3(placed.axes.x, placed.axes.y, placed.axes.z);
    swept.center = placed.center;
    swept.extent = placed.geometry.core + placed.geometry.radius;
    swept.angular_reach =
        length(swept.rotation) * (distance(swept.center, swept.mass_center) + length(swept.extent));
    shape =
        ShapeInstance(swept, placed.geometry.type, placed.geometry.radius, placed.geometry.grid);
  }
  return shape;
}

// The shape or child that a pair has of its first body, or with a `side` of 1 of its second.
ShapeInstance pair_instance(uint pair, uint side) {
  ShapeInstance whole =
      shape_instance_of(side == 0 ? pairs[pair].a : pairs[pair].b, bodies[pairs[pair].a].position);
  return child_instance(whole, pairs[pair].parts >> 16 * side & 0xffffu);
}

vec3 relative_travel(SweptBox own, SweptBox other, vec3 point) {
  return swept_travel(own, point) - swept_travel(other, point);
}

ShapeCounts instance_counts(ShapeInstance shape) {
  return shape_counts(geometry_of(shape), KERNEL_SHAPES);
}

// A point that is well inside a convex shape.
vec3 instance_interior(ShapeInstance shape) {
  return KERNEL_IS_EXTENDED ? placed_interior(placed_of(shape)) : shape.swept.center;
}

float shape_pool_float(uint word) { return uintBitsToFloat(shape_pool[word]); }

vec3 shape_pool_vec3(uint word) {
  return vec3(shape_pool_float(word), shape_pool_float(word + 1), shape_pool_float(word + 2));
}

DistanceSample shape_distance(ShapeInstance shape, vec3 point) {
  vec3 local = (point - shape.swept.center) * shape.swept.axes;
  DistanceSample reading = shape_local_distance(geometry_of(shape), local, KERNEL_SHAPES);
  reading.normal = shape.swept.axes * reading.normal;
  return reading;
}
