#version 460
// Reads the manifold points of pairs whose surfaces vary from place to place. Writes each pair's
// friction, restitution and curvature, the parts that its report is to name, and the friction under
// its wheels. An invocation handles one pair.
//
// The solver fixes a contact in its bodies for a tick. A point that is fixed on a rolling surface
// would leave the ground, so the anchor goes to the surface's centre of curvature instead.
// prepare_contacts.comp does that itself for a ball or capsule about its centre of mass.
#define KERNEL_SHAPES CONVEX_OR_COMPOUND
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/common/swept_box.glsl"
#include "shaders/kernels/common/list.glsl"

#include "shaders/kernels/common/shape_distance.glsl"
#include "shaders/kernels/common/wheel_contact_store.glsl"
#include "shaders/kernels/levels/level.glsl"
#include "shaders/physics/levels/level_materials.h"

layout(local_size_x = LIST_GROUP) in;

// The least sine between a cylinder's axis and the normal at which it rolls on its rim.
#define ROLLING_RIM_SINE 0.2f

bool has_surfaces(uint slot) {
  bool is_off_center =
      body_properties[slot].radius > 0 && body_properties[slot].hull.center != vec3(0);
  return slot_has_materials(slot) || is_off_center ||
         body_properties[slot].shape_type == SHAPE_CYLINDER;
}

// What a body is like at one point.
struct SurfacePoint {
  Material material;
  uint part;          // as in Report.parts
  float radius;       // of its curvature, in the direction in which it rolls
  vec3 spin_velocity; // the part of the point's velocity that moves no surface
};

// A rim of radius r that is tilted to the normal by t curves by r / sin t, along the rim alone.
float rim_curvature_radius(PlacedShape cylinder, vec3 spin, vec3 normal) {
  vec3 tangent = cross(cylinder.axes.y, normal);
  float sine = length(tangent);
  vec3 heading = cross(spin, normal);
  float along = dot(heading, tangent) / max(sine, ROLLING_RIM_SINE);
  float share = (along * along + 1e-6) / (dot(heading, heading) + 1e-6);
  return sine > ROLLING_RIM_SINE ? share * cylinder.geometry.core.x / sine : 0;
}

// `point` is relative to `origin`, and within `reach` of the surface.
SurfacePoint surface_at(uint slot, Position origin, vec3 point, vec3 normal, float reach) {
  PlacedShape shape = placed_of(shape_instance_of(slot, origin));
  SurfacePoint found = SurfacePoint(Material(-1, -1), 0, 0, vec3(0));
  if (shape_has(shape.geometry.type, TRAIT_TRIANGLES)) {
    Level level = level_around(slot, origin);
    uint material = level_material_at(level, point * level.axes, reach);
    found.material = level_material(level, material);
    found.part = material + 1;
  }
  uint child = placed_is_compound(shape) ? placed_child_at(shape, point, reach) : NO_CHILD;
  if (child != NO_CHILD) {
    CompoundChild record = compound_child(shape.geometry, child);
    found.material = record.material;
    found.part = record.number + 1;
    shape = placed_child(shape, child);
  }
  found.material = material_or(found.material, body_properties[slot].friction,
                               body_properties[slot].restitution);
  found.radius = shape.geometry.radius;
  if (shape.geometry.type == SHAPE_CYLINDER) {
    vec3 spin = bodies[slot].angular_velocity;
    found.radius = rim_curvature_radius(shape, spin, normal);
    found.spin_velocity = cross(shape.axes.y * dot(shape.axes.y, spin), point - shape.center);
  }
  return found;
}

void resolve_wheels(uint slot, uint other) {
  bool stands = slot_has_trait(slot, CONTROLLER_HAS_WHEELS) && slot_has_materials(other);
  uint wheel_count = stands ? models[slot_model(slot)].wheel_count : 0;
  KEEP_LOOP for (uint i = 0; i < wheel_count; i++) {
    WheelContactKeys keys = wheel_contact_keys(slot_entry(slot), i);
    if (keys.last != WHEEL_CONTACT_NONE &&
        wheel_contact_index(keys.last) == tick_states[other].index) {
      WheelModel wheel = models[slot_model(slot)].wheels[i];
      Surface road = wheel_contact_road(wheel, keys, quat_axes(bodies[slot].orientation),
                                        wheel_travel_past_body(slot, wheel, other));
      wheel_supports[slot_entry(slot)].frictions[i] =
          surface_at(other, bodies[slot].position, road.point, road.normal, wheel.radius)
              .material.friction;
    }
  }
}

// The square root of each point's friction.
float friction_roots[PAIR_MAX_POINTS];

// Against the terrain or the fields, prepare_contacts.comp puts in their share of the friction.
void resolve_points(uint pair, uint a, uint b) {
  bool is_body = b < SLOT_FIELDS;
  Position origin = bodies[a].position;
  SweptBox swept_a = swept_box_of(bodies[a], SHAPE_BOX, body_properties[a].hull, origin);
  SweptBox swept_b =
      swept_box_of(bodies[is_body ? b : a], SHAPE_BOX, body_properties[a].hull, origin);
  uint count = pairs[pair].point_count;
  float a_radius = body_properties[a].radius;
  float greatest_root = 0;
  float least_separation = 1e30;
  KEEP_LOOP for (uint i = 0; i < count; i++) {
    ManifoldPoint point = PAIR_POINT(pair, i);
    vec3 travel = swept_travel(swept_a, point.anchor_a) -
                  swept_travel(swept_b, point.anchor_a) * float(is_body);
    float closing = max(-dot(point.normal, travel), 0);
    float time = clamp(point.clearance / max(closing, 1e-9), 0, 1);
    vec3 on_b = point.anchor_a + travel * time - point.normal * (point.clearance - closing * time);
    SurfacePoint of_a;
    SurfacePoint of_b = SurfacePoint(Material(1, 0), 0, 0, vec3(0));
    KEEP_LOOP for (int side = int(is_body); side >= 0; side--) {
      of_a = surface_at(side == 0 ? a : b, origin, side == 0 ? point.anchor_a : on_b, point.normal,
                        MATERIAL_REACH + (side == 0 ? 0 : length(travel)));
      of_b = side == 0 ? of_b : of_a;
    }
    // A point beside a rolling cylinder's lowest seems to come down, but is no nearer a tick later.
    // One behind is lifted as much, or it would drive the cylinder on.
    float descent = abs(dot(point.normal, of_b.spin_velocity - of_a.spin_velocity));
    float lift = descent * (parameters.tick_seconds + substep_seconds());
    PAIR_POINT(pair, i).clearance = point.clearance + lift;
    PAIR_POINT(pair, i).anchor_b = -point.normal * of_b.radius;
    a_radius = max(a_radius, of_a.radius);
    friction_roots[i] = sqrt(sqrt(of_a.material.friction * of_b.material.friction));
    greatest_root = max(greatest_root, friction_roots[i]);
    if (point.clearance + lift - closing < least_separation) {
      least_separation = point.clearance + lift - closing;
      pairs[pair].restitution = max(of_a.material.restitution, of_b.material.restitution);
      pairs[pair].parts = of_a.part | of_b.part << 16;
    }
  }
  uint64_t losses = 0;
  KEEP_LOOP for (uint i = 0; i < count && greatest_root > 0; i++) {
    losses |= uint64_t(round(FRICTION_LOSS_STEPS * (1 - friction_roots[i] / greatest_root)))
              << 8 * i;
  }
  pairs[pair].friction_losses = uint[](uint(losses), uint(losses >> 32));
  pairs[pair].friction = greatest_root * greatest_root;
  pairs[pair].a_radius = a_radius;
  pairs[pair].flags |= PAIR_HAS_SURFACES;
}

void main() {
  FOR_LISTED(at, LIST_PAIRS) {
    uint pair = list_item(LIST_PAIRS, at);
    uvec2 both = uvec2(pairs[pair].a, pairs[pair].b);
    bool is_body = both.y < SLOT_FIELDS;
    KEEP_LOOP for (int side = is_body ? 2 : 0; side > 0; side--) {
      resolve_wheels(both.x, both.y);
      both = both.yx;
    }
    if (pairs[pair].point_count > 0 &&
        (has_surfaces(both.x) || (is_body && has_surfaces(both.y)))) {
      resolve_points(pair, both.x, both.y);
    }
  }
}
