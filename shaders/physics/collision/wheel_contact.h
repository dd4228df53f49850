// Wheel contacts: what wheels and hover engines stand on, found once a tick.
//
// A wheel is cast twice: from where it is, and from where it will be when the tick ends. The
// substeps then roll it on the plane through both hits, its effective road. That chord follows the
// arc over a kerb at low speed. At high speed it gives the damper the kerb's true height, where a
// tangent would give many times that height. A hover engine casts one ray, for the middle of the
// tick.
//
// Each hit is packed in a 64-bit key for atomicMin, so the smallest key is the highest contact.
// From the top a key has 18 bits of distance down the strut to the bottom of the wheel, 22 bits of
// normal in the vehicle's axes, and 24 bits of the index of the body that was hit.
#ifndef JOUNCE_SHADERS_PHYSICS_COLLISION_WHEEL_CONTACT_H
#define JOUNCE_SHADERS_PHYSICS_COLLISION_WHEEL_CONTACT_H

#include "shaders/physics/collision/tread_cast.h"
#include "shaders/physics/controllers/wheel.h"
#include "shaders/physics/math/matrix.h"
#include "shaders/physics/records/fields.h"

#define WHEEL_CONTACT_NONE (~TO_UINT64(0))
// Values of a key's index that are not bodies. A field is WHEEL_CONTACT_FIELDS plus its index in
// the field table.
#define WHEEL_CONTACT_TERRAIN 0xfffffeu
#define WHEEL_CONTACT_FIELDS 0xff0000u
#define WHEEL_CONTACT_STEPS 262142.0f
#define WHEEL_CONTACT_TILT_STEPS 1023.0f

// The steepest road, a little within WHEEL_MIN_COSINE so that the vehicle may turn in the tick.
#define ROAD_MAX_SLOPE 2.6f
// m. Over a shorter chord the normals say more about the slope than the two heights do.
#define ROAD_MIN_CHORD 0.01f

// The keys of a wheel's two casts. If only the first cast hits, `last` has the index of that hit
// and no distance.
STRUCT(WheelContactKeys) {
  uint64_t first;
  uint64_t last;
};

SHARED WheelContactKeys wheel_contact_keys_none(void) {
  WheelContactKeys none = {WHEEL_CONTACT_NONE, WHEEL_CONTACT_NONE};
  return none;
}

STRUCT(SuspensionRay) {
  Vec3 start; // in the vehicle's axes
  float span; // along -Y
};

// The ray down the middle of a wheel, which ends at the wheel's bottom at full droop.
SHARED SuspensionRay wheel_ray(WheelModel wheel) {
  SuspensionRay ray = {v3_add(wheel.hub, v3(0.0f, wheel.headroom, 0.0f)),
                       wheel.headroom + wheel.travel + wheel.radius};
  return ray;
}

SHARED SuspensionRay engine_ray(ModelRef model, uint32_t number) {
  SuspensionRay ray = {number < ENGINES ? MODEL(model).hover.engines[number]
                                        : MODEL(model).hover.middle,
                       2.0f * MODEL(model).hover.ride_height};
  return ray;
}

// How far a wheel's hub moves in a tick past a surface, which has `velocity` there.
SHARED Vec3 wheel_hub_travel(WheelModel wheel, BodyState body, Vec3 velocity, float tick_seconds) {
  Vec3 turning = v3_cross(body.angular_velocity, quat_rotate(body.orientation, wheel.hub));
  return v3_scale(v3_sub(v3_add(body.velocity, turning), velocity), tick_seconds);
}

// In world axes, from the vehicle's centre of mass. `axes` are the vehicle's.
SHARED Tread wheel_tread(WheelModel wheel, float compression, float steer_angle, Axes axes) {
  Vec3 axle = v3_unit(wheel_axle(wheel, steering_tangent(steer_angle), axes));
  Axes steered = {axle, axes.y, v3_cross(axle, axes.y)};
  Tread tread = {steered,      axes_to_world(axes, wheel.hub), wheel.radius,  0.5f * wheel.width,
                 wheel.travel, compression - wheel.travel,     wheel.headroom};
  return tread;
}

SHARED Tread tread_moved(Tread tread, Vec3 travel) {
  tread.hub = v3_add(tread.hub, travel);
  tread.axle_height -= v3_dot(travel, tread.axes.y);
  return tread;
}

// The same tread, in the axes of another body. Its TreadHit results do not change.
SHARED Tread tread_in_axes(Tread tread, Matrix axes) {
  tread.axes.x = matrix_to_local(axes, tread.axes.x);
  tread.axes.y = matrix_to_local(axes, tread.axes.y);
  tread.axes.z = matrix_to_local(axes, tread.axes.z);
  tread.hub = matrix_to_local(axes, tread.hub);
  return tread;
}

// ---- Keys

SHARED uint32_t tilt_steps(float tilt) {
  return TO_UINT(roundf((tilt + 1.0f) * WHEEL_CONTACT_TILT_STEPS));
}

SHARED float tilt_of_steps(uint64_t steps) {
  return (TO_FLOAT(TO_UINT(steps) & 2047u) - WHEEL_CONTACT_TILT_STEPS) / WHEEL_CONTACT_TILT_STEPS;
}

SHARED uint64_t wheel_contact_key(float fraction, Vec3 normal, uint32_t index) {
  return TO_UINT64(roundf(fraction * WHEEL_CONTACT_STEPS)) << 46 |
         TO_UINT64(tilt_steps(normal.x) << 11 | tilt_steps(normal.z)) << 24 | index;
}

SHARED uint32_t wheel_contact_index(uint64_t key) {
  return TO_UINT(key) & ((1u << ID_INDEX_BITS) - 1u);
}

// The hit's distance as a fraction of the ray's span. It is over 1 if the cast hit nothing.
SHARED float wheel_contact_fraction(uint64_t key) {
  return TO_FLOAT(TO_UINT(key >> 46)) / WHEEL_CONTACT_STEPS;
}

SHARED bool wheel_contact_has_hit(uint64_t key) {
  return TO_FLOAT(TO_UINT(key >> 46)) <= WHEEL_CONTACT_STEPS;
}

SHARED Vec3 wheel_contact_normal(uint64_t key) {
  Vec3 tilt = v3(tilt_of_steps(key >> 35), 0.0f, tilt_of_steps(key >> 24));
  return v3(tilt.x, sqrtf(max_float(1.0f - v3_dot(tilt, tilt), 0.0f)), tilt.z);
}

SHARED bool wheel_contact_is_terrain(uint64_t key) {
  return wheel_contact_index(key) == WHEEL_CONTACT_TERRAIN;
}

SHARED bool wheel_contact_is_field(uint64_t key) {
  return wheel_contact_index(key) >= WHEEL_CONTACT_FIELDS &&
         wheel_contact_index(key) < WHEEL_CONTACT_TERRAIN;
}

// The tread is in world axes, and `axes` are the vehicle's.
SHARED uint64_t tread_key(Tread tread, TreadHit hit, Axes axes, uint32_t index) {
  Vec3 normal = axes_to_world(tread.axes, v3(-hit.slope_across, 1.0f, -hit.slope_along));
  float top = tread.headroom + tread.radius;
  return hit.height > -tread.travel
             ? wheel_contact_key(max_float(top - hit.height, 0.0f) / (top + tread.travel),
                                 axes_to_local(axes, v3_unit(normal)), index)
             : WHEEL_CONTACT_NONE;
}

// What one cast adds to a wheel's keys.
SHARED WheelContactKeys wheel_contact_keys_of(uint64_t key, bool is_last) {
  uint64_t missed = key | WHEEL_CONTACT_NONE << ID_INDEX_BITS;
  WheelContactKeys keys = {is_last ? WHEEL_CONTACT_NONE : key, is_last ? key : missed};
  return keys;
}

SHARED WheelContactKeys wheel_contact_keys_highest(WheelContactKeys one, WheelContactKeys other) {
  WheelContactKeys keys = {one.first < other.first ? one.first : other.first,
                           one.last < other.last ? one.last : other.last};
  return keys;
}

// ---- From keys to surfaces

// The gradient of a key's surface, in the vehicle's axes.
SHARED Vec3 wheel_contact_gradient(uint64_t key) {
  Vec3 normal = wheel_contact_normal(key);
  return v3_scale(v3(normal.x, 0.0f, normal.z), -1.0f / max_float(normal.y, 0.1f));
}

// The plane that the bottom of the wheel follows, relative to the vehicle's centre of mass at the
// start of the tick. `travel` is the wheel's displacement from the first cast to the last.
SHARED Surface wheel_contact_road(WheelModel wheel, WheelContactKeys keys, Axes axes, Vec3 travel) {
  SuspensionRay ray = wheel_ray(wheel);
  Vec3 local_travel = axes_to_local(axes, travel);
  Vec3 chord = v3(local_travel.x, 0.0f, local_travel.z);
  float first = -wheel_contact_fraction(keys.first) * ray.span;
  float last = local_travel.y - wheel_contact_fraction(keys.last) * ray.span;
  bool has_first = wheel_contact_has_hit(keys.first);
  bool has_last = wheel_contact_has_hit(keys.last);
  Vec3 gradient = v3_mix(wheel_contact_gradient(has_first ? keys.first : keys.last),
                         wheel_contact_gradient(has_last ? keys.last : keys.first), 0.5f);
  // If one cast missed, extend the other cast's plane, but keep it below the reach of the cast that
  // missed.
  float rise = v3_dot(gradient, chord);
  first = has_first ? first : min_float(first, last - rise);
  last = has_last ? last : min_float(last, first + rise);
  gradient = v3_add_scaled(gradient, chord,
                           (last - first - rise) /
                               (v3_dot(chord, chord) + ROAD_MIN_CHORD * ROAD_MIN_CHORD));
  gradient = v3_clamp_length(gradient, ROAD_MAX_SLOPE);
  Vec3 middle = v3_add_scaled(ray.start, v3(local_travel.x, first + last, local_travel.z), 0.5f);
  Surface road = {has_first || has_last, axes_to_world(axes, middle),
                  axes_to_world(axes, v3_unit(v3(-gradient.x, 1.0f, -gradient.z)))};
  return road;
}

// The road exists only if the keys name the terrain.
SHARED Surface terrain_road(WheelModel wheel, WheelContactKeys keys, BodyState body,
                            float tick_seconds) {
  Surface road = wheel_contact_road(wheel, keys, quat_axes(body.orientation),
                                    wheel_hub_travel(wheel, body, v3_all(0.0f), tick_seconds));
  road.exists = wheel_contact_is_terrain(keys.last);
  return road;
}

// Moves a road with a body that has gone from `start` to `center` and rotated by `turn` about that
// point.
SHARED Surface road_transformed(Surface road, Vec3 start, Vec3 center, Quat turn) {
  road.point = v3_add(center, quat_rotate(turn, v3_sub(road.point, start)));
  road.normal = quat_rotate(turn, road.normal);
  return road;
}

// The vector from a hover engine to its ray's hit. `travel` is how far the car moves past the
// surface in half a tick.
SHARED Vec3 engine_hit_offset(SuspensionRay ray, uint64_t key, Matrix axes, Vec3 travel) {
  return v3_sub(travel, v3_scale(v3_scale(matrix_up(axes), wheel_contact_fraction(key)), ray.span));
}

#endif
