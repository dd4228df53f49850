#include "common/base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool status_fail(Status *status, StatusCode code, const char *field, const char *format, ...) {
  // The message is formatted in a copy, since an argument may point into the old status.
  Status next = {.code = code};
  snprintf(next.field, sizeof next.field, "%s", field);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(next.message, sizeof next.message, format, arguments);
  va_end(arguments);
  *status = next;
  return false;
}

bool status_nest(Status *status, const char *format, ...) {
  char path[2 * sizeof status->field];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(path, sizeof status->field, format, arguments);
  va_end(arguments);
  if (status->field[0] != '\0') {
    size_t length = strlen(path);
    snprintf(path + length, sizeof path - length, ".%s", status->field);
  }
  return status_fail(status, status->code, path, "%s", status->message);
}

bool status_check_range(Status *status, const char *field, double value, double low, double high) {
  return (value >= low && value <= high) ||
         status_fail(status, STATUS_INVALID, field, "%.12g is outside %.12g to %.12g", value, low,
                     high);
}

bool status_check_float(Status *status, const char *field, float value, float low, float high) {
  return (value >= low && value <= high) ||
         status_fail(status, STATUS_INVALID, field, "%.7g is outside %.7g to %.7g", (double)value,
                     (double)low, (double)high);
}
