// A body's oriented box and its motion over one tick, in world axes, relative to some body's centre
// of mass.
#include "shaders/constants.h"
#include "shaders/position.h"

#include "shaders/matrix.h"

struct Swept {
  mat3 axes;
  vec3 mass_center;
  vec3 center; // of the box
  vec3 extent;
  vec3 move;
  vec3 turn;
  float swing; // the farthest that the rotation moves any point of the box
};

// A column chosen at run time, without putting the matrix in memory.
vec3 column_of(mat3 matrix, uint index) {
  return index == 0 ? matrix[0] : (index == 1 ? matrix[1] : matrix[2]);
}

bool form_is_round(uint shape_type) { return shape_type == FORM_SPHERE || shape_type == FORM_CAPSULE; }

float box_radius(Box box) { return length(abs(box.center) + box.extent); }

// The part of an angular velocity that changes the space that the shape occupies.
vec3 visible_spin(uint shape_type, vec3 spin, vec3 own_y) {
  return shape_type == FORM_SPHERE ? vec3(0) : (shape_type == FORM_CAPSULE ? v3_flatten(spin, own_y) : spin);
}

Swept swept_of(Body body, uint shape_type, Box box, Position origin) {
  Swept swept;
  swept.axes = matrix_of(body.orientation);
  swept.mass_center = position_difference(body.position, origin);
  swept.center = swept.mass_center + swept.axes * box.center;
  swept.extent = box.extent;
  swept.move = body.velocity * parameters.tick_seconds;
  swept.turn = visible_spin(shape_type, body.angular_velocity, swept.axes[1]) * parameters.tick_seconds;
  swept.turn = v3_limit(swept.turn, 1);
  swept.swing = length(swept.turn) * box_radius(box);
  return swept;
}

// The swept box that the broad phase uses: the body's reach, grown for hover engines.
Swept swept_reach(uint slot, Body body, Position origin) {
  Box reach = solids[slot].reach;
  if (solids[slot].role == ROLE_HOVER && worlds[standings[slot].world].floor_count > 0) {
    // A hover car's engines look for floors down to twice its ride height.
    float ride_height = models[tags[slot].model].hover.ride_height;
    reach.center.y -= ride_height;
    reach.extent.y += ride_height;
  }
  if (solids[slot].form == FORM_LEVEL) {
    // A hover car senses a level's walls from afar. Growing the cars instead would pair them with
    // each other.
    reach.extent += worlds[standings[slot].world].hover_reach;
  }
  Swept swept = swept_of(body, solids[slot].form, reach, origin);
  swept.move *= step(PAIR_STILL, length(swept.move));
  swept.swing *= step(PAIR_STILL, swept.swing);
  return swept;
}

// How far a vehicle's wheels may stand out past the sides of its reach when they are steered.
float steering_overhang(uint slot) {
  return solids[slot].role == ROLE_WHEELED ? models[tags[slot].model].steering_overhang : 0;
}

vec3 swept_travel(Swept swept, vec3 point) {
  return swept.move + cross(swept.turn, point - swept.mass_center);
}

// How far one of two bodies that move together runs into the other, if the other is stopped dead.
float common_move(Swept one, Swept other) { return min(length(one.move), length(other.move)); }

// Half the box's size along each of the world's axes.
vec3 swept_span(Swept swept) {
  return mat3(abs(swept.axes[0]), abs(swept.axes[1]), abs(swept.axes[2])) * swept.extent;
}

// The speculative contact margin. It includes a tick of gravity, which sweeps leave out since
// gravity only matters against a body that is held up.
float world_margin(uint world) {
  return PAIR_MARGIN +
         length(worlds[world].gravity) * parameters.tick_seconds * parameters.tick_seconds;
}
