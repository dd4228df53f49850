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

static void sanitize(const NumberField *row, void *values) {
  float *floats = values;
  int32_t *integers = values;
  for (size_t i = 0; i < row->count; i++) {
    if (row->kind == NUMBERS_INTEGER) {
      integers[i] = max_int(min_int(integers[i], (int32_t)row->high), (int32_t)row->low);
    } else {
      floats[i] = clamp_exact(floats[i], row->low, row->high);
    }
  }
  if (row->kind == NUMBERS_ROTATION && !is_rotation(floats)) {
    *(Quat *)values = quat_of(v3_all(0), 1);
  }
}

void numbers_save(const NumberField *table, void *from, ProtobufCMessage *to) {
  for (const NumberField *row = table; row->name != NULL; row++) {
    void *values = (char *)from + row->member_offset;
    sanitize(row, values);
    if (row->length_offset == 0) {
      memcpy(schema_member(to, row->values_offset), values, sizeof(float));
    } else {
      memcpy(schema_member(to, row->values_offset), (void *)&values, sizeof values);
      *(size_t *)schema_member(to, row->length_offset) = row->count;
    }
  }
}

static bool check_count(const char *field, size_t count, size_t wanted, Status *status) {
  return count == wanted ||
         status_fail(status, STATUS_INVALID, field, "it has %zu numbers, not %zu", count, wanted);
}

static bool check_values(const NumberField *row, const void *values, Status *status) {
  for (size_t i = 0; i < row->count; i++) {
    float value = row->kind == NUMBERS_INTEGER ? (float)((const int32_t *)values)[i]
                                               : ((const float *)values)[i];
    if (!status_check_float(status, row->name, value, row->low, row->high)) {
      return false;
    }
  }
  return row->kind != NUMBERS_ROTATION || is_rotation(values) ||
         status_fail(status, STATUS_INVALID, row->name, "it is no unit quaternion");
}

bool numbers_restore(const NumberField *table, const ProtobufCMessage *from, void *to,
                     Status *status) {
  for (const NumberField *row = table; row->name != NULL; row++) {
    const void *values = schema_member(from, row->values_offset);
    size_t count = 1;
    if (row->length_offset != 0) {
      memcpy((void *)&values, schema_member(from, row->values_offset), sizeof values);
      count = *(const size_t *)schema_member(from, row->length_offset);
    }
    if (!check_count(row->name, count, row->count, status) || !check_values(row, values, status)) {
      return false;
    }
    memcpy((char *)to + row->member_offset, values, count * sizeof(float));
  }
  return true;
}

void floats_clamp(float *values, size_t count, float limit) {
  sanitize(&(NumberField){.count = count, .low = -limit, .high = limit}, values);
}

bool floats_check(const char *field, const float *values, size_t count, size_t wanted, float limit,
                  Status *status) {
  return check_count(field, count, wanted, status) &&
         check_values(&(NumberField){field, .count = count, .low = -limit, .high = limit}, values,
                      status);
}
