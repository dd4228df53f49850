// A body's shape in world axes, and the signed distance to its surface. A kernel that meets only
// some types of shape defines KERNEL_SHAPES as their set.
#include "shaders/physics/shapes/shape.h"

#ifndef KERNEL_SHAPES
#define KERNEL_SHAPES ANY_SHAPE
#endif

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
