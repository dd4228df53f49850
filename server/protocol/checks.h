// Checks that requests of many kinds share.
#ifndef JOUNCE_SERVER_PROTOCOL_CHECKS_H
#define JOUNCE_SERVER_PROTOCOL_CHECKS_H

#include "common/defs/space_values.h"
#include "server/sim/body.h"

// Refuses velocities for a static body.
bool check_static_velocity(bool is_static, const Motion *motion, Status *status);

bool check_present(const void *message, const char *field, Status *status);
// For a message nested in a request that names the world: its own world id must be 0 or the same.
bool check_inner_world(uint32_t inner_id, const World *world, Status *status);

// Refuses a name that is empty or too long.
bool check_name(const char *name, const char *field, Status *status);

bool check_lifetime(double seconds, Status *status);
bool check_threshold(float threshold, Status *status);

// Refuses bytes that are not a whole number of rows, or are more than `max_rows`. Sets `count`.
bool check_rows(ProtobufCBinaryData bytes, const char *field, size_t row_size, uint32_t max_rows,
                uint32_t *count, Status *status);

#endif
