#version 460
// Solves the pairs of some colours for one stage of a substep. An invocation handles one pair.
//
// Many workgroups share one colour, or one takes several in turn. Both run this same code, so the
// choice, which other worlds have a say in, cannot change a bit of the result.
#define RELAYED coherent
#include "shaders/store.glsl"

#include "shaders/solve/mover.glsl"
#include "shaders/solve/sorted.glsl"

layout(local_size_x = LIST_GROUP) in;

// Returns the largest change of a spot's velocity.
float sweep(uint number, inout Pair pair, inout Rigid a, inout Rigid b, out vec3 push,
            out vec3 twist) {
  float seconds = substep_seconds();
  Softness soft =
      parameters.stage == STAGE_SOLVE ? softness_of_contacts(seconds) : softness_of_relaxing();
  float change = 0;
  push = twist = vec3(0);
  KEEP_LOOP for (uint i = 0; i < pair.count; i++) {
    uint at = number * MANIFOLD_SPOTS + i;
    Contact contact = contact_of_spot(pair, spots[at], a, b);
    contact.pressed = (pair.pressed >> i & 1) != 0;
    if (parameters.stage == STAGE_BOUNCE) {
      change = max(change, contact_bounce(contact, a, b, pair.restitution));
    } else {
      change = max(change, contact_solve(contact, a, b, soft, seconds));
    }
    vec3 impulse = contact_impulse(contact);
    spots[at].impulse = impulse;
    pair.pressed |= uint(contact.pressed) << i;
    push += impulse;
    twist += cross(axes_to_world(a.axes, contact.anchor_a), impulse);
  }
  return change;
}

// The spots that will bounce start from no impulse. They then keep none for the next tick.
void clear_bouncing(uint number, Pair pair) {
  uint count = parameters.stage == STAGE_BOUNCE && pair.restitution > 0 ? pair.count : 0;
  KEEP_LOOP for (uint i = 0; i < count; i++) {
    if (spots[number * MANIFOLD_SPOTS + i].approach_speed >= RESTITUTION_SPEED) {
      spots[number * MANIFOLD_SPOTS + i].impulse = vec3(0);
    }
  }
}

// Leaves in `now` only what a pair without a colour has changed, on the whole body.
void keep_change(inout Rigid now, Rigid before, float parts, bool uncoloured) {
  float scale = uncoloured ? 1 / parts : 0;
  now.velocity = (now.velocity - before.velocity) * scale;
  now.angular_velocity = (now.angular_velocity - before.angular_velocity) * scale;
  now.inverse_mass = before.inverse_mass;
  now.inverse_inertia = before.inverse_inertia;
}

void solve_pair(uint number, bool uncoloured) {
  Pair pair = pairs[number];
  Rigid a_before = mover_load(pair.a);
  Rigid b_before = partner_load(pair);
  vec2 parts = vec2(1);
  if (uncoloured) {
    parts = vec2(movers[pair.a].crowd, pair.b_moves != 0 ? movers[pair.b].crowd : 1);
  }
  Rigid a = a_before;
  Rigid b = b_before;
  rigid_split(a, parts.x);
  rigid_split(b, parts.y);

  clear_bouncing(number, pair);
  vec3 push;
  vec3 twist;
  float enough = SOLVER_TOLERANCE;
  int sweeps = parameters.stage == STAGE_BOUNCE && pair.restitution == 0 ? 0 : SOLVER_MAX_SWEEPS;
  KEEP_LOOP for (int i = 0; i < sweeps; i++) {
    float change = sweep(number, pair, a, b, push, twist);
    enough = max(enough, PAIR_SWEEP_GAIN * change);
    sweeps = change > enough ? sweeps : 0;
  }
  pairs[number].pressed = pair.pressed;
  if (!uncoloured) {
    mover_store_velocity(pair.a, a);
    if (pair.b_moves != 0) {
      mover_store_velocity(pair.b, b);
    }
  }

  keep_change(a, a_before, parts.x, uncoloured);
  keep_change(b, b_before, parts.y, uncoloured);
  if (parameters.stage == STAGE_RELAX) {
    rigid_kick(a, push, twist);
    rigid_kick(b, -push, cross(b.center - a.center, push) - twist);
  }
  if (uncoloured || parameters.stage == STAGE_RELAX) {
    owe_velocities(pair, a, b);
  }
  if (parameters.stage == STAGE_LAST_RELAX) {
    atomicAdd(movers[pair.a].pressed, bitCount(pair.pressed));
    if (pair.b_moves != 0) {
      atomicAdd(movers[pair.b].pressed, bitCount(pair.pressed));
    }
  }
}

void main() {
  uint wanted = ~0u >> (COLOUR_COUNT - parameters.count) << parameters.first;
  KEEP_LOOP for (uint left = counters.colours & wanted; left != 0; left &= left - 1) {
    uint colour = findLSB(left);
    uint start = colour_start(colour);
    FOR_SHARE(at, counters.coloured[colour].count) {
      solve_pair(lists[start + at], colour == COLOUR_NONE);
    }
    memoryBarrierBuffer();
    barrier();
  }
}
