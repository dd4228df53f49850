// Conservative advancement in rotation (Brian Mirtich, 1996): marches a probe of one body towards
// another body's shape, or a plane of it, while both follow their curved paths for one substep.
// Points are in world axes at the start of the substep, and times are in seconds from then.

// A body's free motion. It rotates as a symmetric top does: about its own axis by `twist`, and
// about its angular momentum by `precession`. A constant angular velocity would send the tip of a
// rod that also spins about its length the wrong way.
struct Motion {
  vec3 center;
  vec3 velocity;
  vec3 precession;
  vec3 twist;
};

// The motion of a shape's surface, which an axial shape's spin about its axis is no part of.
Motion motion_of(RigidBody rigid, uint shape_type) {
  Motion motion = Motion(rigid.center, rigid.velocity, rigid.angular_velocity, vec3(0));
  if (rigid.inverse_mass > 0) {
    vec3 inverse = rigid.inverse_inertia;
    float middle = max(min(inverse.x, inverse.y), min(max(inverse.x, inverse.y), inverse.z));
    motion.precession = axes_apply(rigid.axes, middle / inverse, rigid.angular_velocity);
    motion.twist = rigid.angular_velocity - motion.precession;
  }
  motion.twist *= float(!shape_has(shape_type, TRAIT_AXIAL));
  motion.precession *= float(!shape_has(shape_type, TRAIT_ISOTROPIC));
  return motion;
}

// A bound on the angular speed.
float motion_spin(Motion motion) { return length(motion.precession) + length(motion.twist); }

// Where a motion has taken its body at some time.
struct Displacement {
  vec3 center; // at the start
  vec3 shift;
  Quat turn;
  vec3 velocity;
  vec3 angular_velocity;
};

Displacement motion_at(Motion motion, float time) {
  Quat turn = quat_turn(quat_turn(Quat(vec3(0), 1), motion.twist * time), motion.precession * time);
  return Displacement(motion.center, motion.velocity * time, turn, motion.velocity,
                      motion.precession + quat_rotate(turn, motion.twist));
}

// These two leave a point of a body at rest exactly as it is, however far off the centre lies.
vec3 displace(Displacement by, vec3 point) {
  vec3 arm = point - by.center;
  return point + by.shift + (quat_rotate(by.turn, arm) - arm);
}

vec3 displace_back(Displacement by, vec3 point) {
  vec3 arm = point - by.shift - by.center;
  return point - by.shift + (quat_rotate(quat_inverse(by.turn), arm) - arm);
}

// The velocity of one body relative to another, at a point where they then are.
vec3 relative_velocity_at(Displacement own, Displacement other, vec3 point) {
  return own.velocity + cross(own.angular_velocity, point - own.center - own.shift) -
         other.velocity - cross(other.angular_velocity, point - other.center - other.shift);
}

// What a probe is marched towards: a plane (normal and offset), or the shape if the plane is zero.
struct ArcTarget {
  ShapeInstance shape;
  vec4 plane;
  Motion motion;
};

// The nearest that a probe came. `approach` is in the frame that moves with the target.
struct ArcApproach {
  ProbeApproach approach;
  vec3 probe_normal;
  float start_distance;
  bool is_unfinished; // the march ran out of steps, so the probe may yet hit
};

// How many more steps this invocation may take for its pair. A step is at most 19 loop iterations,
// which keeps the kernel within what lavapipe allows.
int arc_steps_left;
#define ARC_STEPS_PER_PAIR 2048

// Bisects twice, since a piece of a long edge is hundreds of times as long as a thin rod is thick.
ProbeApproach nearest_to_target(CollisionProbe probe, ArcTarget target) {
  vec3 normal = target.plane.xyz;
  float height = dot(normal, probe.point) - target.plane.w - probe.radius;
  ProbeApproach found = ProbeApproach(DistanceSample(height, normal), probe.point, 0, true);
  int rounds = normal != vec3(0) ? 0 : (probe.span != vec3(0) && !probe.is_particle ? 2 : 1);
  // A particle's stretch of edge is searched in full, since it may be far wider than a thin target.
  bool is_particle = probe.is_particle;
  probe.is_particle = false;
  KEEP_LOOP for (int round = 0; round < rounds; round++) {
    ProbeApproach now = probe_nearest(probe, target.shape, vec3(0), 0);
    // The finer search may miss the crease between two normals that the first one found.
    if (round == 0 || now.square || !found.square) {
      found = now;
    }
    probe.span /= float(1 << SEGMENT_BISECTIONS - 1);
    probe.point = found.point - 0.5 * probe.span;
  }
  found.square = found.square || is_particle;
  return found;
}

// The least time in which a point can come down by `height`, if it closes at `speed` now and
// accelerates by at most `acceleration`.
float time_to_close(float height, float speed, float acceleration) {
  return 2 * height / max(speed + sqrt(speed * speed + 2 * acceleration * height), 1e-9);
}

// Ends once the probe has sunk by `depth`, or cannot come within `margin` any more.
//
// A rod that slides round a post closes on it ever faster, though not at all at first, so a contact
// from the moment that it has sunk would hold it for only a part of the substep. Such a probe is
// lifted out and marched on. Its result is the last pose, and how deep it would be there unlifted.
ArcApproach arc_march(CollisionProbe probe, Motion motion, ArcTarget target, float seconds,
                      float depth, float margin) {
  ArcApproach best;
  best.approach.reading = DistanceSample(1e30, vec3(0));
  best.is_unfinished = true;
  float own_spin = motion_spin(motion);
  float other_spin = motion_spin(target.motion);
  float half_length = 0.5 * length(probe.span);
  float own_arm = distance(probe.point + 0.5 * probe.span, motion.center) + half_length;
  float time = 0;
  vec3 lift = vec3(0);
  KEEP_LOOP for (int left = PROBE_MAX_STEPS; left > 0 && best.is_unfinished; left--) {
    Displacement own = motion_at(motion, time);
    Displacement other = motion_at(target.motion, time);
    Quat back = quat_inverse(other.turn);
    vec3 start = displace(own, probe.point);
    vec3 span = quat_rotate(own.turn, probe.span);
    CollisionProbe seen = probe;
    seen.point = displace_back(other, start) + lift;
    seen.span = quat_rotate(back, span);
    ProbeApproach now = nearest_to_target(seen, target);
    now.time = time;
    float gap = now.reading.distance;
    best.start_distance = time == 0 ? gap : best.start_distance;
    bool slides_on =
        now.square && dot(now.reading.normal, best.approach.reading.normal) > TURNING_SLIDE_COSINE;
    if (lift != vec3(0) && !slides_on) {
      break;
    }
    if (lift != vec3(0) || gap < best.approach.reading.distance) {
      best.approach = now;
      best.approach.point -= lift;
      best.approach.reading.distance -= dot(lift, now.reading.normal);
      best.probe_normal = quat_rotate(back, quat_rotate(own.turn, probe.normal));
    }

    // A convex shape lies behind the plane of its nearest point, so the probe is clear of it until
    // one of its ends has reached that plane.
    vec3 normal = quat_rotate(other.turn, now.reading.normal);
    vec3 first = relative_velocity_at(own, other, start);
    vec3 last = relative_velocity_at(own, other, start + span);
    float speed = max(length(first), length(last));
    float other_arm = distance(seen.point + 0.5 * seen.span, other.center) + half_length;
    float acceleration =
        own_spin * own_spin * own_arm + other_spin * (2 * speed + other_spin * other_arm);
    float room = gap - min(best.start_distance, 0) + 1.5 * depth;
    vec3 touch = displace(other, now.point - lift);
    float closing = -dot(normal, relative_velocity_at(own, other, touch));
    float turning = own_spin * distance(touch, own.center + own.shift) +
                    other_spin * distance(touch, other.center + other.shift);
    if (room <= 0.5 * depth && target.plane.xyz == vec3(0) &&
        (lift != vec3(0) || closing < TURNING_SLIDE_SHARE * turning)) {
      lift += now.reading.normal * (4 * depth - room);
      room = 4 * depth;
    }
    room = max(room, 0);
    vec2 rise = max(vec2(dot(now.reading.normal, seen.point - now.point),
                         dot(now.reading.normal, seen.point + seen.span - now.point)),
                    0);
    float advance = min(time_to_close(room + rise.x, -dot(normal, first), acceleration),
                        time_to_close(room + rise.y, -dot(normal, last), acceleration));
    // Any shape, convex or not, leaves a sphere empty.
    float in_sphere = time_to_close(room, speed, acceleration);
    bool is_convex =
        target.plane.xyz != vec3(0) || shape_has(target.shape.shape_type, TRAIT_CONVEX);
    advance = is_convex ? max(advance, in_sphere) : in_sphere;

    bool stays_far =
        gap > margin && time + time_to_close(gap - margin, speed, acceleration) > seconds;
    best.is_unfinished = room > 0.5 * depth && time < seconds && !stays_far;
    time = min(time + advance, seconds);
    left = --arc_steps_left > 0 ? left : 0;
  }
  return best;
}
