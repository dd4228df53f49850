// Tables that copy numbers between a struct and a checkpoint message, bit for bit. The same table
// drives saving and restoring, so whatever is saved passes the checks of a restore.
#ifndef JOUNCE_SERVER_CHECKPOINT_SAVED_NUMBERS_H
#define JOUNCE_SERVER_CHECKPOINT_SAVED_NUMBERS_H

#include <stddef.h>

#include "server/checkpoint/checkpoint_file.h"
#include "shaders/physics/records/layout.h"

// The limit for a number that need only be finite, and stay so when added to another.
#define ANY_NUMBER 1e36f

typedef enum NumberKind { NUMBERS_FLOAT, NUMBERS_INTEGER, NUMBERS_ROTATION } NumberKind;

// One row of a table. A table ends with a zeroed row.
typedef struct NumberField {
  const char *name;
  size_t values_offset; // of the value or list in the message
  size_t length_offset; // of the list's length in the message; 0 for a single number
  size_t member_offset; // of the member in the struct
  size_t count;
  NumberKind kind;
  float low;
  float high;
} NumberField;

// NOLINTBEGIN(bugprone-macro-parentheses): they are names of members
#define NUMBER_FIELD(Message, name, Struct, member, low, high)                                     \
  {#name, offsetof(Pb(Message), name), 0, offsetof(Struct, member), 1, NUMBERS_FLOAT, low, high}

// `member` is a Vec3, an Int3 or a Quat.
#define VECTOR_FIELD(Message, name, Struct, member, low, high)                                     \
  {#name,                                                                                          \
   offsetof(Pb(Message), name),                                                                    \
   offsetof(Pb(Message), n_##name),                                                                \
   offsetof(Struct, member),                                                                       \
   sizeof(((Struct *)NULL)->member) / sizeof(uint32_t),                                            \
   _Generic(((Struct *)NULL)->member,                                                              \
   Int3: NUMBERS_INTEGER,                                                                          \
   Quat: NUMBERS_ROTATION,                                                                         \
   Vec3: NUMBERS_FLOAT),                                                                           \
   low,                                                                                            \
   high}

#define ROTATION_FIELD(Message, name, Struct, member)                                              \
  VECTOR_FIELD(Message, name, Struct, member, -2, 2)

// A Position, as the message's `metres` and `offset`.
#define POSITION_FIELDS(Message, Struct, member, limit)                                            \
  VECTOR_FIELD(Message, metres, Struct, member.cell, -(limit), limit),                             \
      VECTOR_FIELD(Message, offset, Struct, member.offset, -1, 1)
// NOLINTEND(bugprone-macro-parentheses)

// Clamps out-of-range numbers in `from`, in place. The message's lists then point into `from`.
void numbers_save(const NumberField *table, void *from, ProtobufCMessage *to);
bool numbers_restore(const NumberField *table, const ProtobufCMessage *from, void *to,
                     Status *status);

// Clamp and check a list of any length, to between -limit and limit.
void floats_clamp(float *values, size_t count, float limit);
bool floats_check(const char *field, const float *values, size_t count, size_t wanted, float limit,
                  Status *status);

#endif
