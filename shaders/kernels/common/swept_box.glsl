// A body's oriented box and its motion over one tick, in world axes, relative to some body's centre
// of mass.
#include "shaders/physics/records/constants.h"
#include "shaders/physics/math/position.h"

#include "shaders/physics/math/matrix.h"

struct SweptBox {
  mat3 axes;
  vec3 mass_center;
  vec3 center; // of the box
  vec3 extent;
  vec3 translation;
  vec3 rotation;
  float angular_reach; // the farthest that the rotation moves any point of the box
};

// A column chosen at run time, without putting the matrix in memory.
vec3 column_of(mat3 matrix, uint index) {
  return index == 0 ? matrix[0] : (index == 1 ? matrix[1] : matrix[2]);
}

float box_radius(Box box) { return length(abs(box.center) + box.extent); }

// The part of an angular velocity that changes the space that a shape in `box` occupies.
vec3 surface_spin(uint shape_type, Box box, vec3 spin, vec3 own_y) {
  uint centered_type = box.center == vec3(0) ? shape_type : SHAPE_BOX;
  vec3 off_axis = shape_has(centered_type, TRAIT_AXIAL) ? v3_reject(spin, own_y) : spin;
  return shape_has(centered_type, TRAIT_ISOTROPIC) ? vec3(0) : off_axis;
}

SweptBox swept_box_of(BodyState body, uint shape_type, Box box, Position origin) {
  SweptBox swept;
  swept.axes = matrix_of(body.orientation);
  swept.mass_center = position_difference(body.position, origin);
  swept.center = swept.mass_center + swept.axes * box.center;
  swept.extent = box.extent;
  swept.translation = body.velocity * parameters.tick_seconds;
  swept.rotation =
      surface_spin(shape_type, box, body.angular_velocity, swept.axes[1]) * parameters.tick_seconds;
  swept.rotation = v3_clamp_length(swept.rotation, 1);
  swept.angular_reach = length(swept.rotation) * box_radius(box);
  return swept;
}

// The swept box that the broad phase uses: the body's reach, grown for hover engines.
SweptBox swept_box_for_broad_phase(uint slot, BodyState body, Position origin) {
  Box reach = body_properties[slot].reach;
  if (slot_has_trait(slot, CONTROLLER_HAS_ENGINES) &&
      worlds[tick_states[slot].world].floor_count > 0) {
    // A hover car's engines look for floors down to twice its ride height.
    float ride_height = models[slot_model(slot)].hover.ride_height;
    reach.center.y -= ride_height;
    reach.extent.y += ride_height;
  }
  if (shape_has(body_properties[slot].shape_type, TRAIT_TRIANGLES)) {
    // A hover car senses a level's walls from afar. Growing the cars instead would pair them with
    // each other.
    reach.extent += worlds[tick_states[slot].world].hover_reach;
  }
  SweptBox swept = swept_box_of(body, body_properties[slot].shape_type, reach, origin);
  swept.translation *= step(PAIR_STILL, length(swept.translation));
  swept.angular_reach *= step(PAIR_STILL, swept.angular_reach);
  return swept;
}

// The bounding sphere of a prop that is a convex hull, which is often far tighter than its box and
// does not grow with its spin. It is infinite for other bodies.
float hull_sphere_radius(uint slot, SweptBox swept) {
  bool is_hull = body_properties[slot].shape_type == SHAPE_CONVEX_HULL &&
                 slot_controller(slot) == CONTROLLER_NONE;
  SdfRef grid = body_properties[slot].sdf;
  return is_hull ? uintBitsToFloat(grid.cluster_size) * grid.voxel_size +
                       length(swept.rotation) * distance(swept.center, swept.mass_center)
                 : 1e30;
}

// How far a vehicle's wheels may stand out past the sides of its reach when they are steered.
float steering_overhang(uint slot) {
  return slot_has_trait(slot, CONTROLLER_HAS_WHEELS) ? models[slot_model(slot)].steering_overhang
                                                     : 0;
}

vec3 swept_travel(SweptBox swept, vec3 point) {
  return swept.translation + cross(swept.rotation, point - swept.mass_center);
}

// How far one of two bodies that move together runs into the other, if the other is stopped dead.
float shared_translation(SweptBox one, SweptBox other) {
  return min(length(one.translation), length(other.translation));
}

// Half the box's size along each of the world's axes.
vec3 swept_aabb_extent(SweptBox swept) {
  return mat3(abs(swept.axes[0]), abs(swept.axes[1]), abs(swept.axes[2])) * swept.extent;
}

// The speculative contact margin. It includes a tick of gravity, which sweeps leave out since
// gravity only matters against a body that is held up.
float world_margin(uint world) {
  return PAIR_MARGIN +
         length(worlds[world].gravity) * parameters.tick_seconds * parameters.tick_seconds;
}
