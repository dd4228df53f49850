#include "clients/c/core/predict/own_state_reader.h"

#include "clients/c/core/predict/world/known_levels.h"
#include "common/defs/space_values.h"

// A later release may add numbers at the end.
static bool check_count(const char *field, size_t count, size_t needed, Status *status) {
  return count >= needed ||
         status_fail(status, STATUS_MALFORMED, field, "it has %zu numbers, not %zu", count, needed);
}

static bool check_counts(const Pb(OwnState) * own, Status *status) {
  if (own->n_wheels % OWN_WHEEL_NUMBERS != 0 || own->n_wheels / OWN_WHEEL_NUMBERS > MAX_WHEELS) {
    return status_fail(status, STATUS_MALFORMED, "wheels", "%zu numbers fit no count of wheels",
                       own->n_wheels);
  }
  return check_count("center", own->n_center, 3, status) &&
         check_count("orientation", own->n_orientation, 4, status) &&
         check_count("velocities", own->n_velocities, 6, status) &&
         check_count("driver", own->n_driver, OWN_MIN_DRIVER_NUMBERS, status) &&
         check_count("wheel_sums", own->n_wheel_sums, own->n_wheels > 0 ? 6 : 0, status) &&
         check_count("carried", own->n_carried, own->n_carried > 0 ? 3 : 0, status);
}

static bool read_pose(const Pb(OwnState) * message, DecodedOwnState *own, Status *status) {
  const int64_t *steps = message->center;
  Pb(Vec3) center = write_point(point_scaled(
      (Point){(double)steps[0], (double)steps[1], (double)steps[2]}, 1.0 / OWN_FINE_STEPS));
  const int32_t *turn = message->orientation;
  const float unit = OWN_ORIENTATION_STEPS;
  Pb(Quat) orientation = write_rotation(quat_of(
      v3_divide(v3((float)turn[0], (float)turn[1], (float)turn[2]), unit), (float)turn[3] / unit));
  Point position = {0};
  if (!read_point(&center, "center", -2 * MAX_COORDINATE, 2 * MAX_COORDINATE, &position, status) ||
      !read_rotation(&orientation, "orientation", &own->orientation, status)) {
    return false;
  }
  own->position = position_of_point(position);
  return true;
}

static size_t copy_list(int32_t *to, size_t room, const int32_t *from, size_t count) {
  size_t copied = 0;
  for (; copied < count && copied < room; copied++) {
    to[copied] = from[copied];
  }
  return copied;
}

bool own_state_read(const Pb(OwnState) * message, DecodedOwnState *own, Status *status) {
  *own = (DecodedOwnState){
      .body = message->body,
      .look = message->look,
      .teleports = message->teleports,
      .filter_bits = filter_bits_of(message->collision),
      .wheel_count = (uint32_t)(message->n_wheels / OWN_WHEEL_NUMBERS),
      .is_frozen = message->frozen != 0,
      .numbers = {.hull_touches = message->hull_touches != 0, .distant = message->distant != 0}};
  if (!check_counts(message, status) || !read_pose(message, own, status) ||
      !read_locks(message->locks, &own->locks, status)) {
    return status_nest(status, "own");
  }
  OwnNumbers *numbers = &own->numbers;
#define COPY_LIST(list)                                                                            \
  numbers->n_##list =                                                                              \
      copy_list(numbers->list, COUNT_OF(numbers->list), message->list, message->n_##list);
  EACH_OWN_LIST(COPY_LIST)
  return true;
}

VehicleState own_state_for_model(const DecodedOwnState *own, const VehicleModel *model) {
  VehicleState state = {0};
  own_numbers_dequantize((OwnLayout){model->controller, model->wheel_count, model->mass},
                         &own->numbers, &state);
  BodyState *body = &state.body;
  *body = (BodyState){own->position, own->orientation, v3_clamp_length(body->velocity, MAX_SPEED),
                      v3_clamp_length(body->angular_velocity, MAX_ANGULAR_SPEED)};
  return state;
}
