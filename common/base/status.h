// Why something was refused or failed. A function that can fail returns false or NULL, fills a
// Status, and changes nothing else.
#ifndef JOUNCE_COMMON_BASE_STATUS_H
#define JOUNCE_COMMON_BASE_STATUS_H

#include <stdbool.h>

// The values are those of ErrorCode on the wire.
typedef enum StatusCode {
  STATUS_OK,
  STATUS_INVALID,
  STATUS_NOT_FOUND,
  STATUS_EXISTS,
  STATUS_FULL,
  STATUS_WRONG_STATE,
  STATUS_UNSUPPORTED,
  STATUS_MALFORMED,
  STATUS_TOO_LARGE,
  STATUS_TOO_SLOW,
  STATUS_UNAVAILABLE,
  STATUS_CANCELLED,
  STATUS_UNAUTHENTICATED,
  STATUS_FORBIDDEN,
  STATUS_TOO_FAST,
  STATUS_REPLACED,
  STATUS_KICKED,
} StatusCode;

typedef struct Status {
  StatusCode code;
  char field[160]; // a path such as "wheels[2].tyre.radius"; empty if no field is at fault
  char message[1024];
} Status;

// Both return false, so that a failing function can end in `return status_fail(...)`.
bool status_fail(Status *status, StatusCode code, const char *field, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

// Puts the path of an enclosing message in front of the field.
bool status_nest(Status *status, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Each refuses a value outside [low, high], and NaN.
bool status_check_range(Status *status, const char *field, double value, double low, double high);
bool status_check_float(Status *status, const char *field, float value, float low, float high);

#endif
