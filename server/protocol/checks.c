#include "server/protocol/checks.h"

bool check_static_velocity(bool is_static, const Motion *motion, Status *status) {
  bool moves = v3_length(motion->velocity) > 0;
  return !is_static || (!moves && v3_length(motion->angular_velocity) == 0) ||
         status_fail(status, STATUS_INVALID, moves ? "velocity" : "angular_velocity",
                     "a static body cannot move");
}

bool check_present(const void *message, const char *field, Status *status) {
  return message != NULL || status_fail(status, STATUS_INVALID, field, "it is needed");
}

bool check_inner_world(uint32_t inner_id, const World *world, Status *status) {
  return inner_id == 0 || inner_id == world->id ||
         status_fail(status, STATUS_INVALID, "world", "%u is not the request's world; leave it out",
                     inner_id);
}

bool check_name(const char *name, const char *field, Status *status) {
  size_t size = strlen(name);
  return (size > 0 && size <= MAX_NAME_BYTES) ||
         status_fail(status, STATUS_INVALID, field, "a name has 1 to %d bytes, not %zu",
                     MAX_NAME_BYTES, size);
}

bool check_lifetime(double seconds, Status *status) {
  return status_check_range(status, "lifetime", seconds, 0, 1e9);
}

bool check_threshold(float threshold, Status *status) {
  return status_check_float(status, "contact_threshold", threshold, 0, 1e11f);
}

bool check_rows(ProtobufCBinaryData bytes, const char *field, size_t row_size, uint32_t max_rows,
                uint32_t *count, Status *status) {
  *count = (uint32_t)(bytes.len / row_size);
  if (bytes.len % row_size != 0) {
    return status_fail(status, STATUS_INVALID, field, "%zu bytes are not a multiple of %zu",
                       bytes.len, row_size);
  }
  return *count <= max_rows ||
         status_fail(status, STATUS_TOO_LARGE, field, "%u are over the limit of %u a request",
                     *count, max_rows);
}
