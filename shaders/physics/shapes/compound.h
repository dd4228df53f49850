// The compound: convex children in a BVH. records/convex_layout.h gives its layout in the shape
// pool, and shape.h describes the operations. Points are in metres, in the compound's axes.
#ifndef JOUNCE_SHADERS_PHYSICS_SHAPES_COMPOUND_H
#define JOUNCE_SHADERS_PHYSICS_SHAPES_COMPOUND_H

#include "shaders/physics/records/convex_layout.h"
#include "shaders/physics/records/level_layout.h"
#include "shaders/physics/shapes/geometry.h"

// What a pair with a compound costs, in pairs of boxes, and how many children add one more.
#define COMPOUND_COST 8u
#define COMPOUND_CHILDREN_PER_TEST 4u

SHARED uint32_t compound_child_count(SdfRef grid) { return grid.sides & 0xffffu; }

SHARED uint32_t compound_sample_count(SdfRef grid) { return grid.sides >> 16u; }

SHARED uint32_t compound_child_quad(SdfRef grid, uint32_t child) {
  return (grid.first_word + grid.cluster_size * NODE_WORDS) / SHAPE_QUAD_WORDS +
         child * CHILD_QUADS;
}

// With its lengths scaled. Children are numbered here in the order in which they are stored.
SHARED CompoundChild compound_child(ShapeGeometry compound, uint32_t child) {
  uint32_t quad = compound_child_quad(compound.grid, child);
  ShapeQuad center = shape_quad(compound, quad);
  ShapeQuad extent = shape_quad(compound, quad + 1u);
  ShapeQuad orientation = shape_quad(compound, quad + 2u);
  uint32_t word = SHAPE_QUAD_WORDS * (quad + 3u);
  Material material = {float_of_bits(SHAPE_WORD(compound, word + 2u)),
                       float_of_bits(SHAPE_WORD(compound, word + 3u))};
  CompoundChild found = {v3_scale(center.vector, compound.grid.voxel_size),
                         center.word,
                         v3_scale(extent.vector, compound.grid.voxel_size),
                         extent.word,
                         quat_of(orientation.vector, float_of_bits(orientation.word)),
                         SHAPE_WORD(compound, word),
                         SHAPE_WORD(compound, word + 1u),
                         material};
  return found;
}

SHARED ShapeGeometry compound_child_geometry(ShapeGeometry compound, CompoundChild child) {
  ShapeGeometry shape = compound;
  shape.type = child.shape_type;
  shape.radius = shape_has(child.shape_type, TRAIT_ROUND) ? child.extent.x : 0.0f;
  shape.core = v3_sub(child.extent, v3_all(shape.radius));
  shape.grid.first_word += child.first_word;
  shape.grid.sides = child.sides;
  return shape;
}

SHARED ShapeSample compound_sample(ShapeGeometry compound, uint32_t number) {
  uint32_t quad = compound_child_quad(compound.grid, compound_child_count(compound.grid)) +
                  number * SAMPLE_QUADS;
  ShapeQuad ball = shape_quad(compound, quad);
  ShapeQuad disc = shape_quad(compound, quad + 1u);
  float scale = compound.grid.voxel_size;
  Vec3 point = v3_scale(ball.vector, scale);
  Rim rim = {disc.vector, float_of_bits(disc.word) * scale};
  ShapeSample found = {point, -CONTACT_SLOP * v3_length(point) / v3_length(compound.core),
                       float_of_bits(ball.word) * scale, rim};
  return found;
}

// ---- A walk through the children that a moving box may touch

STRUCT(ChildWalk) {
  Box box;
  Vec3 inverse_travel;
  uint32_t node;
  uint32_t end_node;
  uint32_t child;
  uint32_t children_left; // in its leaf
  uint32_t visits;
};

// The walk may be narrowed to a run of nodes before its first step.
SHARED ChildWalk child_walk_begin(ShapeGeometry compound, Box box, Vec3 travel) {
  float scale = 1.0f / compound.grid.voxel_size;
  Vec3 own = v3_scale(travel, scale);
  Box scaled = {v3_scale(box.center, scale), v3_scale(box.extent, scale)};
  ChildWalk walk = {scaled, v3(finite_inverse(own.x), finite_inverse(own.y), finite_inverse(own.z)),
                    0u,     compound.grid.cluster_size,
                    0u,     0u,
                    0u};
  return walk;
}

// Sets `child` to the next one in a leaf that the box meets. Returns false at the end.
SHARED bool child_walk_next(ShapeGeometry compound, INOUT(ChildWalk) walk) {
  AT(walk).child++;
  KEEP_LOOP while (AT(walk).children_left == 0u && AT(walk).node < AT(walk).end_node) {
    uint32_t quad = (compound.grid.first_word + AT(walk).node * NODE_WORDS) / SHAPE_QUAD_WORDS;
    ShapeQuad first = shape_quad(compound, quad);
    ShapeQuad second = shape_quad(compound, quad + 1u);
    Box box = AT(walk).box;
    Vec3 high = v3(float_of_bits(first.word), second.vector.x, second.vector.y);
    Vec3 one =
        v3_mul(v3_sub(v3_sub(first.vector, box.extent), box.center), AT(walk).inverse_travel);
    Vec3 other = v3_mul(v3_sub(v3_add(high, box.extent), box.center), AT(walk).inverse_travel);
    bool meets = max_float(v3_max_component(v3_min(one, other)), 0.0f) <=
                 min_float(-v3_max_component(v3_negate(v3_max(one, other))), 1.0f);
    AT(walk).node = meets ? AT(walk).node + 1u
                          : SHAPE_WORD(compound, SHAPE_QUAD_WORDS * quad + NODE_WORDS - 2u);
    AT(walk).child = second.word >> NODE_FIRST_SHIFT;
    AT(walk).children_left = meets ? second.word & NODE_COUNT_MASK : 0u;
    AT(walk).visits++;
  }
  bool found = AT(walk).children_left > 0u;
  AT(walk).children_left -= found ? 1u : 0u;
  AT(walk).visits++;
  return found;
}

SHARED float compound_shape_padding(SdfRef grid) {
  UNUSED_PARAMETER(grid);
  return 0.0f;
}

SHARED uint32_t compound_shape_cost(SdfRef grid) {
  return COMPOUND_COST + compound_child_count(grid) / COMPOUND_CHILDREN_PER_TEST;
}

#endif
