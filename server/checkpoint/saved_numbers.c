#include "server/checkpoint/saved_numbers.h"

static bool is_rotation(const float *q) {
  float square = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3];
  return fabsf(square - 1) < 0.01f;
}

// Preserves the exact bits of a value that is in range.
static float clamp_exact(float value, float low, float high) {
  if (value >= low && value <= high) {
    return value;
  }
  return isnan(value) ? fmaxf(low, 0) : fminf(fmaxf(value, low), high);
}

static void sanitize(FieldValue value) {
  float *floats = value.numbers;
  int32_t *integers = value.numbers;
  for (size_t i = 0; value.type != NUMBERS_WORD && i < value.count; i++) {
    if (value.type == NUMBERS_INTEGER) {
      integers[i] = max_int(min_int(integers[i], (int32_t)value.high), (int32_t)value.low);
    } else {
      floats[i] = clamp_exact(floats[i], value.low, value.high);
    }
  }
  if (value.is_rotation && !is_rotation(floats)) {
    *(Quat *)value.numbers = quat_of(v3_all(0), 1);
  }
}

static bool check_count(const char *field, size_t count, size_t wanted, Status *status) {
  return count == wanted ||
         status_fail(status, STATUS_INVALID, field, "it has %zu numbers, not %zu", count, wanted);
}

static bool check_numbers(const char *name, FieldValue value, const void *numbers, Status *status) {
  for (size_t i = 0; value.type != NUMBERS_WORD && i < value.count; i++) {
    float number = value.type == NUMBERS_INTEGER ? (float)((const int32_t *)numbers)[i]
                                                 : ((const float *)numbers)[i];
    if (!status_check_float(status, name, number, value.low, value.high)) {
      return false;
    }
  }
  return !value.is_rotation || is_rotation(numbers) ||
         status_fail(status, STATUS_INVALID, name, "it is no unit quaternion");
}

static void restore(Transfer *transfer, const char *name, FieldValue value, const void *numbers,
                    size_t count) {
  transfer->has_failed = transfer->has_failed ||
                         !check_count(name, count, value.count, transfer->status) ||
                         !check_numbers(name, value, numbers, transfer->status);
  if (!transfer->has_failed) {
    memcpy(value.numbers, numbers, count * sizeof(uint32_t));
  }
}

static uint32_t *list_start(const void *list) {
  uint32_t *start = NULL;
  memcpy((void *)&start, list, sizeof start);
  return start;
}

void transfer_number(Transfer *transfer, const char *name, FieldValue value, void *number) {
  if (transfer_restores(transfer)) {
    restore(transfer, name, value, number, 1);
  } else {
    sanitize(value);
    memcpy(number, value.numbers, sizeof(uint32_t));
  }
}

void transfer_flag(Transfer *transfer, uint32_t *value, protobuf_c_boolean *flag) {
  if (transfer_restores(transfer)) {
    *value = *flag != 0;
  } else {
    *flag = *value != 0;
  }
}

void transfer_vector(Transfer *transfer, const char *name, FieldValue value, void *list,
                     size_t *count) {
  if (transfer_restores(transfer)) {
    restore(transfer, name, value, list_start(list), *count);
  } else {
    sanitize(value);
    memcpy(list, (void *)&value.numbers, sizeof value.numbers);
    *count = value.count;
  }
}

void transfer_appended(Transfer *transfer, const char *name, FieldValue value, void *list,
                       size_t *count) {
  uint32_t *start = list_start(list);
  if (!transfer_restores(transfer)) {
    sanitize(value);
    memcpy(start + *count, value.numbers, value.count * sizeof *start);
    *count += value.count;
    return;
  }
  transfer->has_failed = transfer->has_failed ||
                         (*count < value.count && !status_fail(transfer->status, STATUS_INVALID,
                                                               name, "it has too few numbers"));
  restore(transfer, name, value, start, value.count);
  if (!transfer->has_failed) {
    start += value.count;
    memcpy(list, (void *)&start, sizeof start);
    *count -= value.count;
  }
}

void floats_clamp(float *values, size_t count, float limit) {
  sanitize((FieldValue){values, count, .low = -limit, .high = limit});
}

bool floats_check(const char *field, const float *values, size_t count, size_t wanted, float limit,
                  Status *status) {
  return check_count(field, count, wanted, status) &&
         check_numbers(field, (FieldValue){.count = count, .low = -limit, .high = limit}, values,
                       status);
}
