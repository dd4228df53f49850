#include "clients/c/core/replication/interpolation.h"

static JounceQuat rotation_normalize(JounceQuat q) {
  double length = sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
  return length > 0 ? (JounceQuat){q.x / length, q.y / length, q.z / length, q.w / length}
                    : (JounceQuat){.w = 1};
}

JounceQuat quat_turn_by_vector(JounceQuat q, Point turn) {
  double half = point_length(turn) / 2;
  if (half == 0) {
    return q;
  }
  Point axis = point_scaled(turn, sin(half) / (2 * half));
  Point v = {q.x, q.y, q.z};
  double scalar = cos(half);
  Point turned = point_add_scaled(point_add_scaled(point_cross(axis, v), v, scalar), axis, q.w);
  return (JounceQuat){turned.x, turned.y, turned.z, scalar * q.w - point_dot(axis, v)};
}

static JounceQuat rotation_nlerp(JounceQuat a, JounceQuat b, double fraction) {
  double of_a = 1 - fraction;
  double of_b = copysign(fraction, a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w);
  return rotation_normalize((JounceQuat){of_a * a.x + of_b * b.x, of_a * a.y + of_b * b.y,
                                         of_a * a.z + of_b * b.z, of_a * a.w + of_b * b.w});
}

static Point rate_of(const MirrorState *state, uint32_t column) {
  const int16_t *steps = state->rates + column;
  return point_scaled((Point){steps[0], steps[1], steps[2]}, 1.0 / QUANTIZED_VELOCITY_STEPS);
}

static Point position_of(const WorldMirror *mirror, const MirrorState *state) {
  const int32_t *steps = state->position;
  return point_scaled((Point){steps[0], steps[1], steps[2]}, 1.0 / mirror->scale.position_steps);
}

// The state's orientation after `seconds` at its angular velocity. `seconds` may be negative.
static JounceQuat orientation_of(const MirrorState *state, double seconds) {
  const int16_t *steps = state->orientation;
  return quat_turn_by_vector(
      rotation_normalize((JounceQuat){steps[0], steps[1], steps[2], steps[3]}),
      point_scaled(rate_of(state, STATE_SPIN), seconds));
}

static uint32_t teleports_of(const MirrorState *state) {
  return (uint16_t)state->rates[STATE_FLAGS] >> 1U & 0xffU;
}

static WheelPose wheel_of(const MirrorState *state, uint32_t wheel) {
  return (WheelPose){(double)(state->compressions >> 4 * wheel & 0xfU) /
                         QUANTIZED_COMPRESSION_STEPS,
                     (double)state->slips[wheel] / QUANTIZED_SLIP_STEPS};
}

static void extrapolate(const WorldMirror *mirror, const MirrorBody *body, const MirrorState *state,
                        double seconds, InterpolatedBody *result) {
  Point velocity = rate_of(state, STATE_VELOCITY);
  result->body = (JounceBody){
      .id = body->id,
      .position = public_point(point_add_scaled(position_of(mirror, state), velocity, seconds)),
      .orientation = orientation_of(state, seconds),
      .velocity = public_point(velocity),
      .angular_velocity = public_point(rate_of(state, STATE_SPIN)),
      .tick = (double)state->tick + seconds * mirror->scale.tick_rate,
      .steer_angle = (double)state->rates[STATE_STEER] / QUANTIZED_STEER_STEPS,
      .look = body->look,
      .teleports = teleports_of(state),
      .flags = state->rates[STATE_FLAGS] % 2 != 0 ? JOUNCE_ASLEEP : 0,
      .wheel_count = state->wheel_count};
  for (uint32_t wheel = 0; wheel < state->wheel_count; wheel++) {
    result->wheels[wheel] = wheel_of(state, wheel);
  }
}

static double mix(double a, double b, double fraction) { return a + fraction * (b - a); }

static JounceVec3 mix_points(Point a, Point b, double fraction) {
  return public_point(point_add_scaled(a, point_sub(b, a), fraction));
}

// The states are `span` seconds apart. On entry, `result` is `from` extrapolated by `fraction` of
// that.
static void blend(const WorldMirror *mirror, const MirrorState *from, const MirrorState *to,
                  double span, double fraction, InterpolatedBody *result) {
  JounceBody *body = &result->body;
  double rest = 1 - fraction;
  Point leaving = rate_of(from, STATE_VELOCITY);
  Point arriving = rate_of(to, STATE_VELOCITY);
  // A cubic Hermite curve.
  Point along = point_of_public(mix_points(position_of(mirror, from), position_of(mirror, to),
                                           fraction * fraction * (3 - 2 * fraction)));
  Point bulge = point_add_scaled(point_scaled(leaving, rest), arriving, -fraction);
  body->position = public_point(point_add_scaled(along, bulge, span * fraction * rest));
  // Both ends are extrapolated to the sampled time before they are blended, which is right for any
  // number of turns between them.
  body->orientation = rotation_nlerp(body->orientation, orientation_of(to, -rest * span), fraction);
  body->velocity = mix_points(leaving, arriving, fraction);
  body->angular_velocity = mix_points(rate_of(from, STATE_SPIN), rate_of(to, STATE_SPIN), fraction);
  body->steer_angle =
      mix(body->steer_angle, (double)to->rates[STATE_STEER] / QUANTIZED_STEER_STEPS, fraction);
  for (uint32_t i = 0; i < from->wheel_count && i < to->wheel_count; i++) {
    WheelPose *wheel = &result->wheels[i];
    *wheel = (WheelPose){mix(wheel->compression, wheel_of(to, i).compression, fraction),
                         mix(wheel->slip, wheel_of(to, i).slip, fraction)};
  }
}

void interpolate_latest(const WorldMirror *mirror, const MirrorBody *body,
                        InterpolatedBody *result) {
  extrapolate(mirror, body, mirror_state(mirror, body, 0), 0, result);
}

static bool is_at_rest(const MirrorState *state) {
  static const int16_t zeros[6];
  return memcmp(state->rates + STATE_VELOCITY, zeros, sizeof zeros) == 0;
}

void interpolate_at(const WorldMirror *mirror, const MirrorBody *body, double tick,
                    InterpolatedBody *result) {
  uint32_t back = 0;
  while (back + 1 < body->state_count && (double)mirror_state(mirror, body, back)->tick > tick) {
    back++;
  }
  const MirrorState *from = mirror_state(mirror, body, back);
  const MirrorState *to = back > 0 ? mirror_state(mirror, body, back - 1) : NULL;
  double start = (double)from->tick;
  if (to != NULL && is_at_rest(from)) {
    start = fmax(start, (double)to->tick - to->gap);
  }
  double elapsed = fmax(tick - start, 0) / mirror->scale.tick_rate;
  if (to == NULL || teleports_of(to) != teleports_of(from)) {
    extrapolate(mirror, body, from, fmin(elapsed, EXTRAPOLATION_SECONDS), result);
  } else {
    double span = ((double)to->tick - start) / mirror->scale.tick_rate;
    extrapolate(mirror, body, from, elapsed, result);
    blend(mirror, from, to, span, elapsed / span, result);
  }
  result->body.tick = fmax(tick, (double)from->tick);
}
