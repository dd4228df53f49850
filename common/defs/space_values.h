// Converts points, rotations and motions between the schema and the simulation. The readers
// validate as they convert.
#ifndef JOUNCE_COMMON_DEFS_SPACE_VALUES_H
#define JOUNCE_COMMON_DEFS_SPACE_VALUES_H

#include "common/base/status.h"
#include "common/geometry/motion.h"
#include "common/wire/schema.h"

// Each reader leaves its result unchanged if the message is absent, so the caller can set a default
// first.
bool read_point(const Pb(Vec3) * message, const char *field, double low, double high, Point *point,
                Status *status);
bool read_vector(const Pb(Vec3) * message, const char *field, double low, double high, Vec3 *vector,
                 Status *status);
// Like read_vector, but limits the vector's length.
bool read_velocity(const Pb(Vec3) * message, const char *field, double max_length, Vec3 *vector,
                   Status *status);
bool read_rotation(const Pb(Quat) * message, const char *field, Quat *rotation, Status *status);

// update_motion changes only the parts that are given. read_motion starts from rest at the origin.
bool update_motion(const Pb(Vec3) * position, const Pb(Quat) * orientation,
                   const Pb(Vec3) * velocity, const Pb(Vec3) * angular_velocity, Motion *motion,
                   Status *status);
bool read_motion(const Pb(Vec3) * position, const Pb(Quat) * orientation, const Pb(Vec3) * velocity,
                 const Pb(Vec3) * angular_velocity, Motion *motion, Status *status);

// Reads a repeated field named "points". The caller frees the result, after a failure too.
bool read_points(Pb(Vec3) *const *messages, size_t count, Point **points, Status *status);

// `locks` is a body's BODY_FLAG_LOCKS.
bool read_locks(const Pb(Locks) * message, uint32_t *locks, Status *status);
// Returns `message`, or NULL if nothing is locked.
Pb(Locks) * write_locks(uint32_t locks, Pb(Locks) * message);

Pb(Vec3) write_point(Point point);
Pb(Quat) write_rotation(Quat rotation);

#endif
