#version 460
// Reads the pairs of ROUTINE_CONVEX, and of two convex children. Writes their manifold points. An
// invocation handles one pair.
#define KERNEL_SHAPES CONVEX_OR_COMPOUND
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/narrowphase/narrow_phase.glsl"
#include "shaders/kernels/common/list.glsl"

#include "shaders/kernels/common/shape_distance.glsl"
#include "shaders/physics/collision/convex_manifold.h"

#include "shaders/kernels/narrowphase/convex_center_guard.glsl"

layout(local_size_x = LIST_GROUP) in;

ShapeInstance with_tight_reach(ShapeInstance shape, uint slot) {
  SweptBox swept = shape.swept;
  float arm = hull_sphere_radius(slot, swept) + distance(swept.center, swept.mass_center);
  shape.swept.angular_reach = min(swept.angular_reach, length(swept.rotation) * arm);
  return shape;
}

void main() {
  FOR_LISTED(at, LIST_CONVEX) {
    uint pair = list_item(LIST_CONVEX, at);
    ShapeInstance a = with_tight_reach(pair_instance(pair, 0), pairs[pair].a);
    ShapeInstance b = with_tight_reach(pair_instance(pair, 1), pairs[pair].b);
    bool is_a_smaller = length(a.swept.extent) <= length(b.swept.extent);
    // The solver looks a substep past the tick.
    vec3 travel =
        relative_travel(a.swept, b.swept, is_a_smaller ? a.swept.center : b.swept.center) *
        (1 + 2.0 / float(parameters.substeps));
    bool may_have_seams = !slot_is_dynamic(pairs[pair].b) || slot_has_materials(pairs[pair].a) ||
                          slot_has_materials(pairs[pair].b);
    ConvexManifold manifold = convex_collide(placed_of(a), placed_of(b), travel,
                                             convex_margin(pair, a.swept, b.swept), may_have_seams);
    UNROLL for (uint i = 0; i < MANIFOLD_POINTS; i++) {
      if (i < manifold.count) {
        PatchPoint found = manifold_point_at(manifold, i);
        pair_set_point(pair, i, found.point, manifold.normal, found.separation);
      }
    }
    pair_finish(pair, guard_convex_center(pair, manifold.count, a, b, travel));
  }
}
