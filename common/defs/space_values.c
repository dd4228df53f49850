#include "common/defs/space_values.h"

#include "common/base/memory.h"
#include "shaders/physics/records/constants.h"

bool read_point(const Pb(Vec3) * message, const char *field, double low, double high, Point *point,
                Status *status) {
  if (message == NULL) {
    return true;
  }
  *point = (Point){message->x, message->y, message->z};
  return (status_check_range(status, "x", point->x, low, high) &&
          status_check_range(status, "y", point->y, low, high) &&
          status_check_range(status, "z", point->z, low, high)) ||
         status_nest(status, "%s", field);
}

bool read_vector(const Pb(Vec3) * message, const char *field, double low, double high, Vec3 *vector,
                 Status *status) {
  Point point = point_of_vector(*vector);
  bool ok = read_point(message, field, low, high, &point, status);
  *vector = vector_of_point(point);
  return ok;
}

bool read_velocity(const Pb(Vec3) * message, const char *field, double max_length, Vec3 *vector,
                   Status *status) {
  return read_vector(message, field, -max_length, max_length, vector, status) &&
         (v3_length(*vector) <= max_length ||
          status_fail(status, STATUS_INVALID, field, "its length %g is over the limit of %g",
                      (double)v3_length(*vector), max_length));
}

bool read_rotation(const Pb(Quat) * message, const char *field, Quat *rotation, Status *status) {
  if (message == NULL) {
    return true;
  }
  double length = hypot(hypot(message->x, message->y), hypot(message->z, message->w));
  if (!(length >= 0.5 && length <= 2)) {
    return status_fail(status, STATUS_INVALID, field,
                       "its length %g is outside 0.5 to 2; a rotation is a unit quaternion x y z w",
                       length);
  }
  *rotation = quat_of(
      v3((float)(message->x / length), (float)(message->y / length), (float)(message->z / length)),
      (float)(message->w / length));
  return true;
}

bool update_motion(const Pb(Vec3) * position, const Pb(Quat) * orientation,
                   const Pb(Vec3) * velocity, const Pb(Vec3) * angular_velocity, Motion *motion,
                   Status *status) {
  return read_point(position, "position", -MAX_COORDINATE, MAX_COORDINATE, &motion->position,
                    status) &&
         read_rotation(orientation, "orientation", &motion->orientation, status) &&
         read_velocity(velocity, "velocity", MAX_SPEED, &motion->velocity, status) &&
         read_velocity(angular_velocity, "angular_velocity", MAX_ANGULAR_SPEED,
                       &motion->angular_velocity, status);
}

bool read_motion(const Pb(Vec3) * position, const Pb(Quat) * orientation, const Pb(Vec3) * velocity,
                 const Pb(Vec3) * angular_velocity, Motion *motion, Status *status) {
  *motion = (Motion){.orientation.w = 1};
  return update_motion(position, orientation, velocity, angular_velocity, motion, status);
}

bool read_points(Pb(Vec3) *const *messages, size_t count, Point **points, Status *status) {
  *points = memory_zeroed(count, sizeof **points);
  for (size_t i = 0; i < count; i++) {
    if (!read_point(messages[i], "", -MAX_COORDINATE, MAX_COORDINATE, &(*points)[i], status)) {
      return status_nest(status, "points[%zu]", i);
    }
  }
  return true;
}

Pb(Vec3) write_point(Point point) {
  Pb(Vec3) message = PB(VEC3__INIT);
  message.x = point.x;
  message.y = point.y;
  message.z = point.z;
  return message;
}

Pb(Quat) write_rotation(Quat rotation) {
  Pb(Quat) message = PB(QUAT__INIT);
  message.x = rotation.v.x;
  message.y = rotation.v.y;
  message.z = rotation.v.z;
  message.w = rotation.w;
  return message;
}

static bool read_lock_letters(const char *letters, const char *field, uint32_t shift,
                              uint32_t *locks, Status *status) {
  for (const char *letter = letters; *letter != '\0'; letter++) {
    uint32_t axis = ((uint32_t)(unsigned char)*letter | 0x20U) - 'x';
    if (axis > 2) {
      return status_fail(status, STATUS_INVALID, field,
                         "\"%s\" must be made of the letters x, y and z, such as \"xy\"", letters);
    }
    *locks |= 1U << (shift + axis);
  }
  return true;
}

bool read_locks(const Pb(Locks) * message, uint32_t *locks, Status *status) {
  if (message == NULL) {
    return true;
  }
  *locks = 0;
  return read_lock_letters(message->linear, "locks.linear", BODY_LINEAR_LOCKS_SHIFT, locks,
                           status) &&
         read_lock_letters(message->angular, "locks.angular", BODY_ANGULAR_LOCKS_SHIFT, locks,
                           status);
}

Pb(Locks) * write_locks(uint32_t locks, Pb(Locks) * message) {
  static const char *const letters[] = {"", "x", "y", "xy", "z", "xz", "yz", "xyz"};
  *message = (Pb(Locks))PB(LOCKS__INIT);
  message->linear = (char *)letters[locks >> BODY_LINEAR_LOCKS_SHIFT & 7U];
  message->angular = (char *)letters[locks >> BODY_ANGULAR_LOCKS_SHIFT & 7U];
  return (locks & BODY_FLAG_LOCKS) != 0 ? message : NULL;
}
