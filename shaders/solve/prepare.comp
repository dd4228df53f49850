#version 460
// Reads what the narrow phase found, and the contact cache. Finishes each touching pair and
// its spots, owes its bodies their warm start, and enters it in the colouring. It also tells
// wheels which slot they stand on. An invocation handles one pair.
#include "shaders/store.glsl"

#include "shaders/collide/footing.glsl"
#include "shaders/collide/swept.glsl"
#include "shaders/ground.h"
#include "shaders/logic/report.glsl"
#include "shaders/solve/mover.glsl"

#include "shaders/solve/claims.glsl"
#include "shaders/solve/contact_cache.glsl"
#include "shaders/solve/static_friction.glsl"

layout(local_size_x = LIST_GROUP) in;

void name_supports(uint slot, uint other) {
  bool rides = solids[slot].role == ROLE_WHEELED && slot_is(slot, IS_JOINED) &&
               mover_is(slot, MOVER_IS_OWED_BY_WHEELS);
  uint wheel_count = rides ? models[movers[slot].model].wheel_count : 0;
  KEEP_LOOP for (uint i = 0; i < wheel_count; i++) {
    uint64_t key = dealings[slot].footings[i];
    if (key != FOOTING_NONE && footing_index(key) == standings[other].index) {
      dealings[slot].supports[i] = other;
      if (solids[other].role != ROLE_STATIC) {
        atomicAdd(movers[other].riders, 1);
      }
    }
  }
}

// Each remembered impulse goes to the nearest spot, so the pair keeps its load as its spots change.
void recall(uint number, Pair pair) {
  float scale = place_scale(pair.a);
  // enlist.comp has given the body this tick's stamp.
  CachedPair cached = cache_find(pair.a, pair.b, pair.manifolds, standings[pair.a].cache_stamp - 1);
  KEEP_LOOP for (uint i = 0; i < cached.count; i++) {
    CachedPoint point = cached_point(cached, i);
    vec3 place = place_unpack(point.place, scale);
    uint nearest = 0;
    float least = 1e30;
    KEEP_LOOP for (uint spot = 0; spot < pair.count; spot++) {
      float apart = distance(SPOT(number, spot).anchor_a, place);
      nearest = apart < least ? spot : nearest;
      least = min(least, apart);
    }
    PUSH(number, nearest).impulse += point.impulse;
  }
}

// In the body's axes: a point as it is, or on a round body the nearest point of its core.
vec3 anchor_of(Rigid rigid, vec3 point, vec2 radius_and_core) {
  vec3 local = axes_to_local(rigid.axes, point - rigid.center);
  float core = radius_and_core.y;
  return radius_and_core.x > 0 ? vec3(0, clamp(local.y, -core, core), 0) : local;
}

vec2 roundness(uint slot) {
  return vec2(solids[slot].radius, solids[slot].hull.extent.y - solids[slot].radius);
}

// How many times stiffer the spots are together than one alone: their number if they are close
// together on a large body, and 1 at the corners of a cube's face. `push` and `twist` are those of
// `count` spots that each give the same energy, the twist about a's centre.
float stiffness_gain(Rigid a, Rigid b, vec3 push, vec3 twist, float count) {
  vec3 twist_b = twist - cross(b.center, push);
  float together = dot(push, push) * (a.inverse_mass + b.inverse_mass) +
                   dot(twist, axes_apply(a.axes, a.inverse_inertia, twist)) +
                   dot(twist_b, axes_apply(b.axes, b.inverse_inertia, twist_b));
  return max(max(together / max(count, 1), count / MANIFOLD_SPOTS), 1);
}

void finish_spots(uint number, inout Pair pair) {
  Rigid a = mover_load(pair.a);
  Rigid b = partner_load(pair);
  Rigid warm_a = a;
  Rigid warm_b = b;
  warm_a.velocity = warm_a.angular_velocity = warm_b.velocity = warm_b.angular_velocity = vec3(0);
  vec2 round_a = roundness(pair.a);
  vec2 round_b = pair_is(pair, PAIR_B_MOVES) ? roundness(pair.b) : vec2(0);
  vec3 falling = pair_is(pair, PAIR_B_MOVES) ? vec3(0) : worlds[standings[pair.a].world].gravity;
  vec3 even_push = vec3(0);
  vec3 even_twist = vec3(0);
  float touching = 0;
  vec4 load = vec4(0); // the sum of the impulses, and of their sizes
  float grip_left = 0; // what friction could have added to them
  float deepest = 0;
  float fastest = 0;
  bool may_bounce = false;
  pair.landing = 0;
  KEEP_LOOP for (uint i = 0; i < pair.count; i++) {
    Spot spot = SPOT(number, i);
    Push push = PUSH(number, i);
    vec3 normal = spot.normal;
    float separation = spot.clearance;
    spot.anchor_a = anchor_of(a, spot.anchor_a, round_a);
    vec3 on_a = spot_arm(pair, spot, a);
    spot.anchor_b = anchor_of(b, on_a - normal * separation, round_b);
    spot.clearance =
        dot(normal, on_a - b.center - axes_to_world(b.axes, spot.anchor_b)) - separation;

    float pushing = max(dot(push.impulse, normal), 0);
    push.impulse =
        normal * pushing + v3_limit(v3_flatten(push.impulse, normal), pair.friction * pushing);
    Arms arms = Arms(on_a, on_a - b.center, separation);
    pair_push(warm_a, warm_b, arms, push.impulse);
    // A bounce starts from the speed at the surface, so it counts the fall across the gap.
    float speed = max(-dot(normal, pair_velocity(a, b, arms)), 0);
    push.approach_speed =
        sqrt(max(speed * speed - 2 * dot(normal, falling) * max(separation, 0), 0));
    may_bounce = may_bounce || push.approach_speed >= RESTITUTION_SPEED;
    SPOT(number, i) = spot;
    PUSH(number, i) = push;

    bool strikes = speed >= RESTITUTION_SPEED && separation < 2 * speed * parameters.tick_seconds;
    pair.landing |= uint(strikes) << i;
    fastest = max(fastest, strikes ? speed : 0);
    float share = clamp(1 - separation / PROBE_GRAZE, 0, 1); // a gap adds no stiffness
    vec3 even = normal * share * inversesqrt(pair_yield(a, b, arms, normal));
    even_push += even;
    even_twist += cross(on_a, even);
    touching += share;
    load += vec4(push.impulse, length(push.impulse));
    grip_left +=
        STICKING_SHARE * pair.friction * pushing - length(v3_flatten(push.impulse, normal));
    deepest = max(deepest, -separation);
  }
  if (deepest > WEDGE_DEPTH && length(load.xyz) < WEDGE_BALANCE * load.w) {
    pair.friction = 0;
  }
  if (may_bounce && pair_restitution(pair) > 0) {
    pair.traits |= PAIR_BOUNCES;
  } else if (pair_is(pair, PAIR_B_DRIFTS) && grip_left > 0 &&
             starting_slip(pair, SPOT(number, 0), a, b).substeps < parameters.substeps) {
    pair.traits |= PAIR_RAMPS;
  }
  uint sweeps = min(uint(PAIR_RESTING_SWEEPS + PAIR_SWEEPS_PER_SPEED * fastest), SOLVER_MAX_SWEEPS);
  pair.traits |= sweeps << PAIR_SWEEPS_SHIFT;
  pair.hertz = min(PAIR_HERTZ, PAIR_HERTZ_PER_RATE / substep_seconds()) /
               sqrt(stiffness_gain(a, b, even_push, even_twist, touching));
  owe_velocities(pair, warm_a, warm_b);
}

Pair describe(uint number, Pair pair) {
  Position origin = bodies[pair.a].position;
  float friction;
  pair.a_radius = solids[pair.a].radius;
  bool is_jointed =
      slot_is(pair.a, IS_JOINTED) || (pair.b < SLOT_FIELDS && slot_is(pair.b, IS_JOINTED));
  pair.traits =
      (is_jointed ? PAIR_IS_JOINTED : 0) | (pair_threshold(pair) < NO_THRESHOLD ? PAIR_REPORTS : 0);
  pair.blow = blow_none();
  pair.work = 0;
  pair.b_center = vec3(0);
  if (pair.b == SLOT_TERRAIN) {
    friction = ground_friction(ground_around(worlds[standings[pair.a].world].terrain, origin),
                               SPOT(number, 0).anchor_a);
  } else if (pair.b == SLOT_FIELDS) {
    // A hover car's skids slide, here as on their own.
    friction = solids[pair.a].role == ROLE_HOVER ? 0 : senses[pair.a].center.friction;
    pair.b_center = senses[pair.a].center.velocity;
  } else {
    friction = solids[pair.b].friction;
    pair.traits |= (solids[pair.b].role != ROLE_STATIC ? PAIR_B_MOVES : 0) |
                   (drifts(pair.b) ? PAIR_B_DRIFTS : 0);
    pair.b_center = position_difference(bodies[pair.b].position, origin);
  }
  pair.friction = sqrt(friction * solids[pair.a].friction);
  return pair;
}

void main() {
  FOR_LISTED(at, LIST_PAIRS) {
    uint number = list_item(LIST_PAIRS, at);
    Pair pair = pairs[number];
    KEEP_LOOP for (uint i = 0; i < pair.count; i++) { PUSH(number, i) = Push(vec3(0), 0); }
    uvec2 both = uvec2(pair.a, pair.b);
    KEEP_LOOP for (int side = pair.b < SLOT_FIELDS ? 2 : 0; side > 0; side--) {
      name_supports(both.x, both.y);
      both = both.yx;
    }
    if (pair.count == 0) {
      continue;
    }
    recall(number, pair);
    pair = describe(number, pair);
    finish_spots(number, pair);
    pairs[number] = pair;
    if (pair_is(pair, PAIR_B_MOVES)) {
      atomicAdd(contenders[pair.a].degree, 1);
      atomicAdd(contenders[pair.b].degree, 1);
    }
    if (list_append(LIST_TOUCHING, number) == 0) {
      counters.one_group[0] = 1;
    }
    enter_round(number, pair, 0, claim_of(pair, 0));
  }
}
