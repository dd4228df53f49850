// Tables that copy numbers between a struct and a checkpoint message, bit for bit. The same table
// drives saving and restoring, so whatever is saved passes the checks of a restore.
#ifndef JOUNCE_API_SAVED_NUMBERS_H
#define JOUNCE_API_SAVED_NUMBERS_H

#include <stddef.h>

#include "api/checkpoint_file.h"
#include "shaders/layout.h"

// The limit for a number that need only be finite, and stay so when added to another.
#define ANY_NUMBER 1e36f

typedef enum NumberKind { NUMBERS_REAL, NUMBERS_WHOLE, NUMBERS_ROTATION } NumberKind;

// One row of a table. A table ends with a zeroed row.
typedef struct Numbers {
  const char *name;
  size_t values; // of the value or list in the message
  size_t length; // of the list's length in the message; 0 for a single number
  size_t member; // of the member in the struct
  size_t count;
  NumberKind kind;
  float low;
  float high;
} Numbers;

// NOLINTBEGIN(bugprone-macro-parentheses): they are names of members
#define NUMBER(Message, name, Struct, member, low, high)                                           \
  {#name, offsetof(Pb(Message), name), 0, offsetof(Struct, member), 1, NUMBERS_REAL, low, high}

// `member` is a Vec3, an Int3 or a Quat.
#define NUMBERS(Message, name, Struct, member, low, high)                                          \
  {#name,                                                                                          \
   offsetof(Pb(Message), name),                                                                    \
   offsetof(Pb(Message), n_##name),                                                                \
   offsetof(Struct, member),                                                                       \
   sizeof(((Struct *)NULL)->member) / sizeof(uint32_t),                                            \
   _Generic(((Struct *)NULL)->member,                                                              \
   Int3: NUMBERS_WHOLE,                                                                            \
   Quat: NUMBERS_ROTATION,                                                                         \
   Vec3: NUMBERS_REAL),                                                                            \
   low,                                                                                            \
   high}

#define ROTATION(Message, name, Struct, member) NUMBERS(Message, name, Struct, member, -2, 2)

// A Position, as the message's `metres` and `offset`.
#define PLACE(Message, Struct, member, limit)                                                      \
  NUMBERS(Message, metres, Struct, member.cell, -(limit), limit),                                  \
      NUMBERS(Message, offset, Struct, member.offset, -1, 1)
// NOLINTEND(bugprone-macro-parentheses)

// Clamps out-of-range numbers in `from`, in place. The message's lists then point into `from`.
void numbers_save(const Numbers *table, void *from, ProtobufCMessage *to);
bool numbers_restore(const Numbers *table, const ProtobufCMessage *from, void *to, Status *status);

// Clamp and check a list of any length, to between -limit and limit.
void reals_bring_in(float *values, size_t count, float limit);
bool reals_check(const char *field, const float *values, size_t count, size_t wanted, float limit,
                 Status *status);

#endif
