#version 460
// Reads the narrow phase's points and the contact cache. Prepares each touching pair and its points
// for the solver, adds its warm start to its bodies' accumulators, and enters it in the colouring.
// It also writes the slot that each wheel stands on. An invocation handles one pair.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/common/wheel_contact_store.glsl"
#include "shaders/kernels/common/swept_box.glsl"
#include "shaders/physics/terrain/ground.h"
#include "shaders/kernels/common/report.glsl"
#include "shaders/kernels/solver/solver_body.glsl"

#include "shaders/kernels/broadphase/islands.glsl"
#include "shaders/kernels/islands/demand.glsl"
#include "shaders/kernels/solver/anchors.glsl"
#include "shaders/kernels/solver/colour_claims.glsl"
#include "shaders/kernels/solver/contact_cache.glsl"
#include "shaders/kernels/solver/static_friction.glsl"

layout(local_size_x = LIST_GROUP) in;

void resolve_wheel_supports(uint slot, uint other) {
  bool is_supported = slot_has_trait(slot, CONTROLLER_HAS_WHEELS) &&
                      slot_has_flag(slot, TICK_IN_SOLVER) &&
                      solver_body_has_flag(slot, SOLVER_BODY_ACCUMULATES_WHEELS);
  uint wheel_count =
      is_supported ? models[ref_model(solver_bodies[slot].controller_ref)].wheel_count : 0;
  KEEP_LOOP for (uint i = 0; i < wheel_count; i++) {
    uint64_t key = wheel_keys[solver_body_entry(slot)].last[i];
    if (key != WHEEL_CONTACT_NONE && wheel_contact_index(key) == tick_states[other].index) {
      wheel_supports[solver_body_entry(slot)].slots[i] = other;
      if (slot_is_dynamic(other)) {
        atomicAdd(solver_bodies[other].supported_wheels, 1);
      }
    }
  }
}

// Each cached impulse goes to the nearest point, so the pair keeps its load as its points change.
void load_cached_impulses(uint pair_index, ContactPair pair) {
  float scale = cache_arm_scale(pair.a);
  // prepare_bodies.comp has already advanced the body's stamp.
  CachedPair cached =
      cache_find(pair.a, pair.b, pair.manifold_count, tick_states[pair.a].cache_stamp - 1);
  KEEP_LOOP for (uint i = 0; i < cached.count; i++) {
    CachedPoint point = cached_point(cached, i);
    vec3 cached_arm = cache_arm_unpack(point.packed_arm, scale);
    uint nearest = 0;
    float nearest_distance = 1e30;
    KEEP_LOOP for (uint candidate = 0; candidate < pair.point_count; candidate++) {
      float separation = distance(PAIR_POINT(pair_index, candidate).anchor_a, cached_arm);
      nearest = separation < nearest_distance ? candidate : nearest;
      nearest_distance = min(nearest_distance, separation);
    }
    PAIR_IMPULSE(pair_index, nearest).impulse += point.impulse;
  }
}

// A round body that rolls along a capsule takes the contact with it, but the anchor stays for a
// tick. The normal force would then push from behind and speed the roll up. This is the way to
// where the contact is on average. It is zero for a point that is not resting.
vec3 travel_along_core(RigidBody a, RigidBody b, ManifoldPoint point) {
  vec3 velocity = rigid_velocity_at(b, v3_reject(point.anchor_a - b.center, point.normal)) -
                  rigid_velocity_at(a, v3_reject(point.anchor_a, point.normal));
  bool rests = point.clearance < CONTACT_SLOP && length(velocity) < RESTITUTION_SPEED;
  float seconds = rests ? 0.5 * (parameters.tick_seconds - step_seconds()) : 0;
  return v3_reject(a.axes.y * dot(a.axes.y, velocity), point.normal) * seconds;
}

// How many times stiffer the points are together than one alone: their number if they are close
// together on a large body, and 1 at the corners of a cube's face. `impulse` and `moment` are sums
// over `count` points that each give the same energy. The moment is about a's centre.
float stiffness_gain(RigidBody a, RigidBody b, vec3 impulse, vec3 moment, float count) {
  vec3 moment_b = moment - cross(b.center, impulse);
  float together = dot(impulse, impulse) * (a.inverse_mass + b.inverse_mass) +
                   dot(moment, axes_apply(a.axes, a.inverse_inertia, moment)) +
                   dot(moment_b, axes_apply(b.axes, b.inverse_inertia, moment_b));
  return max(max(together / max(count, 1), count / MANIFOLD_POINTS), 1);
}

// Moves b's surface out by most of what the last tick's load compressed the springs, so that a
// steady load leaves hardly any overlap. All points move alike, since preloading each by its own
// load would undo the damping of a stack's sway. `speed` is what a point's impulse takes away in a
// step.
void preload_points(uint pair_index, ContactPair pair, float speed) {
  float omega = TWO_PI * pair.hertz;
  float limit = PAIR_MAX_PRELOAD;
  if (solver_body_has_flag(pair.a, SOLVER_BODY_CLAMPED)) {
    float height = island_rise(island_root(pair.a)) * body_inverse_thickness(pair.a);
    limit = CLAMPED_PRELOAD_PER_LAYER * clamp(height, CLAMPED_ISLAND_HEIGHT, CLAMPED_MAX_LOAD);
  }
  float depth = min(PAIR_PRELOAD_SHARE * speed / (omega * omega * step_seconds()),
                    limit * step_share * step_share);
  KEEP_LOOP for (uint i = 0; i < pair.point_count; i++) {
    PAIR_POINT(pair_index, i).clearance += depth;
  }
}

// The overlap at which a spring pushes with the speed that the body's island allows. The solver is
// shown no more. An island is measured only once it has loads, so a body that is at rest, as
// when it has just been spawned, starts slowly.
float max_overlap(uint slot, bool is_at_rest) {
  float speed = measures_islands() ? island_demands[island_root(slot)].push_speed : 0;
  speed = is_at_rest && speed == 0 ? ISLAND_LEAST_PUSH_SPEED : speed;
  float bias_rate =
      softness_make(PAIR_HERTZ_PER_RATE / step_seconds(), PAIR_DAMPING_RATIO, step_seconds())
          .bias_rate;
  float overlap = max(0.5 * (speed / bias_rate + PAIR_FIRM_DEPTH), speed * parameters.tick_seconds);
  return speed > 0 && speed < PAIR_PUSH_SPEED ? overlap : 1e30;
}

// The contact cache has no torque, so the resistance starts from the one that would hold `a` still
// against the warm start that `warm_a` has had so far.
void prepare_rolling(uint pair_index, inout ContactPair pair, inout RigidBody warm_a,
                     inout RigidBody warm_b) {
  ManifoldPoint point = PAIR_POINT(pair_index, 0);
  float resistance = combined_rolling_resistance(pair.a, pair.b);
  pair.rolling_lever = resistance * abs(dot(manifold_point_arm(pair, point, warm_a), point.normal));
  pair.rolling_impulse = vec3(0);
  if (pair.rolling_lever > 0) {
    pair.flags |= PAIR_RESISTS_ROLLING;
    float normal_impulse = max(dot(warm_a.velocity, point.normal), 0) / warm_a.inverse_mass;
    pair.rolling_impulse = v3_clamp_length(
        -axes_apply(warm_a.axes, 1 / warm_a.inverse_inertia, warm_a.angular_velocity),
        pair.rolling_lever * normal_impulse);
    rigid_apply_impulse(warm_a, vec3(0), pair.rolling_impulse);
    rigid_apply_impulse(warm_b, vec3(0), -pair.rolling_impulse);
  }
}

void prepare_points(uint pair_index, inout ContactPair pair) {
  step_share = 1 / solver_body_microsteps(pair.a);
  RigidBody a = constrained_body_load(pair.a);
  RigidBody b = pair_load_body_b(pair);
  RigidBody warm_a = a;
  RigidBody warm_b = b;
  warm_a.velocity = warm_a.angular_velocity = warm_b.velocity = warm_b.angular_velocity = vec3(0);
  vec2 round_a = radius_and_core_of(pair.a);
  vec2 round_b =
      pair_has_flag(pair, PAIR_B_DYNAMIC | PAIR_B_KINEMATIC) ? radius_and_core_of(pair.b) : vec2(0);
  vec3 gravity = pair_relative_gravity(pair);
  vec3 unit_impulse = vec3(0);
  vec3 unit_moment = vec3(0);
  float touching = 0;
  vec2 pressure =
      vec2(0);         // the sum of the speeds that the loaded points take away, and their count
  vec4 load = vec4(0); // the sum of the impulses, and of their sizes
  float grip_left = 0; // how much more friction the cone allows
  float deepest = 0;
  vec3 normal_sum = vec3(0);
  float fastest = 0;
  bool may_bounce = false;
  pair.impacting = 0;
  KEEP_LOOP for (uint i = 0; i < pair.point_count; i++) {
    ManifoldPoint point = PAIR_POINT(pair_index, i);
    PointImpulse stored = PAIR_IMPULSE(pair_index, i);
    vec3 normal = point.normal;
    float separation = point.clearance;
    if (round_a.y > 0 && round_b.x > 0 && !pair_has_flag(pair, PAIR_HAS_SURFACES)) {
      point.anchor_a += travel_along_core(a, b, point);
    }
    bool is_b_round =
        pair_has_flag(pair, PAIR_HAS_SURFACES) ? point.anchor_b != vec3(0) : round_b.x > 0;
    if (is_b_round && pair.a_radius == 0 &&
        pair_has_flag(pair, PAIR_B_DYNAMIC | PAIR_B_KINEMATIC)) {
      pair.flags |= PAIR_FOLLOWS_B;
    }
    point = point_with_anchors(pair, point, a, b, round_a, round_b);
    vec3 on_a = manifold_point_arm(pair, point, a);
    if (separation < -PAIR_FIRM_DEPTH) {
      point.clearance += min(separation + max_overlap(pair.a, a.velocity == vec3(0)), 0);
    }

    float normal_impulse = max(dot(stored.impulse, normal), 0);
    float grip = pair.friction * point_friction_share(pair, i) * normal_impulse;
    stored.impulse =
        normal * normal_impulse + v3_clamp_length(v3_reject(stored.impulse, normal), grip);
    ContactArms arms = ContactArms(on_a, on_a - b.center, separation);
    pair_apply_impulse(warm_a, warm_b, arms, stored.impulse);
    // A bounce starts from the speed at the surface, so it counts the fall across the gap.
    float speed = max(-dot(normal, pair_relative_velocity(a, b, arms)), 0);
    float speed_now = max(speed - dot(normal, pair_half_step_fall(pair)), 0);
    stored.approach_speed =
        sqrt(max(speed_now * speed_now - 2 * dot(normal, gravity) * max(separation, 0), 0));
    may_bounce = may_bounce || stored.approach_speed >= RESTITUTION_SPEED;
    PAIR_POINT(pair_index, i) = point;
    PAIR_IMPULSE(pair_index, i) = stored;

    bool is_impact = speed >= RESTITUTION_SPEED && separation < 2 * speed * parameters.tick_seconds;
    pair.impacting |= uint(is_impact) << i;
    fastest = max(fastest, is_impact ? speed : 0);
    float weight = clamp(1 - separation / PROBE_GRAZE, 0, 1); // a gap adds no stiffness
    float inverse_effective_mass = pair_inverse_effective_mass(a, b, arms, normal);
    vec3 unit = normal * weight * inversesqrt(inverse_effective_mass);
    pressure += vec2(normal_impulse * inverse_effective_mass, normal_impulse > 0);
    unit_impulse += unit;
    unit_moment += cross(on_a, unit);
    touching += weight;
    load += vec4(stored.impulse, length(stored.impulse));
    grip_left += STICKING_SHARE * grip - length(v3_reject(stored.impulse, normal));
    deepest = max(deepest, -separation);
    normal_sum += normal;
  }
  if (deepest > WEDGE_DEPTH && length(load.xyz) < WEDGE_BALANCE * load.w) {
    pair.friction = 0;
  }
  if (may_bounce && pair.restitution > 0) {
    pair.flags |= PAIR_BOUNCES;
  } else if (pair_has_flag(pair, PAIR_B_KINEMATIC) && grip_left > 0 &&
             starting_slip(pair, PAIR_POINT(pair_index, 0), a, b).substeps < parameters.substeps) {
    pair.flags |= PAIR_RAMPS;
  }
  uint sweeps = min(uint(PAIR_RESTING_SWEEPS + PAIR_SWEEPS_PER_SPEED * fastest), SOLVER_MAX_SWEEPS);
  pair.flags |= sweeps << PAIR_SWEEPS_SHIFT;
  pair.hertz = PAIR_HERTZ_PER_RATE / step_seconds() /
               sqrt(stiffness_gain(a, b, unit_impulse, unit_moment, touching));
  preload_points(pair_index, pair, pressure.x / max(pressure.y, 1));
  // Only points in one plane can be solved as a patch.
  if (solver_body_has_flag(pair.a, SOLVER_BODY_CLAMPED) && pair.point_count <= MANIFOLD_POINTS &&
      length(normal_sum) > CLAMPED_FLATNESS * pair.point_count) {
    pair.flags |= PAIR_IS_CLAMPED;
    pair.hertz = PAIR_HERTZ_PER_RATE / step_seconds();
  }
  prepare_rolling(pair_index, pair, warm_a, warm_b);
  pair_accumulate_velocities(pair, warm_a, warm_b);
}

ContactPair prepare_pair(uint pair_index, ContactPair pair) {
  Position origin = bodies[pair.a].position;
  float friction;
  bool is_resolved = pair_has_flag(pair, PAIR_HAS_SURFACES);
  if (!is_resolved) {
    pair.a_radius = body_properties[pair.a].radius;
    pair.restitution = combined_restitution(pair.a, pair.b);
    pair.friction_losses = uint[](0, 0);
  }
  bool is_jointed = slot_has_flag(pair.a, TICK_JOINTED) ||
                    (pair.b < SLOT_FIELDS && slot_has_flag(pair.b, TICK_JOINTED));
  pair.flags = (pair.flags & PAIR_HAS_SURFACES) | (is_jointed ? PAIR_IS_JOINTED : 0) |
               (pair_contact_threshold(pair) < NO_THRESHOLD ? PAIR_REPORTS : 0);
  pair.impact = impact_sum_none();
  pair.work = 0;
  pair.b_center = vec3(0);
  if (pair.b == SLOT_TERRAIN) {
    friction = ground_friction(ground_around(worlds[tick_states[pair.a].world].terrain, origin),
                               PAIR_POINT(pair_index, 0).anchor_a);
  } else if (pair.b == SLOT_FIELDS) {
    if (slot_has_trait(pair.a, CONTROLLER_HAS_ENGINES)) {
      friction = 0; // A hover car's skids have none, as in its lone step.
      pair.b_center = hover_samples[slot_entry(pair.a)].center.velocity;
    } else {
      friction = FIELD_CONTACTS_OF(pair.a).friction;
      pair.b_center = FIELD_CONTACTS_OF(pair.a).velocity;
    }
  } else {
    friction = is_resolved ? 1 : body_properties[pair.b].friction;
    pair.flags |= (slot_is_dynamic(pair.b) ? PAIR_B_DYNAMIC : 0) |
                  (is_moving_kinematic(pair.b) ? PAIR_B_KINEMATIC : 0);
    pair.b_center = position_difference(bodies[pair.b].position, origin);
  }
  pair.friction = sqrt(
      friction * (is_resolved ? pair.friction * pair.friction : body_properties[pair.a].friction));
  return pair;
}

void main() {
  FOR_LISTED(at, LIST_PAIRS) {
    uint pair_index = list_item(LIST_PAIRS, at);
    ContactPair pair = pairs[pair_index];
    KEEP_LOOP for (uint i = 0; i < pair.point_count; i++) {
      PAIR_IMPULSE(pair_index, i) = PointImpulse(vec3(0), 0);
    }
    uvec2 both = uvec2(pair.a, pair.b);
    KEEP_LOOP for (int side = pair.b < SLOT_FIELDS ? 2 : 0; side > 0; side--) {
      resolve_wheel_supports(both.x, both.y);
      both = both.yx;
    }
    if (pair.point_count == 0) {
      continue;
    }
    load_cached_impulses(pair_index, pair);
    pair = prepare_pair(pair_index, pair);
    prepare_points(pair_index, pair);
    pairs[pair_index] = pair;
    if (pair_has_flag(pair, PAIR_B_DYNAMIC)) {
      atomicAdd(colouring_bodies[pair.a].degree_or_mark, 1);
      atomicAdd(colouring_bodies[pair.b].degree_or_mark, 1);
    }
    if (list_append(LIST_TOUCHING, pair_index) == 0) {
      counters.one_group[0] = 1;
    }
    colour_enter_round(pair_index, pair, 0);
  }
}
