#version 460
// Reads the pairs in which a slender body turns fast, and their solver bodies. Writes their
// manifold points anew for each substep. A workgroup handles one pair. `first` is the stage.
//
// The other kernels of the narrow phase follow tangents, and the solver keeps their normals for a
// tick. Neither holds for a rod that turns a radian in that time. Even a manifold from the true
// time of impact would not do: the rod goes on to pivot about the post, and its side turns through
// the post while the anchors part along the old normal. That error grows with the cube of the
// angle, so a manifold for each of four substeps leaves a 64th of it. It also follows a motor, or a
// rebound, that changes the spin within the tick.
//
// 1. TURNING_CLAIM_PAIRS runs before prepare_contacts.comp. It replaces the pair's points with one
//    that does nothing, so that the pair is prepared and coloured.
// 2. TURNING_FIND_POINTS runs before each substep. It marches probes along their arcs, and maps
// what
//    they meet back to the start of the substep.
//
// Since the points change, these pairs have no warm start. They bounce in their island's impact
// pass, while the normal of the hit still holds, or at the end of the tick if it is too large.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/narrowphase/narrow_phase.glsl"
#include "shaders/kernels/joints/joint.glsl"

#include "shaders/kernels/narrowphase/probe.glsl"
#include "shaders/kernels/narrowphase/manifold_reduction.glsl"

#include "shaders/kernels/joints/motor_forecast.glsl"
#include "shaders/kernels/narrowphase/arc_march.glsl"
#include "shaders/kernels/narrowphase/near_triangles.glsl"
#include "shaders/kernels/solver/anchors.glsl"

// How many of each cluster's particles, the best ones, meet another shape, and each triangle.
#define PARTICLES_AGAINST_SHAPES 16u
#define PARTICLES_AGAINST_TRIANGLES 2u
// m. The solver takes a contact with any gap as rigid, and one with none as a spring.
#define LEAST_GAP 1e-6f

ShapeInstance shape_a;
ShapeInstance shape_b;
Motion motion_a;
Motion motion_b;
TriangleSource triangles;
bool meets_triangles;
float travel; // m. A bound on how far the two surfaces move past each other in the substep.
float margin;
float depth; // see TURNING_DEPTH_SHARE

// One probe, and what it is marched towards.
struct ArcTest {
  CollisionProbe probe;
  bool is_of_a;
  vec4 plane; // of `triangle`, or zero for the other body's shape
  Triangle triangle;
};

uint particle_count(ShapeInstance shape, uint per_cluster) {
  return SHAPE_CLUSTERS * min(shape.grid.cluster_size, per_cluster);
}

uint probe_count(ShapeInstance own, ShapeInstance other) {
  // A ball's centre finds every contact with a convex body.
  bool is_covered = shape_has(other.shape_type, TRAIT_ISOTROPIC);
  return shape_has(own.shape_type, TRAIT_PARTICLES)
             ? particle_count(own, PARTICLES_AGAINST_SHAPES)
             : (is_covered ? 0 : instance_counts(own).probes);
}

uint tests_per_triangle() {
  return RIDGES_PER_TRIANGLE + (shape_has(shape_a.shape_type, TRAIT_PARTICLES)
                                    ? particle_count(shape_a, PARTICLES_AGAINST_TRIANGLES)
                                    : instance_counts(shape_a).corners);
}

// The first probes of an analytic shape are its corners.
CollisionProbe body_probe(ShapeInstance own, SweptBox other, uint number) {
  if (shape_has(own.shape_type, TRAIT_PARTICLES)) {
    return probe_on_body(particle_probe(own, ~0u, number, !meets_triangles), own.swept);
  }
  ShapeProbe local = shape_probe(geometry_of(own), number, KERNEL_SHAPES);
  mat3 axes = own.swept.axes;
  CollisionProbe probe = segment_probe(own.swept.center + axes * local.point, axes * local.span,
                                       local.radius, axes * local.normal, local.cone);
  float reach = length(other.extent) + own.radius + travel + margin;
  return probe_on_body(segment_piece(probe, other.center, reach, local.piece, local.pieces),
                       own.swept);
}

// A level's triangle has two sides. It faces the body's centre, unless the point is well behind it
// then, as the tip of a rod that reaches past the end of a wall is.
vec4 plane_facing(Triangle triangle, vec3 point) {
  vec3 normal = triangle_unit_normal(triangle);
  if (triangles.is_level) {
    normal *= dot(normal, shape_a.swept.mass_center - triangle.a) < 0 ? -1 : 1;
    normal *= dot(normal, point - triangle.a) < -TURNING_MAX_SINKING ? -1 : 1;
  }
  return vec4(normal, dot(normal, triangle.a));
}

ArcTest test_of(uint number) {
  ArcTest test;
  uint of_a = probe_count(shape_a, shape_b);
  uint probe_number = number < of_a ? number : number - of_a;
  test.is_of_a = number < of_a;
  test.plane = vec4(0);
  uint feature = number % tests_per_triangle();
  uint candidate = near_triangles[meets_triangles ? number / tests_per_triangle() : 0];
  if (meets_triangles) {
    test.triangle = candidate_triangle(triangles, candidate);
    test.is_of_a = feature >= RIDGES_PER_TRIANGLE;
    probe_number = feature - RIDGES_PER_TRIANGLE;
  }
  if (meets_triangles && !test.is_of_a) {
    test.probe =
        segment_piece(candidate_ridge(triangles, candidate, test.triangle, feature),
                      shape_a.swept.center, length(shape_a.swept.extent) + travel + margin, 0, 1);
  } else {
    test.probe = body_probe(test.is_of_a ? shape_a : shape_b,
                            test.is_of_a ? shape_b.swept : shape_a.swept, probe_number);
  }
  if (meets_triangles && test.is_of_a) {
    test.plane = plane_facing(test.triangle, test.probe.point);
  }
  return test;
}

// Whether a point that has met a triangle's plane has met the triangle. A point that is deep under
// the terrain belongs to the triangle straight above it.
bool meets_triangle(ArcTest test, ProbeApproach approach) {
  vec3 normal = triangle_unit_normal(test.triangle);
  float height = approach.reading.distance + test.probe.radius;
  bool is_buried = !triangles.is_level && height < -TURNING_MAX_SINKING;
  vec3 point = approach.point - (is_buried ? vec3(0, height / max(normal.y, 1e-6), 0) : vec3(0));
  return triangle_contains_projection(test.triangle, normal, point, LEVEL_SEAM);
}

// The velocity of a point of a relative to b, at some time. `normal` is the point's contact normal.
vec3 point_velocity(vec3 point, vec3 normal, float time) {
  Displacement a = motion_at(motion_a, time);
  vec3 then = displace(a, point + normal * shape_a.radius) - normal * shape_a.radius;
  return relative_velocity_at(a, motion_at(motion_b, time), then);
}

float closing_speed(vec3 point, vec3 normal, float time) {
  return -dot(normal, point_velocity(point, normal, time));
}

// The solver extrapolates the closing speed at the start of the substep. So the separation is not
// the true one, but the one from which that speed leads to the distance found at the time found.
// `min_separation` is negative if the probe hits, and zero if it grazes.
ContactCandidate run_test(ArcTest test) {
  Motion own = test.is_of_a ? motion_a : motion_b;
  ArcTarget target =
      ArcTarget(test.is_of_a ? shape_b : shape_a, test.plane, test.is_of_a ? motion_b : motion_a);
  ArcApproach found = arc_march(test.probe, own, target, substep_seconds(), depth, margin);
  ProbeApproach approach = found.approach;
  float gap = approach.reading.distance;
  vec3 normal = approach.reading.normal;
  test.probe.normal = found.probe_normal;
  test.probe.meets_face = test.plane.xyz != vec3(0);
  bool valid = probe_clamp_normal(test.probe, normal, min(found.start_distance, 0), vec3(0)) &&
               approach.square && gap < margin && dot(normal, normal) > 0.5;
  if (meets_triangles && test.is_of_a) {
    valid = valid && test.plane.xyz != vec3(0) && meets_triangle(test, approach);
  }

  Displacement frame = motion_at(target.motion, approach.time);
  vec3 on_a =
      displace(frame, approach.point - normal * (test.probe.radius + (test.is_of_a ? 0 : gap)));
  normal = quat_rotate(frame.turn, test.is_of_a ? normal : -normal);
  vec3 to_core = normal * shape_a.radius;
  vec3 point = displace_back(motion_at(motion_a, approach.time), on_a + to_core) - to_core;
  float speed = closing_speed(point, normal, 0);
  // A spring would let a share of a fast point's speed through.
  float least = speed > CONTACT_PUSH_SPEED ? LEAST_GAP : min(found.start_distance, LEAST_GAP);
  float separation = max(gap + speed * approach.time, least);
  // A probe that brushes past an edge, as at a seam between two floors, must not be turned aside.
  bool grazes = gap > -PROBE_GRAZE && speed * substep_seconds() > PROBE_GRAZE;
  bool hits = (gap < 0 && !grazes) || found.is_unfinished;
  float closest = min(min(separation - speed * substep_seconds(), gap), -LEAST_GAP);
  return ContactCandidate(valid, point, normal, separation, hits ? closest : max(gap, 0));
}

// A point that misses is kept in case another contact turns the body towards it. Its plane is moved
// back until neither stage of the solver acts on the present motion. The relax stage looks a
// further substep ahead, and joints may have bent the path by then.
float separation_that_lets_pass(vec3 point, vec3 normal, float separation, float turn) {
  float seconds = substep_seconds();
  Displacement a = motion_at(motion_a, seconds);
  Displacement b = motion_at(motion_b, seconds);
  vec3 core = point + normal * shape_a.radius;
  vec3 on_b = point - normal * separation;
  vec3 moved = displace(a, core) - core - displace(b, on_b) + on_b;
  float ahead = closing_speed(point, normal, seconds) * seconds - dot(normal, moved);
  float needed = max(max(closing_speed(point, normal, 0) * seconds, ahead), 0);
  return max(separation, needed + 2 * turn * length(moved) + LEAST_GAP);
}

// The impulse acts before the bodies have turned to where they meet, and changes how they turn. So
// a point that hits is stopped short by as much as that may be out. `turn` is the angle by which
// the two bodies turn in the substep, and the speeds are those at the hit.
float separation_that_stops_short(float separation, float closing, float sliding, float turn) {
  float shortfall = turn * turn * (0.5 * max(separation, 0) + 0.2 * closing * substep_seconds()) +
                    0.5 * turn * sliding * substep_seconds();
  return max(separation - shortfall, min(separation, LEAST_GAP));
}

void write_point(uint pair_index, ContactPair pair, RigidBody a, RigidBody b, uint number,
                 float least_approach_speed) {
  ReductionEntry chosen = reduction_selected(number);
  ReductionEntry deepest = reduction_selected(0);
  float seconds = substep_seconds();
  float turn = (motion_spin(motion_a) + motion_spin(motion_b)) * seconds;
  float separation = chosen.separation;
  float time = separation / max(closing_speed(chosen.point, chosen.normal, 0), 1e-9);
  vec3 velocity = point_velocity(chosen.point, chosen.normal, clamp(time, 0, seconds));
  float speed = max(-dot(chosen.normal, velocity), 0);
  // A hit at one end of a patch throws its other end forward.
  bool may_be_thrown = chosen.closest > 0 && deepest.closest < 0 &&
                       dot(chosen.normal, deepest.normal) > PATCH_COSINE;
  if ((chosen.closest < 0 && chosen.closest > REQUIRED_SEPARATION) || may_be_thrown) {
    separation = separation_that_stops_short(separation, speed,
                                             length(v3_reject(velocity, chosen.normal)), turn);
  } else if (chosen.closest > REQUIRED_SEPARATION) {
    separation = separation_that_lets_pass(chosen.point, chosen.normal, separation, turn);
  }
  vec2 round_b = pair_has_flag(pair, PAIR_B_DYNAMIC) ? radius_and_core_of(pair.b) : vec2(0);
  PAIR_POINT(pair_index, number) =
      point_with_anchors(pair, ManifoldPoint(chosen.point, separation, chosen.normal, vec3(0)), a,
                         b, radius_and_core_of(pair.a), round_b);
  PAIR_IMPULSE(pair_index, number) = PointImpulse(vec3(0), max(speed, least_approach_speed));
}

// A body's shape where the solver has it now.
ShapeInstance shape_now(uint slot, Position origin, RigidBody rigid, bool moves) {
  ShapeInstance shape = shape_instance_of(slot, origin);
  if (moves) {
    shape.swept.axes =
        matrix_of(quat_multiply(rigid.orientation, quat_inverse(body_properties[slot].principal)));
    shape.swept.mass_center = rigid.center;
    shape.swept.center = rigid.center + shape.swept.axes * body_properties[slot].hull.center;
  }
  shape.swept.rotation = vec3(0);
  return shape;
}

// Half of it. A mesh may be as thin as a voxel, whatever its hull.
float thickness_of(ShapeInstance shape) {
  return shape_has(shape.shape_type, TRAIT_PARTICLES) ? 0.5 * shape.grid.voxel_size
                                                      : -v3_max_component(-shape.swept.extent);
}

// A round shape that is off its centre of mass moves with every spin, as a box does.
uint spinning_type(ShapeInstance shape) {
  return shape.swept.center == shape.swept.mass_center ? shape.shape_type : SHAPE_BOX;
}

// Sets the globals above. `travel` is for `seconds`.
void begin_pair(ContactPair pair, RigidBody a, RigidBody b, float seconds) {
  Position origin = bodies[pair.a].position;
  shape_a = shape_now(pair.a, origin, a, true);
  shape_b = shape_now(pair.b == SLOT_TERRAIN ? pair.a : pair.b, origin, b,
                      pair_has_flag(pair, PAIR_B_DYNAMIC | PAIR_B_KINEMATIC));
  meets_triangles = pair.b == SLOT_TERRAIN || shape_has(shape_b.shape_type, TRAIT_TRIANGLES);
  motion_a = motion_of(a, spinning_type(shape_a));
  motion_b = motion_of(b, spinning_type(shape_b));
  float radius = box_radius(body_properties[pair.a].reach);
  float arm_b = min(distance(a.center, b.center) + radius,
                    distance(shape_b.swept.center, b.center) + length(shape_b.swept.extent));
  float carried = (distance(a.velocity, b.velocity) + motion_spin(motion_b) * arm_b) * seconds;
  travel = carried + motion_spin(motion_a) * radius * seconds;
  margin = world_margin(tick_states[pair.a].world) + 0.5 * travel;
  float thickness = min(thickness_of(shape_a), meets_triangles ? 1e30 : thickness_of(shape_b));
  depth = min(TURNING_DEPTH_SHARE * thickness, CONTACT_SLOP);
  triangles = triangles_around(pair.a, pair.b, a.center, radius + carried + PAIR_MARGIN);
}

// Whether a's centre is on its way through the plane of a point that the ordinary narrow phase has
// found.
bool center_may_cross(uint pair_index, RigidBody a) {
  bool may_cross = false;
  KEEP_LOOP for (uint i = 0; i < pairs[pair_index].point_count; i++) {
    ManifoldPoint point = PAIR_POINT(pair_index, i);
    float height = point.clearance - dot(point.normal, point.anchor_a);
    float fall = -dot(point.normal, a.velocity) * HULL_LOOKAHEAD * parameters.tick_seconds;
    may_cross = may_cross || fall > max(height, CONTACT_SLOP);
  }
  return may_cross;
}

// A body among too many triangles keeps the points of the ordinary narrow phase. So does a loose
// one that is thrown at a level, since only those keep its centre on its own side of a face. A
// jointed body counts as thrown if it moves much faster than a swing about its own end would.
void claim_pair(uint at, uint pair_index, ContactPair pair, RigidBody a) {
  float swing_speed = length(a.angular_velocity) * box_radius(body_properties[pair.a].reach);
  bool is_swung = slot_has_flag(pair.a, TICK_JOINTED) && length(a.velocity) < 1.25 * swing_speed;
  bool is_thrown =
      meets_triangles && triangles.is_level && !is_swung && center_may_cross(pair_index, a);
  if (triangles.count > MAX_CANDIDATE_TRIANGLES || is_thrown) {
    lists[list_start(LIST_TURNING) + at] = TURNING_DECLINED;
  } else {
    // With no normal, the point takes no impulse from the contact cache.
    pair_set_point(pair_index, 0, vec3(0), vec3(0), 1);
    pairs[pair_index].point_count = 1;
  }
}

// Gives a body the velocity that it will have in this substep, but for the turning pairs. The warm
// start of a joint would show a force that the joint is about to take back.
void forecast_velocity(uint slot, inout RigidBody rigid) {
  if (solver_body_has_flag(slot, SOLVER_BODY_JOINTED)) {
    add_motor_speed(slot, rigid);
  } else {
    RigidBody ahead = solver_body_integrate_velocity(slot, true);
    rigid.velocity = ahead.velocity;
    rigid.angular_velocity = ahead.angular_velocity;
  }
}

// The speed of the hardest hit so far in this tick, if its bounce is still to come, or else 0.
float speed_awaiting_bounce(uint pair_index, ContactPair pair) {
  bool waits =
      pair_has_flag(pair, PAIR_BOUNCES) && !solver_body_has_flag(pair.a, SOLVER_BODY_REFINED);
  float speed = 0;
  KEEP_LOOP for (uint left = waits ? pair.pressed : 0; left != 0; left &= left - 1) {
    speed = max(speed, PAIR_IMPULSE(pair_index, findLSB(left)).approach_speed);
  }
  return speed >= RESTITUTION_SPEED ? speed : 0;
}

// As convex_center_guard.glsl has it, for a loose body whose end may already be through the wall.
ContactCandidate guard_center() {
  vec3 middle = instance_interior(shape_a);
  DistanceSample reading = shape_distance(shape_b, middle);
  float depth = -shape_distance(shape_a, middle).distance;
  float closing = max(closing_speed(middle, reading.normal, 0), 0) * substep_seconds();
  bool is_near = reading.distance > 0 && reading.distance < 2 * (depth + closing) + CONTACT_SLOP;
  return ContactCandidate(is_near, middle, reading.normal,
                          max(reading.distance - depth, 0) + CONTACT_SLOP, REQUIRED_SEPARATION);
}

void find_points(uint pair_index, ContactPair pair, RigidBody a, RigidBody b) {
  float hit_speed = speed_awaiting_bounce(pair_index, pair);
  reduction_begin(pair.a, pair.b);
  uint near = list_near_triangles(triangles, shape_a, travel + PAIR_MARGIN);
  uint tests = meets_triangles ? near * tests_per_triangle()
                               : probe_count(shape_a, shape_b) + probe_count(shape_b, shape_a);
  arc_steps_left = ARC_STEPS_PER_PAIR;
  KEEP_LOOP for (uint number = lane(); number < tests && arc_steps_left > 0; number += ITEM_GROUP) {
    ArcTest test = test_of(number);
    if (test.probe.cone >= 0) {
      reduction_add(run_test(test));
    }
  }
  if (lane() == ITEM_GROUP - 1 && !meets_triangles && !slot_is_dynamic(pair.b) &&
      !slot_has_flag(pair.a, TICK_JOINTED) && instance_has(shape_a, TRAIT_CONVEX) &&
      shape_a.radius == 0) {
    reduction_add(guard_center());
  }
  float size =
      2 * min(v3_max_component(shape_a.swept.extent), v3_max_component(shape_b.swept.extent));
  uint count = reduction_select(pair.manifold_count * MANIFOLD_POINTS, size);
  if (lane() < count) {
    write_point(pair_index, pair, a, b, lane(), lane() == 0 ? hit_speed : 0);
  }
  if (lane() == 0) {
    uint kept =
        pair.flags & (1u << PAIR_SWEEPS_SHIFT) - 1 & ~(PAIR_BOUNCES | PAIR_RAMPS | PAIR_FOLLOWS_B);
    pairs[pair_index].flags = kept | PAIR_TURNS_FAST | (pair.restitution > 0 ? PAIR_BOUNCES : 0) |
                              uint(SOLVER_MAX_SWEEPS) << PAIR_SWEEPS_SHIFT;
    pairs[pair_index].point_count = count;
    pairs[pair_index].pressed = uint(hit_speed > 0 && count > 0);
    // The impulse of a point in an impact warm starts nothing.
    pairs[pair_index].impacting = (1u << count) - 1;
  }
}

void main() {
  if (counters.overflowed != 0) {
    return;
  }
  FOR_LISTED_PER_GROUP(at, LIST_TURNING) {
    uint pair_index = list_item(LIST_TURNING, at);
    if (pair_index == TURNING_DECLINED) {
      continue;
    }
    // While pairs are claimed their flags are still zero, so b counts as being at rest.
    bool claims = parameters.first == TURNING_CLAIM_PAIRS;
    ContactPair pair = pairs[pair_index];
    RigidBody a = solver_body_load(pair.a);
    RigidBody b = pair_load_body_b(pair);
    if (!claims) {
      forecast_velocity(pair.a, a);
    }
    if (pair_has_flag(pair, PAIR_B_DYNAMIC)) {
      forecast_velocity(pair.b, b);
    }
    begin_pair(pair, a, b, claims ? parameters.tick_seconds : substep_seconds());
    if (!claims) {
      find_points(pair_index, pair, a, b);
    } else if (lane() == 0) {
      claim_pair(at, pair_index, pair, a);
    }
  }
}
