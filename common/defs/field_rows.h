// How C code reads the rows of shaders/physics/records/state_fields.h.
//
// A user of a column defines a macro for each of its bindings. FIELD_BINDING calls that macro, with
// the binding's arguments and then the caller's.
#ifndef JOUNCE_COMMON_DEFS_FIELD_ROWS_H
#define JOUNCE_COMMON_DEFS_FIELD_ROWS_H

#include <stddef.h>

#include "shaders/physics/records/constants.h"
#include "shaders/physics/records/layout.h"
#include "shaders/physics/records/state_fields.h"

// The limit for a number that need only be finite, and stay so when added to another.
#define ANY_NUMBER 1e36f

typedef enum NumberType { NUMBERS_FLOAT, NUMBERS_INTEGER, NUMBERS_WORD } NumberType;

// A member of one record. Each of its numbers has four bytes.
typedef struct FieldValue {
  void *numbers;
  size_t count;
  NumberType type;
  float low;
  float high;
  bool is_rotation;
} FieldValue;

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and parts of lists
#define LIMITS_RANGE(low, high) (low), (high), false
#define LIMITS_ROTATION -2, 2, true
#define LIMITS_FINITE -ANY_NUMBER, ANY_NUMBER, false
#define LIMITS_NONE 0, 0, false

#define FIELD_VALUE(member, range) \
  ((FieldValue){(void *)&(member), sizeof(member) / 4, \
                _Generic((member), Int3: NUMBERS_INTEGER, uint32_t: NUMBERS_WORD, \
                         float: NUMBERS_FLOAT, Vec3: NUMBERS_FLOAT, Quat: NUMBERS_FLOAT), \
                LIMITS_##range})

#define FIELD_BINDING(...) FIELD_BINDING_CALL(__VA_ARGS__)
#define FIELD_BINDING_CALL(macro, ...) macro(__VA_ARGS__)
#define FIELD_IGNORED(...)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#endif
