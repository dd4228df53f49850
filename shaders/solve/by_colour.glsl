// What the kernels that solve pairs colour by colour share. Each defines solve_pair.
//
// Many workgroups share one colour, or one takes several in turn. Both run this same code, so the
// choice, which other worlds have a say in, cannot change a bit of the result.

layout(local_size_x_id = SIZE_CONTACTS) in;

void solve_pair(uint number, bool uncoloured);

// A spot as a contact, with the bodies as they stand.
Contact spot_contact(Pair pair, Spot spot, Push push, Rigid a, Rigid b) {
  vec3 normal = spot.normal;
  return Contact(spot.anchor_a - axes_to_local(a.axes, normal) * pair.a_radius,
                 spot.anchor_b + axes_to_local(b.axes, normal) * spot.clearance, normal,
                 pair.friction, dot(push.impulse, normal), push.impulse, push.approach_speed, true);
}

// How many pairs push each of a pair's bodies at once.
vec2 pair_parts(Pair pair, bool uncoloured) {
  vec2 parts = vec2(1);
  if (uncoloured) {
    parts = vec2(movers[pair.a].crowd, pair_is(pair, PAIR_B_MOVES) ? movers[pair.b].crowd : 1);
  }
  return parts;
}

// A body that has become non-finite must not pass that on.
bool velocities_are_finite(Rigid a, Rigid b) {
  return is_finite(dot(a.velocity + b.velocity + a.angular_velocity + b.angular_velocity, vec3(1)));
}

void store_velocities(Pair pair, Rigid a, Rigid b) {
  mover_store_velocity(pair.a, a);
  if (pair_is(pair, PAIR_B_MOVES)) {
    mover_store_velocity(pair.b, b);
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

void main() {
  uint wanted = ~0u >> (COLOUR_COUNT - parameters.count) << parameters.first;
  KEEP_LOOP for (uint left = counters.colours & wanted; left != 0; left &= left - 1) {
    uint colour = findLSB(left);
    uint start = counters.colour_starts[colour];
    FOR_SHARE(at, counters.coloured[colour].count) {
      solve_pair(lists[start + at], colour == COLOUR_NONE);
    }
    if (bitCount(left) > 1) {
      groupMemoryBarrier();
      barrier();
    }
  }
}
